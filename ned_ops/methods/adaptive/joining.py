"""Joins the clusters of a block that was too large, or came too late, to be compared at once.

The model never sees more than about `GROUP` mentions together. Each cluster sends a sample, so a
block of any size looks like the ones that the model was trained on.
"""

from collections.abc import Callable
from itertools import count

import numpy as np

from ned_ops.arrays import Array, group_offsets, kernel
from ned_ops.methods.adaptive.similarity import Space
from ned_ops.text.hashing import mix

GROUP = 256  # mentions compared at once; the work per mention grows with it
LARGEST_SAMPLE, SMALLEST_SAMPLE = 64, 6  # mentions that stand for a cluster which has that many
ANCHORS, ANCHOR_SAMPLE = 4, 16  # a crowded block's largest clusters take part in every group
FEWEST_ROUNDS, MOST_ROUNDS = 8, 24
# Log-odds added to the stop. The larger a block, the more entities a cluster can be mistaken for,
# while the pieces of one entity only grow more alike.
CAUTION_PER_DOUBLING, MOST_CAUTION = 0.4, 2.0
CROWD_CAUTION = 0.5  # more, where a cluster meets others round after round

# Takes rows, their groups' offsets, their first labels and added log-odds; gives their labels.
Merge = Callable[[Array, Array, Array, Array], Array]


def caution_for(mentions: Array) -> Array:
    doublings = np.log2(mentions.clip(min=2 * GROUP) / (2 * GROUP))
    return (CAUTION_PER_DOUBLING * doublings).clip(max=MOST_CAUTION)


def join_clusters(
    space: Space,
    offsets: Array,
    label: Array,
    size: Array,
    merge: Merge,
    least_caution: Array | float,
) -> Array:
    """Merged labels, each the first row that has it. `size` is that of each row's cluster."""
    label = label.astype(np.int64)
    block = np.repeat(np.arange(len(offsets) - 1), np.diff(offsets))
    mass = np.where(label == np.arange(len(label)), size, 0).astype(np.int64)
    clusters = np.bincount(block[mass > 0], minlength=len(offsets) - 1)
    caution = np.maximum(caution_for(np.bincount(block, mass, len(offsets) - 1)), least_caution)
    rows = np.flatnonzero(clusters[block] > 1)
    for turn in count():
        if not len(rows):
            break
        rows = _samples_first(space, rows, label)
        bounds = group_offsets(label[rows])
        nodes, starts, available = label[rows[bounds[:-1]]], bounds[:-1], np.diff(bounds)
        blocks = group_offsets(block[nodes])
        taken = np.minimum(_sample_sizes(mass[nodes], blocks), available)
        crowded = np.add.reduceat(taken, blocks[:-1]) > 2 * GROUP

        target, is_open = np.arange(len(nodes)), np.zeros(len(offsets) - 1, bool)
        fits = np.flatnonzero(~np.repeat(crowded, np.diff(blocks)))
        groups = group_offsets(block[nodes[fits]])
        care = caution[block[nodes[fits[groups[:-1]]]]]
        target[fits] = fits[_merge_nodes(rows, starts[fits], taken[fits], groups, merge, care)]
        for first, stop in zip(blocks[:-1][crowded], blocks[1:][crowded], strict=True):
            own = slice(first, stop)
            picked = rows[starts[own] + turn % available[own]]
            order = _order(space, picked, mass[nodes[own]], turn)
            crowd = starts[own], taken[own], mass[nodes[own]], order
            found = _merge_crowd(rows, *crowd, merge, caution[block[nodes[first]]] + CROWD_CAUTION)
            target[own] = first + found
            joined = np.mean(found != np.arange(len(found)))
            if turn < FEWEST_ROUNDS or (joined > 0.005 and turn < MOST_ROUNDS):
                is_open[block[nodes[first]]] = True

        lowest = nodes.copy()
        np.minimum.at(lowest, target, nodes)
        label[rows] = np.repeat(lowest[target], available)
        held, mass[nodes] = mass[nodes], 0
        np.add.at(mass, lowest[target], held)
        rows = np.sort(rows[is_open[block[rows]]])
    return label


