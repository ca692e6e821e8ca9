"""Decompresses a file of gzip, zstd, bzip2 or xz members, carrying on after a damaged one."""

import bz2
import lzma
import re
from collections.abc import Callable, Generator, Iterator
from compression import zstd
from functools import partial
from typing import Any, NamedTuple

from isal import igzip_lib

from ned_ops.document import CUT_SHORT, DAMAGED, DamageError

CHUNK = 1 << 20  # bytes decompressed at a time
_HELD = 1 << 22  # a member up to this size is passed on only once its checksum holds
_FAULTS: Any = (igzip_lib.IsalError, zstd.ZstdError, lzma.LZMAError, OSError, EOFError)


class _Codec(NamedTuple):
    magic: re.Pattern[bytes]
    start: Callable[[], Any]


_CODECS = (
    _Codec(
        re.compile(rb"\x1f\x8b\x08[\x00-\x1f]"),
        partial(igzip_lib.IgzipDecompressor, igzip_lib.DECOMP_GZIP),
    ),
    _Codec(re.compile(rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18"), zstd.ZstdDecompressor),
    _Codec(re.compile(rb"BZh[1-9](1AY&SY|\x17rE8P\x90)"), bz2.BZ2Decompressor),
    _Codec(re.compile(rb"\xfd7zXZ\x00"), lzma.LZMADecompressor),
)
_GZIP = _CODECS[0]
_MAY_HOLD_GZIP = (b"WARC/", b"filedesc:", b"PAR1")
_LONGEST_MAGIC = 10

Chunks = Iterator[bytes | DamageError]


def decompressed(first: bytes, blocks: Iterator[bytes], named_gzip: bool) -> Chunks | None:
    """What a file's `first` block and its other `blocks` hold. None if it is not compressed."""
    codec = next((codec for codec in _CODECS if codec.magic.match(first)), None)
    if codec is None and named_gzip and not first.startswith(_MAY_HOLD_GZIP):
        codec = _GZIP if _GZIP.magic.search(first) else None  # the first member is damaged
    return _Members(codec, first, blocks).chunks() if codec else None


class _Members:
    """Decompresses one member after another, and after a bad one looks for the next."""

    def __init__(self, codec: _Codec, first: bytes, blocks: Iterator[bytes]) -> None:
        self.codec, self.blocks = codec, blocks
        self.data = first  # read, and not yet given to a decompressor
        self.end = len(first)  # the file offset that follows `data`

    def chunks(self) -> Chunks:
        reported = False
        while self.data or self._read():
            start = self.end - len(self.data)
            try:
                for chunk in self._member():
                    reported = False
                    yield chunk
            except DamageError as damage:
                if not reported:  # bytes that only look like a member's start are the same damage
                    yield DamageError(damage.reason, f"{damage.detail} (from byte {start})")
                reported = True

    def _read(self) -> bool:
        block = next(self.blocks, b"")
        self.data, self.end = self.data + block, self.end + len(block)
        return bool(block)

    def _member(self) -> Generator[bytes]:
        decompressor = self.codec.start()
        given: list[bytes] = []
        held: list[bytes] = []
        size = 0
        while not decompressor.eof:
            data = b""
            if decompressor.needs_input:
                if not self.data and not self._read():
                    break
                data, self.data = self.data, b""
                given = [*given, data] if size <= _HELD else [*given[-1:], data]
            try:
                held.append(decompressor.decompress(data, CHUNK))
            except _FAULTS:
                break
            size += len(held[-1])
            if size > _HELD:
                yield from held
                held.clear()
        if decompressor.eof:
            self.data = decompressor.unused_data + self.data
            yield from held
            return
        ran_out = not data and decompressor.needs_input
        start = self.end - len(self.data) - sum(map(len, given))
        is_padding = not any(block.strip(b"\0\r\n") for block in given)
        self.data = b"".join(given)[1:] + self.data
        if self._find_member():
            lost = self.end - len(self.data) - start
            if not is_padding or lost > sum(map(len, given)):
                raise DamageError(DAMAGED, "the compressed data is corrupt up to the next member")
        elif is_padding and self.end - start == sum(map(len, given)):
            return
        elif ran_out:
            yield from held
            raise DamageError(CUT_SHORT, "the file ends inside compressed data; fetch it again")
        else:
            raise DamageError(DAMAGED, "the compressed data is corrupt to the end of the file")

    def _find_member(self) -> bool:
        while not (found := self.codec.magic.search(self.data)):
            self.data = self.data[-_LONGEST_MAGIC:]
            if not self._read():
                self.data = b""
                return False
        self.data = self.data[found.start() :]
        return True
