"""Section 4: the link graph of a part.

`dense` is a zeroed array with a cell for each feature. Every kernel leaves it zeroed.
"""

from typing import Any, NamedTuple

import numpy as np

from ned_ops.arrays import Array, kernel
from ned_ops.methods.components import flatten, union

# NumPy scalars, as Numba would compile a kernel again for each Python literal that it is given.
YES: Any = np.True_
NO: Any = np.False_


class Rows(NamedTuple):
    """A sparse matrix."""

    offsets: Array  # int64
    feature: Array  # int32, numbered from 0
    weight: Array  # float32


@kernel
def room_for(rows: int, entries: int) -> Rows:
    return Rows(
        np.zeros(rows + 1, np.int64), np.empty(entries, np.int32), np.empty(entries, np.float32)
    )


@kernel
def normalise(rows: Rows) -> None:
    for row in range(len(rows.offsets) - 1):
        square = 0.0
        for at in range(rows.offsets[row], rows.offsets[row + 1]):
            square += rows.weight[at] * rows.weight[at]
        scale = square**-0.5
        for at in range(rows.offsets[row], rows.offsets[row + 1]):
            rows.weight[at] *= scale


@kernel
def mention_vectors(documents: Rows, doc: Array, own: Array, cap: int) -> Rows:
    """Unit vectors of each mention's heaviest features, leaving out its own name."""
    entries = 0
    for row in doc:
        entries += min(cap, documents.offsets[row + 1] - documents.offsets[row])
    out, used = room_for(len(doc), entries), 0
    for mention in range(len(doc)):
        for at in range(documents.offsets[doc[mention]], documents.offsets[doc[mention] + 1]):
            if documents.feature[at] != own[mention] and used - out.offsets[mention] < cap:
                out.feature[used], out.weight[used] = documents.feature[at], documents.weight[at]
                used += 1
        out.offsets[mention + 1] = used
    normalise(out)
    return out


@kernel
def scatter(rows: Rows, row: int, dense: Array, on: bool) -> None:
    for at in range(rows.offsets[row], rows.offsets[row + 1]):
        dense[rows.feature[at]] = rows.weight[at] if on else 0


@kernel
def similarity_to(rows: Rows, spread: int, row: int, dense: Array, jaccard: bool) -> float:
    total = 0.0
    if not jaccard:
        for at in range(rows.offsets[row], rows.offsets[row + 1]):
            total += dense[rows.feature[at]] * rows.weight[at]
        return total
    for at in range(rows.offsets[row], rows.offsets[row + 1]):
        total += dense[rows.feature[at]] > 0
    sizes = rows.offsets[row + 1] - rows.offsets[row] + rows.offsets[spread + 1]
    return total / max(1.0, sizes - rows.offsets[spread] - total)


@kernel
def link(
    rows: Rows,
    nodes: Array,
    jaccard: bool,
    s_min: float,
    k_pos: int,
    reach: int,
    dense: Array,
    parent: Array,
) -> None:
    """Each node meets those after it, round the circle, until it has k_pos neighbours."""
    for first in range(len(nodes)):
        node, found = nodes[first], 0
        scatter(rows, node, dense, YES)
        for step in range(1, min(len(nodes), reach + 1)):
            other = nodes[first + step - (len(nodes) if first + step >= len(nodes) else 0)]
            if similarity_to(rows, node, other, dense, jaccard) >= s_min:
                union(parent, node, other)
                found += 1
                if found == k_pos:
                    break
        scatter(rows, node, dense, NO)
    flatten(parent)


@kernel
def strongest_link(
    rows: Rows, first: Array, second: Array, jaccard: bool, dense: Array
) -> tuple[float, int, int]:
    best = (0.0, first[0], second[0])
    for one in first:
        scatter(rows, one, dense, YES)
        for other in second:
            similarity = similarity_to(rows, one, other, dense, jaccard)
            if similarity > best[0]:
                best = (similarity, one, other)
        scatter(rows, one, dense, NO)
    return best


@kernel
def link_groups(
    documents: Rows,
    doc: Array,
    own: Array,
    offsets: Array,
    cap: int,
    jaccard: bool,
    s_min: float,
    k_pos: int,
    dense: Array,
) -> Array:
    """The connected components of each group's link graph."""
    label = np.empty(len(doc), np.int64)
    for group in range(len(offsets) - 1):
        first, last = offsets[group], offsets[group + 1]
        vectors = mention_vectors(documents, doc[first:last], own[first:last], cap)
        nodes, parent = np.arange(last - first), np.arange(last - first)
        link(vectors, nodes, jaccard, s_min, k_pos, last - first, dense, parent)
        for row in nodes:
            label[first + row] = first + parent[row]
    return label
