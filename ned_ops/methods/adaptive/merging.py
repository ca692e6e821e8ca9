"""Merges a group's clusters in rounds, for as long as the model expects one entity."""

from typing import NamedTuple

import numpy as np

from ned_ops.arrays import Array, kernel
from ned_ops.methods.adaptive.network import Network, log_odds
from ned_ops.methods.adaptive.similarity import Index, Space, cosines, pair
from ned_ops.methods.adaptive.views import CLOSEST, CLOSEST_WORDING, LANES, SPARSE, VIEWS
from ned_ops.names.parts import conflict

F = np.float32
RIVALS = 3
DOUBTS = 12
VETO = 7
INPUTS = 7 * LANES + 24
AFFINITY = np.array([2, 1.5, 0.3, 0.5, 0.3, 0.2, 2, 1, 1, 0.3, 0.3, 0.6, 0.8, 0.1, 0, 0], F)
SURE, BAND = 3.0, 1.0


class State(NamedTuple):
    sums: Array
    label: Array
    size: Array
    alive: Array
    totals: Array
    typical: Array
    traits: Array
    scale: Array
    rivals: Array
    affinity: Array
    candidates: Array
    inputs: Array
    odds: Array
    best: Array
    order: Array
    moved: Array
    likeness: Array
    vetoed: Array

    @classmethod
    def for_groups(cls, offsets: Array) -> "State":
        n = int(np.diff(offsets).max(initial=1))
        I = np.int64
        return cls(
            np.empty((n * (n + 1) // 2, LANES), F),
            np.empty(n, I),
            np.empty(n, I),
            np.empty(n, I),
            np.empty((n, LANES), F),
            np.empty(LANES, F),
            np.empty((n, 4), F),
            np.empty((n, LANES), F),
            np.empty((n, RIVALS), I),
            np.empty((n, RIVALS), F),
            np.empty((n * RIVALS, 2), I),
            np.zeros((n * RIVALS, INPUTS), F),
            np.empty(n * RIVALS, F),
            np.empty(n, I),
            np.empty(n, I),
            np.empty(n, I),
            np.empty(n * (n + 1) // 2, F),
            np.empty(n * (n + 1) // 2, np.bool_),
        )


@kernel
def begin(space: Space, rows: Array, index: Index, state: State) -> None:
    sums, totals, typical, n = state.sums, state.totals, state.typical, len(rows)
    cosines(space, rows, index, sums)
    for one in range(n):
        state.label[one], state.size[one], state.alive[one] = one, 1, one
        for t in range(4):
            state.traits[one, t] = space.traits[rows[one], t]
        start = pair(one, 0)
        for lane in range(LANES):
            totals[one, lane] = 0
        for other in range(one):
            cell, total = start + other, F(0)
            state.vetoed[cell] = False
            if space.form[rows[one]] != space.form[rows[other]]:
                state.vetoed[cell] = conflict(space.parts, rows[one], rows[other]) != 0
            for view in range(SPARSE):
                total += AFFINITY[view] * sums[cell, view]
            wording = total
            for view in range(SPARSE, VIEWS):
                total += AFFINITY[view] * sums[cell, view]
            for lane in range(LANES):
                totals[one, lane] += sums[cell, lane]
                totals[other, lane] += sums[cell, lane]
            wording, total = wording / F(4), max(total, F(0)) / F(4)
            sums[cell, CLOSEST_WORDING], sums[cell, CLOSEST], state.likeness[cell] = (
                wording,
                total,
                total,
            )
            for side in (one, other):
                totals[side, CLOSEST_WORDING] = max(totals[side, CLOSEST_WORDING], wording)
                totals[side, CLOSEST] = max(totals[side, CLOSEST], total)
    for lane in range(LANES):
        total = F(0)
        for one in range(n):
            total += totals[one, lane]
        typical[lane] = total / (n * max(n - 1, 1) if lane < VIEWS else n)


@kernel
def join(state: State, n: int, count: int, small: int, large: int) -> None:
    sums = state.sums
    across, inside, other_inside = pair(small, large), pair(large, large), pair(small, small)
    for view in range(VIEWS):
        sums[inside, view] += sums[other_inside, view] + 2 * sums[across, view]
        state.totals[large, view] += state.totals[small, view] - 2 * sums[across, view]
    for lane in range(VIEWS, LANES):
        state.totals[large, lane] += state.totals[small, lane]
        sums[inside, lane] += sums[other_inside, lane] + sums[across, lane]
    for t in range(4):
        state.traits[large, t] += state.traits[small, t]
    state.size[large] += state.size[small]
    state.size[small] = 0
    for at in range(count):
        other = state.alive[at]
        if other != large and state.size[other]:
            kept, gone = pair(large, other), pair(small, other)
            state.vetoed[kept] |= state.vetoed[gone]
            for view in range(VIEWS):
                sums[kept, view] += sums[gone, view]
            for lane in range(VIEWS, LANES):
                sums[kept, lane] = max(sums[kept, lane], sums[gone, lane])
    for one in range(n):
        if state.label[one] == small:
            state.label[one] = large


@kernel
def survivors(state: State, count: int) -> int:
    left = 0
    for at in range(count):
        state.alive[left] = state.alive[at]
        left += state.size[state.alive[at]] > 0
    return left


@kernel
def propose(state: State, count: int) -> int:
    sums, scale, rivals, affinity, alive, size = (
        state.sums,
        state.scale,
        state.rivals,
        state.affinity,
        state.alive,
        state.size,
    )
    for at in range(count):
        one = alive[at]
        start = pair(one, 0)
        for lane in range(LANES):
            scale[one, lane] = F(1) / np.sqrt(sums[start + one, lane] + F(0.01))
        for k in range(RIVALS):
            rivals[one, k], affinity[one, k] = -1, -9
        for before in range(at):
            other, total = alive[before], F(0)
            if state.vetoed[start + other]:
                continue
            for view in range(VIEWS):
                total += (
                    AFFINITY[view]
                    * scale[one, view]
                    * scale[other, view]
                    * sums[start + other, view]
                )
            for side, rival in ((one, other), (other, one)):
                k = RIVALS - 1
                if total > affinity[side, k]:
                    while k and total > affinity[side, k - 1]:
                        rivals[side, k], affinity[side, k] = (
                            rivals[side, k - 1],
                            affinity[side, k - 1],
                        )
                        k -= 1
                    rivals[side, k], affinity[side, k] = rival, total
    found = 0
    for at in range(count):
        one = alive[at]
        for k in range(RIVALS):
            other = rivals[one, k]
            fresh = other >= 0
            if 0 <= other < one:
                for j in range(RIVALS):
                    fresh &= rivals[other, j] != one
            if fresh:
                swap = size[one] > size[other] or (size[one] == size[other] and one < other)
                state.candidates[found, 0] = other if swap else one
                state.candidates[found, 1] = one if swap else other
                found += 1
    return found


@kernel
def root(x: float) -> float:
    return np.copysign(np.sqrt(abs(x)), x)


@kernel
def describe(state: State, n: int, count: int, found: int) -> None:
    sums, scale, x, typical, totals = (
        state.sums,
        state.scale,
        state.inputs,
        state.typical,
        state.totals,
    )
    for row in range(found):
        small, large = state.candidates[row, 0], state.candidates[row, 1]
        a, b = F(state.size[small]), F(state.size[large])
        across, aa, bb = pair(small, large), pair(small, small), pair(large, large)
        rest = F(n) - a - b
        total = F(0)
        for lane in range(VIEWS):
            s = sums[across, lane]
            cosine = s * scale[small, lane] * scale[large, lane]
            total += AFFINITY[lane] * cosine
            x[row, lane] = root(cosine)
            x[row, LANES + lane] = root(s / (a * b))
            x[row, 2 * LANES + lane] = root(sums[aa, lane] / (a * a))
            x[row, 3 * LANES + lane] = root(sums[bb, lane] / (b * b))
            x[row, 4 * LANES + lane] = root(typical[lane])
            x[row, 5 * LANES + lane] = root(
                (totals[small, lane] - s + typical[lane] * a) / (a * (rest + F(1)))
            )
            x[row, 6 * LANES + lane] = root(
                (totals[large, lane] - s + typical[lane] * b) / (b * (rest + F(1)))
            )
        for lane in range(VIEWS, LANES):
            x[row, lane] = root(sums[across, lane])
            x[row, LANES + lane] = sums[across, lane] / (totals[small, lane] / a + F(0.01))
            x[row, LANES + lane] = min(x[row, LANES + lane], F(2))
            x[row, 2 * LANES + lane] = root((sums[aa, lane] + typical[lane]) / a)
            x[row, 3 * LANES + lane] = root((sums[bb, lane] + typical[lane]) / b)
            x[row, 4 * LANES + lane] = root(typical[lane])
            x[row, 5 * LANES + lane] = root(totals[small, lane] / a)
            x[row, 6 * LANES + lane] = root(totals[large, lane] / b)
        at = 7 * LANES
        x[row, at], x[row, at + 1], x[row, at + 2], x[row, at + 3] = (
            np.log(a),
            np.log(b),
            np.log(F(n)),
            np.log(F(count)),
        )
        x[row, at + 4], x[row, at + 5], x[row, at + 6], x[row, at + 7] = a / n, b / n, 1 / a, 1 / b
        x[row, at + 8], x[row, at + 9] = count / n, total
        for side in range(2):
            one, other = state.candidates[row, side], state.candidates[row, 1 - side]
            k = int(state.rivals[one, 0] == other)
            rival = state.rivals[one, k]
            x[row, at + 10 + side] = total - max(state.affinity[one, k], F(0))
            x[row, at + 12 + side] = state.size[rival] / n if rival >= 0 else 0
            x[row, at + 14 + side] = 1 - k
            x[row, at + 16 + side] = state.traits[one, 3] / state.size[one]
            x[row, at + 18 + side] = state.traits[one, 2] / state.size[one]
        x[row, at + 20], x[row, at + 21] = state.traits[large, 0] / b, state.traits[large, 1] / b


@kernel
def merge_round(state: State, n: int, count: int, found: int, stop: float) -> int:
    odds, best, order, candidates, size, moved = (
        state.odds,
        state.best,
        state.order,
        state.candidates,
        state.size,
        state.moved,
    )
    for at in range(count):
        best[state.alive[at]], moved[state.alive[at]] = -1, 0
    top = F(-99)
    for row in range(found):
        top = max(top, odds[row])
        for side in range(2):
            one = candidates[row, side]
            if best[one] < 0 or odds[row] > odds[best[one]]:
                best[one] = row
    floor, chosen = max(stop, min(top - BAND, SURE)), 0
    for row in range(found):
        if odds[row] > floor and best[candidates[row, 0]] == row:
            at = chosen
            while at and odds[order[at - 1]] < odds[row]:
                order[at] = order[at - 1]
                at -= 1
            order[at] = row
            chosen += 1
    for at in range(chosen):
        small, large = candidates[order[at], 0], candidates[order[at], 1]
        if (
            size[large]
            and not state.vetoed[pair(small, large)]
            and not moved[small]
            and (not moved[large] or 4 * size[small] <= moved[large])
        ):
            moved[large], moved[small] = moved[large] or size[large], 1
            join(state, n, count, small, large)
    return survivors(state, count)


class Merged(NamedTuple):
    facet: Array
    cluster: Array
    confidence: Array


def merge_groups(
    space: Space,
    rows: Array,
    offsets: Array,
    label: Array,
    merging: Network,
    confidence: Network,
    stop: float,
) -> Merged:
    out = Merged(
        np.empty(len(rows), np.int64), np.empty(len(rows), np.int64), np.empty(len(rows), F)
    )
    rows, offsets, label = (np.array(given, np.int64) for given in (rows, offsets, label))
    _merge_groups(
        space,
        rows,
        offsets,
        label,
        merging,
        confidence,
        stop,
        Index.for_groups(space, rows, offsets),
        State.for_groups(offsets),
        out,
    )
    return out


@kernel
def _merge_groups(
    space: Space,
    rows: Array,
    offsets: Array,
    label: Array,
    network: Network,
    confidence: Network,
    stop: float,
    index: Index,
    state: State,
    out: Merged,
) -> None:
    for group in range(len(offsets) - 1):
        first, n = offsets[group], offsets[group + 1] - offsets[group]
        begin(space, rows[first : first + n], index, state)
        for one in range(n):
            if label[first + one] != first + one:
                join(state, n, n, one, label[first + one] - first)
        count, before = survivors(state, n), n + 1
        while 1 < count < before:
            found = propose(state, count)
            describe(state, n, count, found)
            log_odds(network, state.inputs, found, state.odds)
            before, count = count, merge_round(state, n, count, found, stop)
        for one in range(n - 1, -1, -1):
            state.order[state.label[one]] = one
        for one in range(n):
            out.cluster[first + one] = out.facet[first + one] = (
                first + state.order[state.label[one]]
            )
            out.confidence[first + one] = np.nan
