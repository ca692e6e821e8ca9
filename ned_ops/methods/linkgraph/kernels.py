"""Section 4: the link graph of a part, and the four steps that re-cluster a block.

`dense` is a zeroed array with a cell for each feature. Every kernel leaves it zeroed.
"""

from typing import NamedTuple

import numpy as np

from ned_ops.arrays import Array, kernel
from ned_ops.methods.components import find, flatten, union

REACH = 3000  # small clusters meet at most this many others, so huge blocks stay linear


class Rows(NamedTuple):
    """A sparse matrix."""

    offsets: Array  # int64
    feature: Array  # int32, numbered from 0
    weight: Array  # float32


class Steps(NamedTuple):
    big_share: float
    s_assign: float
    s_small: float
    s_top: float
    medium_size: int
    top_features: int
    k_pos: int


@kernel
def _room(rows: int, entries: int) -> Rows:
    return Rows(
        np.zeros(rows + 1, np.int64), np.empty(entries, np.int32), np.empty(entries, np.float32)
    )


@kernel
def _normalise(rows: Rows) -> None:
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
    out, used = _room(len(doc), entries), 0
    for mention in range(len(doc)):
        for at in range(documents.offsets[doc[mention]], documents.offsets[doc[mention] + 1]):
            if documents.feature[at] != own[mention] and used - out.offsets[mention] < cap:
                out.feature[used], out.weight[used] = documents.feature[at], documents.weight[at]
                used += 1
        out.offsets[mention + 1] = used
    _normalise(out)
    return out


@kernel
def _spread(rows: Rows, row: int, dense: Array, on: bool) -> None:
    for at in range(rows.offsets[row], rows.offsets[row + 1]):
        dense[rows.feature[at]] = rows.weight[at] if on else 0


@kernel
def _similarity(rows: Rows, spread: int, row: int, dense: Array, jaccard: bool) -> float:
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
        _spread(rows, node, dense, np.bool_(True))
        for step in range(1, min(len(nodes), reach + 1)):
            other = nodes[first + step - (len(nodes) if first + step >= len(nodes) else 0)]
            if _similarity(rows, node, other, dense, jaccard) >= s_min:
                union(parent, node, other)
                found += 1
                if found == k_pos:
                    break
        _spread(rows, node, dense, np.bool_(False))
    flatten(parent)


@kernel
def strongest_link(
    rows: Rows, first: Array, second: Array, jaccard: bool, dense: Array
) -> tuple[float, int, int]:
    best = (0.0, first[0], second[0])
    for one in first:
        _spread(rows, one, dense, np.bool_(True))
        for other in second:
            similarity = _similarity(rows, one, other, dense, jaccard)
            if similarity > best[0]:
                best = (similarity, one, other)
        _spread(rows, one, dense, np.bool_(False))
    return best


@kernel
def centroids(vectors: Rows, mass: Array, parent: Array, dense: Array) -> Rows:
    """The unit centroid of each cluster, in the row of its root."""
    following = np.full(len(parent), -1)  # chains each root to its members
    for row in range(len(parent)):
        if parent[row] != row:
            following[row], following[parent[row]] = following[parent[row]], row
    out, used = _room(len(parent), vectors.offsets[-1]), 0
    for root in range(len(parent)):
        row = root if parent[root] == root else -1
        while row >= 0:
            for at in range(vectors.offsets[row], vectors.offsets[row + 1]):
                feature = vectors.feature[at]
                if dense[feature] == 0:
                    out.feature[used], used = feature, used + 1
                dense[feature] += mass[row] * vectors.weight[at]
            row = following[row]
        for at in range(out.offsets[root], used):
            out.weight[at], dense[out.feature[at]] = dense[out.feature[at]], 0
        out.offsets[root + 1] = used
    _normalise(out)
    return out


@kernel
def heaviest(rows: Rows, nodes: Array, count: int) -> Rows:
    """The top features of some rows, whose nodes ascend. Of equal weights the earlier wins."""
    out, used, node = _room(len(rows.offsets) - 1, len(nodes) * count), 0, 0
    for row in range(len(rows.offsets) - 1):
        if node < len(nodes) and nodes[node] == row:
            node, first = node + 1, used
            for at in range(rows.offsets[row], rows.offsets[row + 1]):
                if used - first == count and rows.weight[at] <= out.weight[used - 1]:
                    continue
                used = min(used + 1, first + count)
                slot = used - 1
                while slot > first and out.weight[slot - 1] < rows.weight[at]:
                    out.feature[slot] = out.feature[slot - 1]
                    out.weight[slot] = out.weight[slot - 1]
                    slot -= 1
                out.feature[slot], out.weight[slot] = rows.feature[at], rows.weight[at]
        out.offsets[row + 1] = used
    return out


