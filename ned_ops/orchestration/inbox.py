"""Finds the complete crawls in an inbox, and remembers in the lake which have had a run.

It goes by that memory and not by the current release. So a crawl that failed, or that was removed
or rolled back, is left alone until its files change.
"""

import posixpath
import time
from collections.abc import Callable, Iterator
from datetime import UTC, date, datetime
from typing import Any

import msgspec
from fsspec import AbstractFileSystem

from ned_ops.crawl_ids import check_id, date_in_id, default_id
from ned_ops.errors import InputError, UsageError
from ned_ops.lake.files import digest
from ned_ops.lake.storage import Storage
from ned_ops.progress import log
from ned_ops.readers.source import locate

MARKER = "_SUCCESS"
SETTLE_SECONDS = 60  # for files that are newer than the marker, and so may still be arriving


class Arrival(msgspec.Struct, frozen=True):
    crawl: str
    url: str
    date: datetime
    version: str  # changes with any of its files, the marker included


class Dispatch(msgspec.Struct):
    """The run that a crawl's files last had."""

    version: str
    run_id: str
    started: bool = False  # until then, a retry asks for the same run id and so cannot double it


def arrivals(inbox: str, wanted: Callable[[date], bool] = lambda day: True) -> list[Arrival]:
    """The complete crawls whose dates are wanted, oldest first."""
    fs, root = locate(inbox)
    fs.invalidate_cache()
    found = []
    for folder in _folders(fs, root, inbox):
        try:
            found.append(_arrival(fs, folder, wanted))
        except FileNotFoundError:
            log.info("%s is waiting for %s", folder, MARKER)
        except PermissionError:
            log.error("Cannot read %s: permission denied", folder)
    return sorted(filter(None, found), key=lambda arrival: (arrival.date, arrival.crawl))


def last_dispatch(storage: Storage, crawl: str) -> Dispatch | None:
    return storage.load(f"dispatched/{crawl}.json", Dispatch)


def save_dispatch(storage: Storage, crawl: str, dispatch: Dispatch) -> None:
    storage.put(f"dispatched/{crawl}.json", dispatch)


def _folders(fs: AbstractFileSystem, root: str, inbox: str) -> Iterator[str]:
    try:
        entries = fs.ls(root, detail=True)
    except FileNotFoundError:
        # In a bucket, an empty folder is no folder at all.
        if _is_local(fs) or not fs.exists(root.partition("/")[0]):
            raise InputError(f"There is no inbox at {inbox}. Check the path.") from None
        return
    for entry in entries:
        folder = entry["name"].rstrip("/")
        if folder == root.rstrip("/") or posixpath.basename(folder).startswith((".", "_")):
            continue
        if entry["type"] == "directory" or (entry.get("islink") and fs.isdir(folder)):
            yield folder


def _arrival(fs: AbstractFileSystem, folder: str, wanted: Callable[[date], bool]) -> Arrival | None:
    name = posixpath.basename(folder)
    url = folder if _is_local(fs) else fs.unstrip_protocol(folder)
    marked = _modified(fs, fs.info(f"{folder}/{MARKER}"))
    dated = date_in_id(name) or datetime.fromtimestamp(int(marked), UTC)
    if not wanted(dated.date()):
        return None
    files = [
        (path.removeprefix(folder), info["size"], _modified(fs, info))
        for path, info in sorted(fs.find(folder, detail=True).items())
        if "/." not in path.removeprefix(folder)
    ]
    if any(when > marked and abs(time.time() - when) < SETTLE_SECONDS for *_, when in files):
        log.info("%s is still changing", folder)
        return None
    try:
        crawl = check_id(name)
    except UsageError:
        crawl = default_id([f"inbox:///{name}"])  # the same wherever the inbox is
    return Arrival(crawl, url, dated, digest(files))


def _modified(fs: AbstractFileSystem, info: dict[str, Any]) -> float:
    when = info.get("mtime", info.get("LastModified"))
    when = fs.modified(info["name"]) if when is None else when
    return when.timestamp() if isinstance(when, datetime) else float(when)


def _is_local(fs: AbstractFileSystem) -> bool:
    return bool(getattr(fs, "local_file", False))
