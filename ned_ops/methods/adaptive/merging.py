"""Merges a group's clusters in rounds, for as long as some pair is likely to be one entity."""

from typing import NamedTuple

import numpy as np

from ned_ops.arrays import Array, Ragged, kernel
from ned_ops.methods.adaptive.candidates import RIVALS, Candidates, propose
from ned_ops.methods.adaptive.clusters import (
    CERTAIN,
    Clusters,
    barred,
    begin,
    join,
    survivors,
)
from ned_ops.methods.adaptive.conflicts import first_rows, keep_apart
from ned_ops.methods.adaptive.doubts import DOUBTS, note_doubts
from ned_ops.methods.adaptive.inputs import (
    CLOSENESS,
    GROUP_INPUTS,
    INPUTS,
    describe_group,
    describe_pairs,
)
from ned_ops.methods.adaptive.judging import judge, trust_in
from ned_ops.methods.adaptive.model import Model
from ned_ops.methods.adaptive.similarity import Index, Space
from ned_ops.methods.adaptive.views import AGREEMENT

F = np.float32

# A round takes the merges within BAND of its best, and any above SURE. Both are log-odds.
BAND, SURE = 1.5, 2.5
HUB = 4  # a cluster may absorb several others in one round if it is this many times their size


class Room(NamedTuple):
    """Working memory, made once for the largest group of a batch."""

    inverted: Index
    clusters: Clusters
    candidates: Candidates
    group: Array  # one row of GROUP_INPUTS
    inputs: Array  # a row of INPUTS for each candidate
    scratch: Array  # three integers for each cluster

    @classmethod
    def for_groups(cls, space: Space, rows: Array, offsets: Array) -> Room:
        n = int(np.diff(offsets).max(initial=1))
        return cls(
            Index.for_groups(space, rows, offsets),
            Clusters.room_for(n),
            Candidates.room_for(n),
            np.zeros((1, GROUP_INPUTS), F),
            np.empty((n * RIVALS, INPUTS), F),
            np.empty((3, n), np.int64),
        )


class Merged(NamedTuple):
    """For each of the given rows. A label is the index of the first row that has it."""

    facet: Array
    cluster: Array
    doubts: Array
    contested: Array  # whether names in its cluster may conflict
    overlap: Array  # the mean agreement in its group, as a share of the closeness


def merge_groups(
    space: Space,
    rows: Array,
    offsets: Array,
    model: Model,
    stop: float = 0.0,
    label: Array | None = None,
    caution: Array | float = 0.0,
) -> Merged:
    """Merge each group `rows[offsets[i]:offsets[i + 1]]` down to the log-odds `stop`.

    Merging starts from the clusters of `label`, by default one for each row. A group's labels are
    taken `caution` short of the stop, but its doubts at the stop itself.
    """
    binding = label is not None  # given clusters stay whole, so no conflict may enter one
    label = np.arange(len(rows)) if label is None else label
    rows, offsets, label = (np.array(given, np.int64) for given in (rows, offsets, label))
    (facet, cluster), doubts = np.empty((2, len(rows)), np.int64), np.empty((len(rows), DOUBTS), F)
    out = Merged(facet, cluster, doubts, np.empty(len(rows), bool), np.empty(len(rows), F))
    stops = np.full((len(offsets) - 1, 2), float(stop))
    stops[:, 0] += caution
    room = Room.for_groups(space, rows, offsets)
    _merge_groups(space, rows, offsets, label, model, stops, binding, room, out)
    if not binding and len(some := np.flatnonzero(out.contested)):
        members, mass = Ragged(np.arange(len(some) + 1), rows[some]), np.ones(len(some), np.int64)
        wider = keep_apart(space, members, mass, out.cluster[some])
        for labels in (out.cluster, out.facet):
            labels[some] = some[first_rows(wider * len(rows) + labels[some])]
    return out


@kernel
def _merge_groups(
    space: Space,
    rows: Array,
    offsets: Array,
    label: Array,
    model: Model,
    stops: Array,
    binding: bool,
    room: Room,
    out: Merged,
) -> None:
    inverted, clusters, candidates, group, inputs, scratch = room
    for at in range(len(offsets) - 1):
        first, n = offsets[at], offsets[at + 1] - offsets[at]
        begin(space, rows[first : first + n], inverted, binding, clusters)
        describe_group(clusters, n, group)
        trust = trust_in(model, group, candidates.odds)
        for one in range(n):
            if label[first + one] != first + one:
                join(clusters, n, n, one, label[first + one] - first, CERTAIN)
        count, found = survivors(clusters.alive, clusters.size, n), n
        for phase in range(1 + (stops[at, 0] != stops[at, 1])):
            before, stop = n + 1, stops[at, phase]
            while 1 < count < before:
                found = propose(clusters, count, candidates)
                describe_pairs(clusters, n, count, candidates, found, group, inputs)
                judge(model, trust, group, inputs, found, stop > stops[at, 1], candidates.odds)
                before = count
                count = merge_round(clusters, n, count, candidates, found, stop, scratch)
            if phase == 0:
                _first_rows(clusters.label, first, n, scratch[0], out.cluster)
                _first_rows(clusters.facet, first, n, scratch[0], out.facet)
        overlap = clusters.typical[AGREEMENT] / np.exp(group[0, CLOSENESS])
        for one in range(n):
            out.contested[first + one] = clusters.contested[clusters.label[one]] > 1
            out.overlap[first + one] = overlap
        refused, doubts = found if count > 1 else 0, out.doubts[first : first + n]
        note_doubts(clusters, n, count, candidates, refused, trust, doubts)


@kernel
def _first_rows(label: Array, first: int, n: int, scratch: Array, out: Array) -> None:
    """Write a group's labels as the batch's first row that has each."""
    for one in range(n - 1, -1, -1):
        scratch[label[one]] = first + one
    for one in range(n):
        out[first + one] = scratch[label[one]]


@kernel
def merge_round(
    clusters: Clusters,
    n: int,
    count: int,
    candidates: Candidates,
    found: int,
    stop: float,
    scratch: Array,
) -> int:
    """Let clusters join their likeliest partner, the surest first. Returns how many are left."""
    odds, pairs, size = candidates.odds, candidates.pairs, clusters.size
    best, order, had = scratch[0], scratch[1], scratch[2]  # `had`: its size before it first merged
    for at in range(count):
        best[clusters.alive[at]], had[clusters.alive[at]] = -1, 0
    top = -np.inf
    for row in range(found):
        top = max(top, odds[row])
        for side in range(2):
            one = pairs[row, side]
            if best[one] < 0 or odds[row] > odds[best[one]]:
                best[one] = row
    floor, chosen = max(stop, min(top - BAND, SURE)), 0
    for row in range(found):
        if odds[row] > floor and best[pairs[row, 0]] == row:
            at = chosen
            while at and odds[order[at - 1]] < odds[row]:
                order[at], at = order[at - 1], at - 1
            order[at], chosen = row, chosen + 1
    for at in range(chosen):
        small, large = pairs[order[at], 0], pairs[order[at], 1]
        if had[small] or not size[large] or 0 < had[large] < HUB * size[small]:
            continue
        if not barred(clusters.objections, clusters.contested, size, small, large):
            had[large] = had[large] or size[large]
            join(clusters, n, count, small, large, odds[order[at]])
    return survivors(clusters.alive, size, count)
