"""Turns the inputs that a user names into the list of files to read."""

import errno
import posixpath
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from glob import escape, has_magic
from pathlib import Path
from typing import Any

from fsspec import AbstractFileSystem

from ned_ops.errors import InputError
from ned_ops.readers import weps
from ned_ops.readers.formats import plain_name
from ned_ops.readers.source import Source, locate
from ned_ops.settings.read import ReadSettings

# What tools leave beside data, and what people write about it.
_NOT_INPUT = re.compile(
    r"(^|/)(\.|~\$|__MACOSX/|_(SUCCESS|temporary|started|committed|delta_log|\w*metadata))"
    r"|(^|/)(?i:readme|licen[cs]e|thumbs\.db|desktop\.ini)(\.md|\.txt)?$"
    r"|(~|\.crc|\.md5|\.sha\d+)$"
)
_VERSIONS = ("ETag", "etag", "generation", "mtime", "LastModified", "last_modified", "updated")
_VERSIONS_OTHERWISE = ("Last-Modified", "Content-MD5", "CRC", "created")
_LOOKUPS_AT_ONCE = 16


def find_files(inputs: Sequence[str], settings: ReadSettings) -> list[Source]:
    """Every file that the inputs name, once, in order of address."""
    found: dict[str, Source] = {}
    for given in sorted(map(str, inputs)):
        for source in _expand(given, settings):
            if source.named or source.url not in found:
                found[source.url] = source
    sources = weps.with_descriptions([found[url] for url in sorted(found)])
    sources = _with_unique_names(_with_wat_files(sources) if settings.wat_links else sources)
    return [replace(sources[0], alone=True)] if len(sources) == 1 else sources


def _expand(given: str, settings: ReadSettings) -> Iterator[Source]:
    if not given.strip():
        raise InputError("An input is empty. Give a file, a folder or a glob.")
    try:
        sources = _list(given)
    except PermissionError as error:
        raise InputError(f"Cannot read {error.filename or given}: permission denied.") from None
    for source in sources:
        if plain_name(source.url).endswith(".paths"):
            yield from _listed_in(source, settings)
        else:
            yield source


def _list(given: str) -> list[Source]:
    fs, path = locate(given)
    if info := _info(fs, path):
        if info["type"] != "directory":
            return [_source(fs, given, info, posixpath.dirname(path), named=True)]
        root, infos = path, list(_walk(fs, path))
        if not infos:
            raise InputError(f"The folder {given} has no input files. Check the path.")
    elif has_magic(given) and not given.startswith(("http://", "https://")):
        root, infos = _match(fs, path)
        if not infos:
            raise InputError(f"No file matches {given}. Check the pattern; ** crosses folders.")
    else:
        raise InputError(f"There is no file or folder {given}. Check the path.")
    return [_source(fs, given, info, root, named=False) for info in infos]


def _info(fs: AbstractFileSystem, path: str) -> dict[str, Any] | None:
    try:
        info: dict[str, Any] = fs.info(path)
        return fs.info(str(Path(path).resolve())) | {"name": path} if info.get("islink") else info
    except FileNotFoundError, NotADirectoryError:
        return None
    except OSError as error:
        if error.errno in (errno.ELOOP, errno.ENAMETOOLONG):
            return None
        raise


def _walk(fs: AbstractFileSystem, folder: str) -> Iterator[dict[str, Any]]:
    """The files under a folder. Links are followed, but no folder is entered twice."""
    waiting, seen = [folder], set()
    while waiting:
        current = waiting.pop()
        real = Path(current).resolve() if _is_local(fs) else current.rstrip("/")
        if real in seen:
            continue
        seen.add(real)
        for entry in sorted(fs.ls(current, detail=True), key=lambda entry: entry["name"]):
            name = entry["name"].rstrip("/")
            info = _info(fs, name) if entry.get("islink") else entry
            is_folder = info is not None and info["type"] == "directory"
            if _NOT_INPUT.search(posixpath.basename(name) + "/" * is_folder):
                continue
            if info is None:
                raise InputError(f"{name} is a link to nothing. Mend or remove it.")
            if is_folder:
                waiting.append(name)
            elif info["type"] == "file" and not entry["name"].endswith("/"):
                yield info


