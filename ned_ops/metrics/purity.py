"""Purity and inverse purity, as the first WePS campaign scored them."""

import numpy as np

from ned_ops.arrays import Array
from ned_ops.metrics.alignment import Alignment, Labelling
from ned_ops.metrics.bcubed import Pair
from ned_ops.metrics.sets import Cells


def purity(alignment: Alignment, matrix: Cells) -> dict[str, Pair]:
    """The assignments' score under "", and each baseline's under its prefix."""
    gold = alignment.gold
    mentions = alignment.by_name(alignment.name)
    size = np.bincount(gold.sets.values)
    largest = _maxima(gold.name, size, len(mentions)) / mentions
    perfect = np.ones(len(mentions))

    def share(side: Labelling, group: Array) -> Array:
        best = _maxima(group, matrix.rows, len(side.name))
        return alignment.by_name(side.name, best) / alignment.by_name(side.name[side.sets.values])

    return {
        "": Pair(share(alignment.found, matrix.first), share(gold, matrix.second)),
        "all_in_one_": Pair(largest, perfect),
        "one_in_one_": Pair(
            perfect, alignment.by_name(gold.name) / alignment.by_name(gold.name, size)
        ),
        "combined_": Pair((largest + 1) / 2, perfect),
    }


def _maxima(group: Array, values: Array, groups: int) -> Array:
    best = np.zeros(groups, values.dtype)
    np.maximum.at(best, group, values)
    return best
