"""Rows that are sets of integers: finding equal rows, and pairing the values of two rows."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa

from ned_ops.arrays import Array, Ragged, numbers


class Cells(NamedTuple):
    """The intersection matrix of two labellings, without its zeros."""

    first: Array
    second: Array
    rows: Array


def distinct(sets: Ragged) -> tuple[Array, Ragged]:
    """Each row's position among the distinct rows, and those rows. Values are int32."""
    buffers = [None, pa.py_buffer(sets.offsets * 4), pa.py_buffer(sets.values)]
    coded = pa.Array.from_buffers(pa.large_binary(), len(sets.offsets) - 1, buffers)
    coded = coded.dictionary_encode()
    _, bounds, values = coded.dictionary.buffers()
    offsets = np.frombuffer(bounds, np.int64, len(coded.dictionary) + 1) // 4
    return numbers(coded.indices), Ragged(offsets, np.frombuffer(values, np.int32, offsets[-1]))


def take(sets: Ragged, rows: Array) -> Ragged:
    """The given rows, in the given order."""
    lengths = np.diff(sets.offsets)[rows]
    offsets = np.concatenate(([0], lengths.cumsum()))
    source = np.repeat(sets.offsets[rows] - offsets[:-1], lengths) + np.arange(offsets[-1])
    return Ragged(offsets, sets.values[source])


def product(first: Ragged, second: Ragged) -> Ragged:
    """For each row, every value of the first paired with every value of the second, as int64."""
    partners = take(second, first.rows())
    pairs = np.repeat(first.values.astype(np.int64), np.diff(partners.offsets)) << 32
    return Ragged(partners.offsets[first.offsets], pairs | partners.values)


def cells(first: Ragged, second: Ragged) -> Cells:
    """How many rows hold each pair of values."""
    pairs, count = np.unique(product(first, second).values, return_counts=True)
    return Cells(pairs >> 32, pairs & 0xFFFFFFFF, count)
