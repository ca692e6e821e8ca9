"""Section 4.1: the four steps that re-cluster a block."""

from typing import Any, NamedTuple

import numpy as np

from ned_ops.arrays import Array, kernel
from ned_ops.methods.components import find, flatten, union
from ned_ops.methods.linkgraph.graph import (
    NO,
    YES,
    Rows,
    link,
    mention_vectors,
    normalise,
    room_for,
    scatter,
    similarity_to,
)

REACH: Any = np.int64(3000)  # small clusters meet at most this many, so huge blocks stay linear
ONE: Any = np.int64(1)
NEVER: Any = np.int64(1 << 62)  # a size that no cluster has


class Steps(NamedTuple):
    big_share: float
    s_assign: float
    s_small: float
    s_top: float
    medium_size: int
    top_features: int
    k_pos: int


@kernel
def centroids(vectors: Rows, mass: Array, parent: Array, dense: Array) -> Rows:
    """The unit centroid of each cluster, in the row of its root."""
    following = np.full(len(parent), -1)  # chains each root to its members
    for row in range(len(parent)):
        if parent[row] != row:
            following[row], following[parent[row]] = following[parent[row]], row
    out, used = room_for(len(parent), vectors.offsets[-1]), 0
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
    normalise(out)
    return out


@kernel
def heaviest(rows: Rows, nodes: Array, count: int) -> Rows:
    """The top features of some rows, whose nodes ascend. Of equal weights the earlier wins."""
    out, used, node = room_for(len(rows.offsets) - 1, len(nodes) * count), 0, 0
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
        scatter(profiles, target, dense, YES)
        for at in range(len(small)):
            similarity = similarity_to(profiles, target, small[at], dense, NO)
            if similarity >= s_min and similarity > best[at]:
                best[at], nearest[at] = similarity, target
        scatter(profiles, target, dense, NO)
    for at in range(len(small)):
        if nearest[at] >= 0:
            union(parent, small[at], nearest[at])
    flatten(parent)


@kernel
def recluster(vectors: Rows, mass: Array, steps: Steps, dense: Array, parent: Array) -> None:
    """`mass` is the mentions that a row stands for. Rows without any are left alone."""
    big = _biggest(_sizes(mass, parent), steps.big_share)
    profiles, described = vectors, -1
    for step in (1, 2, 3, 2, 3):
        sizes = _sizes(mass, parent)
        for row in range(len(parent)):
            big[find(parent, row)] |= big[row]
        small = _roots(sizes, big, NO, ONE)
        large = _roots(sizes, big, YES, steps.medium_size if step == 3 else NEVER)
        if (len(small) == 0, len(small) < 2, len(large) < 2)[step - 1]:  # nothing to compare
            continue
        clusters = len(_roots(sizes, big, YES, ONE))
        if clusters != described:
            profiles, described = centroids(vectors, mass, parent, dense), clusters
        if step == 1:
            _assign(profiles, small, large, steps.s_assign, dense, parent)
        elif step == 2:
            link(profiles, small, NO, steps.s_small, steps.k_pos, REACH, dense, parent)
        else:
            tops = heaviest(profiles, large, steps.top_features)
            link(tops, large, YES, steps.s_top, steps.k_pos, REACH, dense, parent)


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
