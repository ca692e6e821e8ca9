"""Opens a file as a stream of decompressed bytes that carries on after damage."""

import codecs
import io
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from typing import IO, Any

from w3lib.encoding import html_to_unicode

from ned_ops.document import DamageError, RecordError
from ned_ops.errors import InputError
from ned_ops.readers.compression import CHUNK, Chunks, decompressed
from ned_ops.readers.source import locate

_BLOCK = 1 << 16  # bytes read at a time
_HEAD = 1 << 20  # bytes that formats and encodings are told by


class Stream(io.BufferedReader):
    """A file's bytes. A read that meets damage raises `DamageError`; the next one goes on."""

    def __init__(self, chunks: Chunks, compressed: bool, close: Callable[[], None]) -> None:
        first: list[bytes | DamageError] = []
        size = 0
        while size < _HEAD and (chunk := next(chunks, None)) is not None:
            first.append(chunk)
            size += len(chunk) if isinstance(chunk, bytes) else 0
        self.head = b"".join(chunk for chunk in first if isinstance(chunk, bytes))
        self.compressed = compressed
        super().__init__(_Raw(chain(first, chunks), close), _BLOCK * 4)

    def encoding(self) -> str:
        """The codec of a text file, as a browser would guess it from the head."""
        sample = self.head if len(self.head) < _HEAD else self.head.rpartition(b"\n")[0]
        return html_to_unicode(None, sample.replace(b"<", b" "))[0]  # a cell declares nothing

    def as_utf8(self, encoding: str) -> Stream:
        """The same text in UTF-8. Bytes that are invalid in `encoding` stay invalid."""
        if codecs.lookup(encoding).name == "utf-8":
            return self
        return Stream(self._recoded(encoding), self.compressed, self.close)

    def _recoded(self, encoding: str) -> Chunks:
        decoder = codecs.getincrementaldecoder(encoding)("ned_ops.invalid")
        while True:
            try:
                data = self.read1(CHUNK)
            except DamageError as damage:
                yield damage
                continue
            try:
                yield decoder.decode(data, final=not data).encode("utf-8", "surrogatepass")
            except UnicodeError as error:  # of the whole file, such as a missing byte order mark
                raise RecordError("wrong encoding", f"{error}; see read.encoding") from None
            if not data:
                return


codecs.register_error("ned_ops.invalid", lambda error: ("\udcff", error.end))


class _Raw(io.RawIOBase):
    def __init__(self, chunks: Chunks, close: Callable[[], None]) -> None:
        self._chunks, self._close, self._rest = chunks, close, memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        while not self._rest:
            chunk = next(self._chunks, None)
            if chunk is None:
                return 0
            if isinstance(chunk, DamageError):
                raise chunk
            self._rest = memoryview(chunk)
        size = min(len(buffer), len(self._rest))
        buffer[:size], self._rest = self._rest[:size], self._rest[size:]
        return size

    def close(self) -> None:
        self._close()
        super().close()


def open_file(url: str, seekable: bool = True) -> IO[bytes]:
    """The bytes as stored."""
    fs, path = locate(url)
    # One request for the whole body, which also suits servers that take no ranges.
    options = {"block_size": 0} if url.startswith(("http://", "https://")) and not seekable else {}
    try:
        file: IO[bytes] = fs.open(path, "rb", **options)
    except FileNotFoundError:
        raise InputError(f"There is no file {url}. Check the path.") from None
    except (PermissionError, IsADirectoryError) as error:
        raise InputError(f"Cannot read {url}: {error.strerror or 'permission denied'}.") from None
    return file


def open_stream(url: str) -> Stream:
    """The bytes after gzip, zstd, bzip2 or xz, which are told by content rather than by name."""
    file = open_file(url, seekable=False)
    try:
        blocks = iter(partial(file.read, _BLOCK), b"")
        first = next(blocks, b"")
        chunks = decompressed(first, blocks, url.endswith(".gz"))
        return Stream(chunks or chain([first], blocks), chunks is not None, file.close)
    except BaseException:
        file.close()
        raise


def too_large(limit: int) -> RecordError:
    return RecordError("record too large", f"over {limit >> 20} MB; see read.max_record_mb")


def lines(stream: Stream, limit: int) -> Iterator[tuple[int, bytes | RecordError]]:
    """Numbered lines of UTF-8 with their ends. A line too long or cut by damage is an error."""
    if b"\r" in stream.head and b"\n" not in stream.head:
        stream = Stream(_with_line_feeds(stream), stream.compressed, stream.close)
    number = 0
    while True:
        number += 1
        try:
            line = stream.readline(limit + 1)
            if len(line) > limit:
                while line and not line.endswith(b"\n"):
                    line = stream.readline(CHUNK)
                raise too_large(limit)
        except RecordError as error:
            yield number, error
            continue
        if not line:
            return
        yield number, line.removeprefix(codecs.BOM_UTF8)


def _with_line_feeds(stream: Stream) -> Chunks:
    """Spreadsheets on a Mac may end lines with a carriage return alone."""
    while True:
        try:
            if not (data := stream.read1(CHUNK)):
                return
            yield data.replace(b"\r", b"\n")
        except DamageError as damage:
            yield damage


def decoded(line: bytes) -> str:
    try:
        return line.decode()
    except UnicodeDecodeError:
        raise RecordError(
            "wrong encoding", "save the file as UTF-8, or set read.encoding"
        ) from None
