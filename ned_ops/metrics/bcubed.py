"""Extended B-cubed, which allows a mention several clusters and several entities.

A mention's precision is the mean, over the mentions that share a cluster with it, of
min(clusters shared, entities shared) / clusters shared. Recall swaps clusters and entities.

Pairs of mentions are never listed. Mentions with the same clusters and entities are one kind, and
only kinds that share both a cluster and an entity can earn credit, so few pairs of kinds meet.
"""

from typing import NamedTuple

import numpy as np

from ned_ops.arrays import Array, Ragged, frozen, group_offsets, kernel
from ned_ops.metrics.alignment import Alignment
from ned_ops.metrics.sets import distinct, product, take


class Pair(NamedTuple):
    """Precision and recall, or purity and inverse purity, for each name."""

    precision: Array
    recall: Array

    @property
    def f(self) -> Array:
        return 2 * self.precision * self.recall / (self.precision + self.recall)


def bcubed(alignment: Alignment) -> dict[str, Pair]:
    """The assignments' score under "", and each baseline's under its prefix."""
    cluster_set, cluster_sets = distinct(alignment.found.sets)
    entity_set, entity_sets = distinct(alignment.gold.sets)
    set_size = np.bincount(entity_set)
    set_name = alignment.gold.name[entity_sets.values[entity_sets.offsets[:-1]]]
    mentions = alignment.by_name(alignment.name)

    def mean(sets: Array, count: Array, values: Array) -> Array:
        return alignment.by_name(set_name[sets], count * values) / mentions

    kinds, count = np.unique(cluster_set.astype(np.int64) << 32 | entity_set, return_counts=True)
    clusters, entities = kinds >> 32, kinds & 0xFFFFFFFF
    forward, backward = _credit(take(cluster_sets, clusters), take(entity_sets, entities), count)
    together, _ = _credit(_one_group(cluster_sets), cluster_sets, np.bincount(cluster_set))
    related, recalled = _credit(_one_group(entity_sets), entity_sets, set_size)

    # The baselines follow from the gold alone. Combined differs from all-in-one only in that a
    # mention shares two clusters with itself.
    every, senses = np.arange(len(set_size)), np.diff(entity_sets.offsets)
    own, total = np.minimum(senses, 2), mentions[set_name]
    return {
        "": Pair(
            mean(entities, count, forward / together[clusters]),
            mean(entities, count, backward / related[entities]),
        ),
        "all_in_one_": Pair(
            mean(every, set_size, related / total), mean(every, set_size, recalled / related)
        ),
        "one_in_one_": Pair(np.ones(len(mentions)), mean(every, set_size, 1 / senses / related)),
        "combined_": Pair(
            mean(every, set_size, (related - 1 + own / 2) / total),
            mean(every, set_size, (recalled + (own - 1) / senses) / related),
        ),
    }


def _one_group(like: Ragged) -> Ragged:
    rows = len(like.offsets) - 1
    return Ragged(np.arange(rows + 1), np.zeros(rows, np.int32))


def _credit(first: Ragged, second: Ragged, count: Array) -> tuple[Array, Array]:
    """For each kind, sums over the mentions that share a value with it on both sides.

    With a values shared in `first` and b in `second`, they are of min(a, b) / a and min(a, b) / b.
    """
    pairs = product(first, second)
    order = np.argsort(pairs.values)
    bounds = group_offsets(pairs.values[order])
    cell = np.empty(len(order), np.int64)
    cell[order] = np.repeat(np.arange(len(bounds) - 1), np.diff(bounds))
    arrays = (*first, pairs.offsets, cell, bounds, pairs.rows()[order], count)
    return _sum_overlaps(*map(frozen, arrays))


@kernel
def _sum_overlaps(
    offsets: Array,
    values: Array,
    cell_offsets: Array,
    cell: Array,
    member_offsets: Array,
    member: Array,
    count: Array,
) -> tuple[Array, Array]:
    """Two kinds that share a and b values meet in a * b cells, which gives b from a."""
    forward, backward = np.zeros(len(count)), np.zeros(len(count))
    meetings = np.zeros(len(count), np.int32)
    met = np.empty(len(count), np.int32)
    for kind in range(len(count)):
        others = 0
        for i in range(cell_offsets[kind], cell_offsets[kind + 1]):
            for j in range(member_offsets[cell[i]], member_offsets[cell[i] + 1]):
                if meetings[member[j]] == 0:
                    met[others] = member[j]
                    others += 1
                meetings[member[j]] += 1
        for k in range(others):
            other = met[k]
            a, i, j = 0, offsets[kind], offsets[other]
            while i < offsets[kind + 1] and j < offsets[other + 1]:
                mine, theirs = values[i], values[j]
                a += mine == theirs
                i += mine <= theirs
                j += mine >= theirs
            b = meetings[other] // a
            forward[kind] += count[other] * min(a, b) / a
            backward[kind] += count[other] * min(a, b) / b
            meetings[other] = 0
    return forward, backward