def _match(fs: AbstractFileSystem, pattern: str) -> tuple[str, list[dict[str, Any]]]:
    """The deepest folder of the pattern that exists as written, and the matches under it."""
    root = posixpath.dirname(pattern)
    while has_magic(root) and not fs.isdir(root):
        root = posixpath.dirname(root)
    try:
        matches = fs.glob(escape(root) + pattern[len(root) :], detail=True)
    except (ValueError, re.error) as error:
        raise InputError(f"{pattern} is not a valid glob: {error}") from None
    infos: list[dict[str, Any]] = []
    for name, entry in matches.items():
        info = _info(fs, name) if entry.get("islink") else entry
        if info and not _NOT_INPUT.search(name[len(root) :]):
            infos.extend(_walk(fs, name) if info["type"] == "directory" else [info])
    return root, infos


def _is_local(fs: AbstractFileSystem) -> bool:
    return bool(getattr(fs, "local_file", False))


def _source(
    fs: AbstractFileSystem, given: str, info: dict[str, Any], root: str, named: bool
) -> Source:
    path = info["name"]
    if _is_local(fs) and info["type"] != "file":
        raise InputError(f"{given} is a pipe or a device. Save its content to a file first.")
    if _is_local(fs):
        url = path
    else:
        url = given if named else fs.unstrip_protocol(path) + "".join(given.partition("::")[1:])
    version = next((info[key] for key in _VERSIONS + _VERSIONS_OTHERWISE if info.get(key)), "")
    name = path.removeprefix(posixpath.dirname(root.rstrip("/"))).lstrip("/")
    return Source(url, info.get("size") or 0, str(version), name, named)


def _look_up(urls: Sequence[str]) -> list[Source | None]:
    def one(url: str) -> Source | None:
        fs, path = locate(url)
        info = _info(fs, path)
        return _source(fs, url, info, posixpath.dirname(path), named=True) if info else None

    with ThreadPoolExecutor(_LOOKUPS_AT_ONCE) as pool:
        return list(pool.map(one, urls))


def _listed_in(listing: Source, settings: ReadSettings) -> Iterator[Source]:
    """The files of a Common Crawl `*.paths.gz` list."""
    from ned_ops.document import DamageError
    from ned_ops.readers.streams import open_stream

    if not settings.base_url:
        raise InputError(
            f"{listing.url} is a list of paths. Set read.base_url to what they are relative to, "
            "such as https://data.commoncrawl.org/."
        )
    try:
        with open_stream(listing.url) as stream:
            lines = stream.read().decode("utf-8-sig", "replace").splitlines()
    except DamageError as error:
        raise InputError(f"{listing.url} is {error.reason}. Download it again.") from None
    paths = [line.strip().lstrip("/") for line in lines if line.strip()]
    if not paths:
        raise InputError(f"{listing.url} lists no paths. Download it again.")
    if outside := [path for path in paths if ".." in path.split("/") or "::" in path]:
        raise InputError(f"{listing.url} lists {outside[0]}, which is outside read.base_url.")
    urls = [f"{settings.base_url.rstrip('/')}/{path}" for path in paths]
    for start in range(0, len(urls), 1000):  # a wrong base is reported without trying them all
        some = urls[start : start + 1000]
        for url, source in zip(some, _look_up(some), strict=True):
            if source is None:
                raise InputError(
                    f"Cannot find {url}, listed in {listing.url}. Check read.base_url."
                )
            yield replace(source, named=False)


def _with_wat_files(sources: list[Source]) -> list[Source]:
    """Attach to each WET file the WAT file of the same name, which is then no input itself."""
    wat_files = {plain_name(s.url): s for s in sources if plain_name(s.url).endswith(".wat")}
    by_url = {source.url: source for source in sources}
    wet_files = [source for source in sources if plain_name(source.url).endswith(".wet")]
    if not wet_files:
        return sources
    beside = [re.sub(r"\.wet(?=(\.\w+)?$)", ".wat", wet.url) for wet in wet_files]
    usual = [re.sub(r"/wet/(?=[^/]+$)", "/wat/", url) for url in beside]
    for wet, guess, near in zip(wet_files, _look_up(usual), beside, strict=True):
        wat = guess or by_url.get(near) or wat_files.get(plain_name(near))
        if wat and plain_name(wat.url).endswith(".wat"):
            version = f"{wet.version} {wat.size} {wat.version}"
            by_url[wet.url] = replace(wet, companion=wat.url, version=version)
            by_url.pop(wat.url, None)
    return list(by_url.values())


def _with_unique_names(sources: list[Source]) -> list[Source]:
    uses = Counter(source.name for source in sources)
    return [s if uses[s.name] == 1 else replace(s, name=s.url) for s in sources]
