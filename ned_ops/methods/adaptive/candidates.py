"""The pairs of clusters that are worth asking the model about."""

from typing import NamedTuple

import numpy as np

from ned_ops.arrays import Array, kernel
from ned_ops.methods.adaptive.clusters import Clusters, barred
from ned_ops.methods.adaptive.views import AGREEMENT, LANES, MEANING

F = np.float32
RIVALS = 3  # each cluster proposes this many others


class Candidates(NamedTuple):
    # For each cluster:
    scales: Array  # in each lane, one over the length of its centroid
    rivals: Array  # the closest others, or -1
    affinity: Array  # to each of those
    # For each pair that is proposed:
    pairs: Array  # the smaller cluster and the larger
    odds: Array  # the log-odds that they are one entity

    @classmethod
    def room_for(cls, n: int) -> Candidates:
        return cls(
            np.empty((n, LANES), F),
            np.empty((n, RIVALS), np.int64),
            np.empty((n, RIVALS), F),
            np.empty((n * RIVALS, 2), np.int64),
            np.empty(n * RIVALS, F),
        )


@kernel
def affinity_of(sums: Array, scales: Array, cell: int, one: int, other: int) -> np.float32:
    """A cheap measure to shortlist by, from the cosines of two centroids."""
    agreement = sums[cell, AGREEMENT] * scales[one, AGREEMENT] * scales[other, AGREEMENT]
    meaning = sums[cell, MEANING] * scales[one, MEANING] * scales[other, MEANING]
    return F(5) * agreement + F(1.2) * meaning


@kernel
def propose(clusters: Clusters, count: int, candidates: Candidates) -> int:
    """List each cluster with its closest rivals, the smaller first, and count those pairs."""
    sums, alive, size, objections = (
        clusters.sums,
        clusters.alive,
        clusters.size,
        clusters.objections,
    )
    scales, rivals, affinity, pairs, _ = candidates
    for at in range(count):
        one = alive[at]
        start = one * (one + 1) >> 1
        for lane in range(LANES):
            scales[one, lane] = F(1) / np.sqrt(abs(sums[start + one, lane]) + F(0.01))
        for rank in range(RIVALS):
            rivals[one, rank], affinity[one, rank] = -1, -np.inf
        for earlier in range(at):
            other = alive[earlier]
            if objections[start + other] and barred(
                objections, clusters.contested, size, one, other
            ):
                continue
            close = affinity_of(sums, scales, start + other, one, other)
            for side, rival in ((one, other), (other, one)):
                rank = RIVALS - 1
                if close > affinity[side, rank]:
                    while rank and close > affinity[side, rank - 1]:
                        rivals[side, rank] = rivals[side, rank - 1]
                        affinity[side, rank] = affinity[side, rank - 1]
                        rank -= 1
                    rivals[side, rank], affinity[side, rank] = rival, close
    found = 0
    for at in range(count):
        one = alive[at]
        for rank in range(RIVALS):
            other = rivals[one, rank]
            fresh = other >= 0
            if 0 <= other < one:
                for theirs in range(RIVALS):
                    fresh &= rivals[other, theirs] != one
            if fresh:
                larger = size[one] > size[other] or (size[one] == size[other] and one < other)
                pairs[found, 0], pairs[found, 1] = (other, one) if larger else (one, other)
                found += 1
    return found
