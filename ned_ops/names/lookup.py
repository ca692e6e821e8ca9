"""A hash table from words to small numbers, in one array that kernels can search."""

import numpy as np

from ned_ops.arrays import Array, frozen, kernel


def table_of(words: Array, values: Array) -> Array:
    """A table of distinct uint32 words, each with a value in [1, 2**31)."""
    entries = words.astype(np.int64) << 31 | values.astype(np.int64)
    return frozen(_place(entries, 4 << len(words).bit_length() >> 1))


@kernel
def _place(entries: Array, size: int) -> Array:
    table = np.zeros(size, np.int64)
    for entry in entries:
        slot = (entry >> 31) & (size - 1)
        while table[slot]:
            slot = (slot + 1) & (size - 1)
        table[slot] = entry
    return table


@kernel
def look_up(table: Array, word: np.uint32) -> int:
    """The word's value, or 0."""
    slot = word & (len(table) - 1)
    while table[slot] and table[slot] >> 31 != word:
        slot = (slot + 1) & (len(table) - 1)
    return int(table[slot] & 0x7FFFFFFF)


@kernel
def look_up_all(table: Array, words: Array) -> Array:
    values = np.empty(len(words), np.int32)
    for at in range(len(words)):
        values[at] = look_up(table, words[at])
    return values
