"""References to the lake's immutable data files."""

import hashlib
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor

import msgspec

from ned_ops.errors import LakeError
from ned_ops.lake.storage import Storage


class File(msgspec.Struct, frozen=True, omit_defaults=True):
    path: str
    rows: int
    size: int  # bytes
    addresses: tuple[int, ...] = ()  # of its parts in turn, if it belongs to the shuffle


Tables = dict[str, list[File]]

REQUESTS_AT_ONCE = 16


def digest(*parts: object) -> str:
    """A name for whatever JSON can express: equal parts, equal name."""
    return hashlib.sha256(msgspec.json.encode(parts, order="deterministic")).hexdigest()[:24]


def join_tables(several: Iterable[Tables]) -> Tables:
    joined: Tables = {}
    for tables in several:
        for name, files in tables.items():
            joined.setdefault(name, []).extend(files)
    return joined


def files_of(tables: Tables) -> list[File]:
    return [file for files in tables.values() for file in files]


def count_rows(files: Iterable[File]) -> int:
    return sum(file.rows for file in files)


def ask_of_each[Item, Answer](
    storage: Storage, ask: Callable[[Storage, Item], Answer], items: Iterable[Item]
) -> list[Answer]:
    """An object store takes tens of milliseconds over a request, but serves many at once."""
    if storage.is_local:
        return [ask(storage, item) for item in items]
    with ThreadPoolExecutor(REQUESTS_AT_ONCE) as threads:
        return list(threads.map(lambda item: ask(storage, item), items))


def any_damaged(storage: Storage, files: Iterable[File]) -> bool:
    return any(ask_of_each(storage, damage, files))


def damage(storage: Storage, file: File) -> str | None:
    """What is wrong with a file, as far as its size shows."""
    size = storage.size(file.path)
    if size == file.size:
        return None
    fault = "is missing" if size is None else f"has {size:,} bytes and should have {file.size:,}"
    return f"{storage.locate(file.path)} {fault}"


def checked_location(storage: Storage, file: File) -> str:
    """Where to read a file, which must be whole: a short file never reads as fewer rows."""
    if fault := damage(storage, file):
        raise LakeError(f"{fault}. Run `ned-ops verify` to see what else is damaged.")
    return storage.locate(file.path)
