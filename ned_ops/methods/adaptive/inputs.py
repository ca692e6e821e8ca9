"""What the model is told about a pair of clusters, and about their group.

Sparse similarities differ a hundredfold between corpora, so they are given as logarithms, relative
to the group's *closeness*: the mean wording of each mention with its closest other.
"""

import numpy as np

from ned_ops.arrays import Array, kernel
from ned_ops.methods.adaptive.candidates import Candidates, affinity_of
from ned_ops.methods.adaptive.clusters import TRAIT_COUNT, Clusters
from ned_ops.methods.adaptive.similarity import pair
from ned_ops.methods.adaptive.traits import TRAITS, fame
from ned_ops.methods.adaptive.views import (
    CLOSEST_MEANING,
    CLOSEST_WORDING,
    LANES,
    SPARSE,
    SUMS,
    VIEWS,
)

F = np.float32

# Where each run of inputs starts.
AVERAGES = 0  # for each lane, the mean or maximum of the pairs across
COSINES = AVERAGES + LANES  # for each summed lane, the cosine of the centroids
SURROUNDINGS = COSINES + SUMS  # for each combined lane: within each, each with the rest, typical
NEIGHBOURS = SURROUNDINGS + 5 * (SUMS - VIEWS)  # how close each side's mentions come to any other
SIZES = NEIGHBOURS + 2 * (LANES - SUMS)  # of each side, and the number of clusters
MARGINS = SIZES + 3  # over each side's best other rival
SHARES = MARGINS + 2  # from here on, inputs are given as they are
RIVALRY = SHARES + 5
SIDES = RIVALRY + 6  # each side's mean of _SIDE_TRAITS, and how far their types differ
GROUP = SIDES + 11  # the group's mean traits, and then:
CLOSENESS, GROUP_SIZE, GROUP_MEANING, FAME = range(TRAIT_COUNT, TRAIT_COUNT + 4)
GROUP_INPUTS = FAME + 1  # a multiple of four, as a network needs
INPUTS = GROUP + GROUP_INPUTS

_SIDE_TRAITS = tuple(map(TRAITS.index, ("length", "salience", "in title", "fit", "person")))
_TYPE_TRAITS = tuple(map(TRAITS.index, ("person", "organisation", "place")))

# For each lane: what is added before the logarithm, or 0 if it takes none; and the power of the
# group's closeness that it is divided by.
_LANE_FLOORS = np.array([0.002] * SPARSE + [0, 0, 0.0005, 0.02, 0, 0.003, 0], F)
_LANE_POWERS = np.array([1] * SPARSE + [0, 0, 1, 0.5, 0, 1, 0], F)
_LANE_OF = np.r_[:LANES, :SUMS, np.arange(VIEWS, SUMS).repeat(5), np.arange(SUMS, LANES).repeat(2)]
FLOORS = np.append(_LANE_FLOORS[_LANE_OF], np.full(SHARES - SIZES, 1e-6, F))
POWERS = np.append(_LANE_POWERS[_LANE_OF], np.zeros(SHARES - SIZES, F))
POWERS[COSINES:SURROUNDINGS] = 0

# A few mentions say little of a corpus, so closeness starts from this many of this value.
_PRIOR_MENTIONS, _PRIOR_CLOSENESS = 3, 0.133


@kernel
def rough_log(value: np.float32) -> np.float32:
    """Within 0.06 of the logarithm, read off the number's bits: quick, and alike everywhere."""
    return F(F(value).view(np.int32) - 0x3F800000) * F(np.log(2) / 2**23)


@kernel
def describe_group(clusters: Clusters, n: int, group: Array) -> None:
    for trait in range(TRAIT_COUNT):
        group[0, trait] = clusters.traits[-1, trait]
    closest = n * clusters.typical[CLOSEST_WORDING] + _PRIOR_MENTIONS * _PRIOR_CLOSENESS
    group[0, CLOSENESS] = rough_log(F(closest / (n + _PRIOR_MENTIONS) + 0.02))
    group[0, GROUP_SIZE] = rough_log(F(n))
    group[0, GROUP_MEANING] = 4 * clusters.typical[CLOSEST_MEANING]
    group[0, FAME] = fame(group[0])


@kernel
def describe_pairs(
    clusters: Clusters,
    n: int,
    count: int,
    candidates: Candidates,
    found: int,
    group: Array,
    x: Array,
) -> None:
    """Fill a row of `x` for each of the first `found` candidates."""
    sums, outward, traits, size = clusters.sums, clusters.outward, clusters.traits, clusters.size
    scales, rivals, affinity, pairs, _ = candidates
    for row in range(found):
        small, large = pairs[row, 0], pairs[row, 1]
        a, b, across = F(size[small]), F(size[large]), pair(small, large)
        for lane in range(LANES):
            x[row, AVERAGES + lane] = sums[across, lane] / (a * b if lane < SUMS else F(1))
        for lane in range(SUMS):
            x[row, COSINES + lane] = sums[across, lane] * scales[small, lane] * scales[large, lane]
        close = max(affinity_of(sums, scales, across, small, large), F(0))

        for side in range(2):
            one, other = pairs[row, side], pairs[row, 1 - side]
            m, inside = F(size[one]), pair(one, one)
            for lane in range(VIEWS, SUMS):  # one typical pair stands in where there are no others
                at, typical = SURROUNDINGS + 5 * (lane - VIEWS), clusters.typical[lane]
                within = sums[inside, lane] - clusters.selves[one, lane]
                x[row, at + side] = (within + typical) / (m * m - m + F(1))
                beyond = outward[one, lane] - sums[across, lane]
                x[row, at + 2 + side] = (beyond / m + typical) / (F(n + 1) - a - b)
                x[row, at + 4] = typical
            for lane in range(SUMS, LANES):
                x[row, NEIGHBOURS + 2 * (lane - SUMS) + side] = outward[one, lane] / m
            rank = int(rivals[one, 0] == other)
            x[row, SIZES + side], x[row, SHARES + side], x[row, SHARES + 2 + side] = (
                m,
                m / F(n),
                F(1) / m,
            )
            x[row, MARGINS + side] = (close + F(0.1)) / (max(affinity[one, rank], F(0)) + F(0.1))
            x[row, RIVALRY + side] = size[rivals[one, rank]] / n if rivals[one, rank] >= 0 else 0
            x[row, RIVALRY + 2 + side] = rank
            for at in range(len(_SIDE_TRAITS)):
                x[row, SIDES + 2 * at + side] = traits[one, _SIDE_TRAITS[at]] / m

        x[row, SIZES + 2], x[row, SHARES + 4] = count, count / n
        x[row, RIVALRY + 4], x[row, RIVALRY + 5] = close, clusters.objections[across] > 0
        x[row, GROUP - 1] = 0
        for trait in _TYPE_TRAITS:
            x[row, GROUP - 1] += abs(traits[small, trait] / a - traits[large, trait] / b)
        for at in range(GROUP_INPUTS):
            x[row, GROUP + at] = group[0, at]
        closeness = group[0, CLOSENESS]
        for at in range(SHARES):
            level = rough_log(max(x[row, at], F(0)) + FLOORS[at]) - POWERS[at] * closeness
            x[row, at] = level if FLOORS[at] else F(4) * x[row, at]
