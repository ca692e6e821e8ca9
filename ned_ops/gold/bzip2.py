"""Reads a bzip2 file from any byte on, so that one dump can be spread over many tasks.

A bzip2 stream is a row of blocks that can each be decoded alone. They start with a fixed 48 bits,
at any bit of a byte. Each block is wrapped as a stream of its own, whose checksum is the block's.
So a file of one stream divides as well as a multistream file, and no index file is needed.
"""

import bz2
from collections.abc import Iterator
from typing import IO

import numpy as np

from ned_ops.arrays import Array, kernel
from ned_ops.errors import InputError

BLOCK, STREAM_END = 0x314159265359, 0x177245385090
_READ = 1 << 20
_LONGEST_BLOCK = 4 << 20  # bytes; a block of 900 kB cannot grow to this
_CHANCE_MARKS = 2  # bits inside one block that read as a mark: one block in 10**7 has any
_STREAM_GAP = 48 + 32 + 7 + 32  # bits: end mark, checksum, padding and the next stream's header


def blocks(file: IO[bytes], start: int) -> Iterator[tuple[int, bytes]]:
    """The offset and the content of each block that begins at or after a byte."""
    file.seek(start)
    held, ended = b"", True  # `held` begins at byte `start`, with the last mark that was seen
    while more := file.read(_READ):
        held += more
        marks, is_block = _find_marks(np.frombuffer(held, np.uint8))
        done = 0
        for i in range(1, len(marks)):
            first, last = int(marks[done]), int(marks[i])
            if not is_block[done] and last - first > _STREAM_GAP:
                raise _damaged(start + first // 8)
            if is_block[done]:
                try:
                    yield start + first // 8, bz2.decompress(_as_stream(held, first, last))
                except OSError, ValueError:
                    if i - done > _CHANCE_MARKS:
                        raise _damaged(start + first // 8) from None
                    continue
            done = i
        keep = int(marks[done]) // 8 if len(marks) else 0
        ended = not len(marks) or not is_block[done]
        held, start = held[keep:], start + keep
        if len(held) > _LONGEST_BLOCK:
            break
    if not ended or len(held) > _LONGEST_BLOCK:
        raise _damaged(start)


def _damaged(at: int) -> InputError:
    return InputError(f"the bzip2 data is damaged or cut short after byte {at:,}. Fetch it again.")


def _as_stream(data: bytes, first: int, last: int) -> bytes:
    """The bits from first to last, with a stream's header and ending."""
    size = last - first
    bits = int.from_bytes(data[first // 8 : (last + 7) // 8]) >> (-last % 8) & ((1 << size) - 1)
    checksum = bits >> (size - 80) & 0xFFFFFFFF
    stream = (bits << 80 | STREAM_END << 32 | checksum) << (-size % 8)
    return b"BZh9" + stream.to_bytes((size + 87) // 8)


@kernel
def _find_marks(data: Array) -> tuple[Array, Array]:
    """The bit at which each mark starts, and whether it opens a block or ends a stream."""
    bit, is_block = np.empty(len(data) // 5 + 1, np.int64), np.empty(len(data) // 5 + 1, np.bool_)
    window, count = 0, 0
    for at in range(len(data)):
        window = (window << 8 | data[at]) & 0xFFFFFFFFFFFFFF
        for shift in range(8):
            mark = window >> shift & 0xFFFFFFFFFFFF
            if (mark == BLOCK or mark == STREAM_END) and at * 8 >= 40 + shift:  # noqa: SIM109
                bit[count], is_block[count] = at * 8 - 40 - shift, mark == BLOCK
                count += 1
    return bit[:count], is_block[:count]