def _samples_first(space: Space, rows: Array, label: Array) -> Array:
    """Rows by cluster. Each form of the name comes early, so that no sample hides a conflict."""
    forms = (label[rows] << 32) | space.form[rows]
    repeated = np.ones(len(rows), bool)
    repeated[np.unique(forms, return_index=True)[1]] = False
    return rows[np.argsort(2 * label[rows] + repeated, kind="stable")]


def _sample_sizes(mass: Array, blocks: Array) -> Array:
    """In proportion to the clusters' sizes, as far as the smallest sample allows."""
    largest, total = np.maximum.reduceat(mass, blocks[:-1]), np.add.reduceat(mass, blocks[:-1])
    share = np.minimum(LARGEST_SAMPLE / largest, GROUP / total).repeat(np.diff(blocks))
    return np.minimum(np.ceil(mass * share).clip(SMALLEST_SAMPLE).astype(np.int64), mass)


def _merge_nodes(
    rows: Array, starts: Array, taken: Array, groups: Array, merge: Merge, caution: Array
) -> Array:
    """For each cluster, the index of the first one in its group that it is merged with."""
    bounds = np.concatenate(([0], np.cumsum(taken)))
    node = np.repeat(np.arange(len(taken)), taken)
    sample = rows[starts[node] + np.arange(len(node)) - bounds[node]]
    return node[merge(sample, bounds[groups], bounds[node], caution)[bounds[:-1]]]


def _merge_crowd(
    rows: Array,
    starts: Array,
    taken: Array,
    mass: Array,
    order: Array,
    merge: Merge,
    caution: Array,
) -> Array:
    """One round over one block: clusters that are neighbours in `order` meet, with the anchors."""
    anchors = np.argsort(-mass, kind="stable")[:ANCHORS]
    order = order[~np.isin(order, anchors)]
    taken = taken.copy()
    taken[anchors] = taken[anchors].clip(max=ANCHOR_SAMPLE)
    cuts = group_offsets(np.cumsum(taken[order]) // GROUP)
    members = np.insert(order, cuts[:-1].repeat(len(anchors)), np.tile(anchors, len(cuts) - 1))
    groups = cuts + len(anchors) * np.arange(len(cuts))
    found = members[_merge_nodes(rows, starts[members], taken[members], groups, merge, caution)]
    target = np.empty(len(mass), np.int64)
    target[members] = found
    # Only the first group may join anchors: one slip among many groups would chain them.
    target[anchors] = found[: len(anchors)]
    return target[target]


def _order(space: Space, rows: Array, mass: Array, turn: int) -> Array:
    """Large clusters meet every third round. In the others, those that share a rare feature do."""
    if turn % 3 == 0:
        return np.argsort(-mass, kind="stable")
    return np.argsort(telling_features(space, rows, turn), kind="stable")


@kernel
def telling_features(space: Space, rows: Array, seed: int) -> Array:
    """For each row, a feature that few others have too, drawn by weighted min-hash."""
    mask = 4095
    while mask < min(512 * len(rows), (1 << 26) - 1):
        mask = 2 * mask + 1
    holders = np.zeros(mask + 1, np.uint16)
    chosen, lowest = np.zeros(len(rows), np.int64), np.full(len(rows), np.inf)
    for drawing in range(2):
        for one in range(len(rows)):
            for of_page in range(2):
                offsets = space.page_offsets if of_page else space.offsets
                features = space.page_features if of_page else space.features
                weights = space.page_weights if of_page else space.weights
                row = space.doc[rows[one]] if of_page else rows[one]
                for at in range(offsets[row], offsets[row + 1]):
                    feature, view = np.int64(features[at]), np.int64(weights[at] >> 8)
                    slot = (feature + view) & mask
                    if not drawing:
                        holders[slot] += holders[slot] < 0xFFFF
                    elif holders[slot] > 1:
                        uniform = (mix(np.uint64(feature + (seed << 32))) >> np.uint64(11)) / 2**53
                        draw = -np.log1p(-uniform) / float(weights[at] & 255) ** 2
                        if draw < lowest[one]:
                            lowest[one], chosen[one] = draw, feature
    return chosen
