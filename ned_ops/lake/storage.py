"""The lake's bytes: one fsspec URL, and the few operations that everything else rests on."""

import errno
import os
import secrets
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any, NamedTuple
from urllib.parse import urlsplit

import msgspec
from fsspec.implementations.local import LocalFileSystem

from ned_ops.errors import LakeError, UsageError
from ned_ops.stores import open_url

FORMAT_VERSION = 1
MARKER = "lake.json"

# In bytes, on S3. Parquet is read a column at a time, so most of a long read-ahead goes unused.
_READ_AHEAD = 1 << 18
_UPLOAD_PART = 1 << 24


class Marker(msgspec.Struct):
    format_version: int


class Entry(NamedTuple):
    path: str
    size: int
    modified: float  # seconds since 1970


class Storage:
    """Paths are relative to the lake's root, so a lake can be moved or copied."""

    def __init__(self, url: str | Path) -> None:
        url = str(url)
        if not url.strip():
            raise UsageError("The lake's URL is empty. Give a folder or an s3:// URL.")
        if urlsplit(url).password:
            raise UsageError("Keep credentials out of the lake's URL; set them in the environment.")
        try:
            self.fs, self.root = open_url(url, default_block_size=_READ_AHEAD)
        except (ValueError, ImportError) as error:
            raise UsageError(f"Cannot open the lake at {url}: {error}") from None
        self.is_local = isinstance(self.fs, LocalFileSystem)
        self._is_s3 = url.startswith(("s3://", "s3a://"))
        self._is_atomic = self.is_local
        self.url: str = self.root if self.is_local else self.fs.unstrip_protocol(self.root)

    def require_lake(self) -> None:
        marker = self.load(MARKER, Marker)
        if marker is None:
            raise LakeError(f"There is no lake at {self.url}. `ned-ops run` makes one.")
        if marker.format_version != FORMAT_VERSION:
            raise LakeError(
                f"The lake at {self.url} has format version {marker.format_version}, and this "
                f"ned-ops reads version {FORMAT_VERSION}. Upgrade ned-ops."
            )

    def make_lake(self) -> None:
        """Start a lake unless there is one."""
        if self.is_local and Path(self.root).is_file():
            raise UsageError(f"{self.url} is a file. A lake is a folder.")
        self.create(MARKER, Marker(FORMAT_VERSION))
        self.require_lake()

    def locate(self, path: str) -> str:
        return f"{self.url}/{path}"

    def load[Value](self, path: str, kind: type[Value]) -> Value | None:
        try:
            return msgspec.json.decode(self.fs.cat_file(self.locate(path)), type=kind)
        except FileNotFoundError, NotADirectoryError:
            return None
        except msgspec.DecodeError as error:
            raise LakeError(f"{self.locate(path)} is damaged: {error}") from None

    def create(self, path: str, value: object) -> bool:
        """Write JSON in one step, unless the file exists. Of two racing writers, one gets True."""
        if not path.startswith("receipts/"):  # every task writes one, and any of rivals will do
            self._require_atomic()
        return self._create(path, value)

    def put(self, path: str, value: object) -> None:
        """Write JSON in one step, over whatever is there."""
        self._write(path, msgspec.json.encode(value), exclusive=False)

    def _create(self, path: str, value: object) -> bool:
        try:
            self._write(path, msgspec.json.encode(value), exclusive=True)
        except FileExistsError:
            return False
        return True

    def _require_atomic(self) -> None:
        """Have the store prove that it refuses to create a file twice. Some ignore the request."""
        # Other fsspec stores check and then write, which two publishers can both get through.
        if not self._is_atomic and (self._is_s3 or self.url.startswith(("gs://", "gcs://"))):
            probe = _draft()
            try:
                self._is_atomic = self._create(probe, 0) and not self._create(probe, 0)
            except OSError as error:
                if error.errno != errno.ENOSYS:
                    raise
            self.delete([probe])
        if not self._is_atomic:
            raise LakeError(
                f"The store at {self.url} cannot create a file only if it is absent, so releases "
                "could overwrite each other. Use a local folder, or S3 with conditional writes."
            )

    def _write(self, path: str, data: bytes, exclusive: bool) -> None:
        if not self.is_local:
            self.fs.pipe_file(self.locate(path), data, mode="create" if exclusive else "overwrite")
            return
        draft = _draft()
        target = Path(self.locate(path))
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with self.writing(draft) as file:
                file.write(data)
            (os.link if exclusive else os.replace)(self.locate(draft), target)
        finally:
            self.delete([draft])

    @contextmanager
    def writing(self, path: str, durable: bool = True) -> Iterator[IO[bytes]]:
        """A new file. It counts for nothing until a receipt or a release lists it."""
        if not self.is_local:
            with self.fs.open(self.locate(path), "wb", block_size=_UPLOAD_PART) as file:
                yield file
            return
        target = Path(self.locate(path))
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with target.open("wb") as file:
                yield file
                if durable:
                    file.flush()
                    os.fsync(file.fileno())
        except BaseException:
            target.unlink(missing_ok=True)  # or each attempt would leave a full disk fuller
            raise

    @contextmanager
    def failures_shown(self) -> Iterator[None]:
        """Raise the store's own error, if it failed meanwhile. DuckDB and Great Expectations put
        theirs in its place, and an outage would pass for a bad query or for bad data."""
        before = getattr(self.fs, "failure", None)
        try:
            yield
        finally:
            if (failure := getattr(self.fs, "failure", None)) and failure is not before:
                raise failure

    def size(self, path: str) -> int | None:
        """Of a data file, as it is now."""
        try:
            look_up = self.fs.pin if self._is_s3 else self._uncached().info
            return int(look_up(self.locate(path))["size"])
        except FileNotFoundError:
            return None

    def entries(self, folder: str) -> list[Entry]:
        """Every file under a folder, in order of path."""
        found = self._uncached().find(self.locate(folder), detail=True)
        return [
            Entry(path.removeprefix(f"{self.root}/"), info["size"], self._modified(path, info))
            for path, info in sorted(found.items())
            # Some stores keep a folder once it is empty, and some tools mark one with an object.
            if info["type"] != "directory" and not path.endswith("/")
        ]

    def delete(self, paths: Iterable[str]) -> None:
        located = [self.locate(path) for path in paths]
        if self.is_local:
            for path in located:
                Path(path).unlink(missing_ok=True)
        elif self._is_s3:
            self.fs.delete_files(located)
        elif located:
            self.fs.rm(located)

    def drop_empty_folders(self, folder: str) -> None:
        """Those directly under a folder. Object stores have none."""
        for path in Path(self.locate(folder)).glob("*/") if self.is_local else ():
            if path.stat().st_mtime < time.time() - 60:  # not one that a job is about to fill
                with suppress(OSError):
                    path.rmdir()

    def _uncached(self) -> Any:
        self.fs.invalidate_cache()  # other processes write here too
        return self.fs

    def _modified(self, path: str, info: dict[str, Any]) -> float:
        if self.is_local:
            return float(info["mtime"])
        return float((info.get("LastModified") or self.fs.modified(path)).timestamp())


def _draft() -> str:
    return f"drafts/{secrets.token_hex(8)}"
