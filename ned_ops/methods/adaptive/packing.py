"""Compact columns for vectors, which are copied to every shard that needs them."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa

from ned_ops.arrays import Array, Column, Ragged, frozen, kernel, whole

STEPS = 8  # a weight is stored in a byte, in eighths


class Source(NamedTuple):
    """Weighted features for one view, of which each row keeps the heaviest."""

    view: int
    features: Ragged
    weights: Array
    most: int


def pack(sources: list[Source]) -> dict[str, pa.Array]:
    """The columns `features` and `weights`. The high byte of a weight is its view."""
    room = sum(np.diff(source.features.offsets).clip(max=source.most) for source in sources)
    starts = np.concatenate(([0], np.cumsum(room)))
    features, weights = np.empty(starts[-1], np.uint32), np.zeros(starts[-1], np.uint16)
    ends = starts[:-1].copy()
    for view, (offsets, given), weight, most in sources:
        steps = (weight * STEPS).clip(0, 255).astype(np.uint8)
        _append_heaviest(frozen(offsets), frozen(given), steps, most, view, ends, features, weights)
    offsets, kept = np.concatenate(([0], np.cumsum(ends - starts[:-1]))), weights > 0
    return {
        "features": Ragged(offsets, features[kept]).to_arrow(),
        "weights": Ragged(offsets, weights[kept]).to_arrow(),
    }


@kernel
def _append_heaviest(
    offsets: Array,
    given: Array,
    steps: Array,
    most: int,
    view: int,
    ends: Array,
    features: Array,
    weights: Array,
) -> None:
    """Selects by counting, as there are few different weights. Of equals, the earlier win."""
    tally = np.zeros(256, np.int32)
    for row in range(len(ends)):
        least, spare = 1, most
        if offsets[row + 1] - offsets[row] > most:
            top = 1
            for at in range(offsets[row], offsets[row + 1]):
                tally[steps[at]] += 1
                top = max(top, steps[at])
            least = top
            while least > 1 and tally[least] < spare:
                spare -= tally[least]
                least -= 1
            for step in range(top + 1):
                tally[step] = 0
        end = ends[row]
        for at in range(offsets[row], offsets[row + 1]):
            step = steps[at]
            if step > least or (step == least and spare > 0):
                spare -= step == least
                features[end], weights[end] = given[at], view << 8 | step
                end += 1
        ends[row] = end


def to_binary(matrix: Array) -> pa.Array:
    """A matrix as a column that Arrow moves without looking inside."""
    kind = pa.binary(matrix.shape[1] * matrix.itemsize)
    data = pa.py_buffer(np.ascontiguousarray(matrix).ravel())
    return pa.Array.from_buffers(kind, len(matrix), [None, data])


def from_binary(column: Column, kind: type) -> Array:
    rows = whole(column)
    width = rows.type.byte_width
    data = np.frombuffer(rows.buffers()[1] or b"", np.uint8, len(rows) * width, rows.offset * width)
    return frozen(data.reshape(-1, width).view(kind))