@kernel
def _sizes(mass: Array, parent: Array) -> Array:
    """The mentions in each cluster, at its root. Zero elsewhere, and for clusters that were cut."""
    sizes = np.zeros(len(parent), np.int64)
    total = np.zeros(len(parent))
    for row in range(len(parent)):
        total[parent[row]] += mass[row]
        sizes[parent[row]] = int(total[parent[row]] + 0.5)
    return sizes


@kernel
def _biggest(sizes: Array, share: float) -> Array:
    """Flags the biggest clusters, one at least. Of equal sizes the earlier wins."""
    of_size, clusters = np.zeros(sizes.max() + 1, np.int64), 0
    for size in sizes:
        of_size[size] += 1
        clusters += size > 0
    wanted, least = max(1, int(np.ceil(clusters * share - 1e-9))), len(of_size) - 1
    while least > 1 and of_size[least] < wanted:
        wanted, least = wanted - of_size[least], least - 1
    big = np.zeros(len(sizes), np.bool_)
    for row in range(len(sizes)):
        big[row] = sizes[row] > least or (sizes[row] == least and wanted > 0)
        wanted -= sizes[row] == least
    return big


@kernel
def _roots(sizes: Array, big: Array, with_big: bool, least_small: int) -> Array:
    nodes, count = np.empty(len(sizes), np.int64), 0
    for row in range(len(sizes)):
        if sizes[row] and (with_big if big[row] else sizes[row] >= least_small):
            nodes[count], count = row, count + 1
    return nodes[:count]


@kernel
def _assign(
    profiles: Rows, small: Array, big: Array, s_min: float, dense: Array, parent: Array
) -> None:
    best, nearest = np.zeros(len(small)), np.full(len(small), -1)
    for target in big:
        _spread(profiles, target, dense, np.bool_(True))
        for at in range(len(small)):
            similarity = _similarity(profiles, target, small[at], dense, np.bool_(False))
            if similarity >= s_min and similarity > best[at]:
                best[at], nearest[at] = similarity, target
        _spread(profiles, target, dense, np.bool_(False))
    for at in range(len(small)):
        if nearest[at] >= 0:
            union(parent, small[at], nearest[at])
    flatten(parent)


@kernel
def recluster(vectors: Rows, mass: Array, steps: Steps, dense: Array, parent: Array) -> None:
    """`mass` is the mentions that a row stands for. Rows without any are left alone."""
    yes, no = np.bool_(True), np.bool_(False)
    big = _biggest(_sizes(mass, parent), steps.big_share)
    profiles, described = vectors, -1
    for step in (1, 2, 3, 2, 3):
        sizes = _sizes(mass, parent)
        for row in range(len(parent)):
            big[find(parent, row)] |= big[row]
        small = _roots(sizes, big, no, np.int64(1))
        large = _roots(sizes, big, yes, steps.medium_size if step == 3 else np.int64(1) << 62)
        if (len(small) == 0, len(small) < 2, len(large) < 2)[step - 1]:  # nothing to compare
            continue
        clusters = len(_roots(sizes, big, yes, np.int64(1)))
        if clusters != described:
            profiles, described = centroids(vectors, mass, parent, dense), clusters
        if step == 1:
            _assign(profiles, small, large, steps.s_assign, dense, parent)
        elif step == 2:
            link(profiles, small, no, steps.s_small, steps.k_pos, np.int64(REACH), dense, parent)
        else:
            tops = heaviest(profiles, large, steps.top_features)
            link(tops, large, yes, steps.s_top, steps.k_pos, np.int64(REACH), dense, parent)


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


@kernel
def recluster_groups(
    documents: Rows,
    doc: Array,
    own: Array,
    offsets: Array,
    cap: int,
    groups: Array,
    mass: Array,
    steps: Steps,
    dense: Array,
    label: Array,
) -> None:
    for group in groups:
        first, last = offsets[group], offsets[group + 1]
        parent = label[first:last] - first
        if parent.max() > 0:
            vectors = mention_vectors(documents, doc[first:last], own[first:last], cap)
            recluster(vectors, mass[first:last], steps, dense, parent)
            for row in range(last - first):
                label[first + row] = first + parent[row]
