"""Merges labelled groups and keeps the pairs of clusters met on the way, as training examples."""

import numpy as np

from ned_ops.arrays import Array, kernel
from ned_ops.methods.adaptive.merging import INPUTS, State, begin, describe, merge_round, propose
from ned_ops.methods.adaptive.network import Network, log_odds
from ned_ops.methods.adaptive.similarity import Index, Space


@kernel
def trace(
    space: Space,
    rows: Array,
    offsets: Array,
    truth: Array,
    network: Network,
    oracle: float,
    budget: float,
    seed: int,
    index: Index,
    state: State,
):
    np.random.seed(seed)
    out = np.empty((int(budget * 3 * len(offsets)) + 1000, INPUTS + 3), np.float32)
    used = 0
    for group in range(len(offsets) - 1):
        first, n = offsets[group], offsets[group + 1] - offsets[group]
        begin(space, rows[first : first + n], index, state)
        gold = truth[first : first + n]
        labelled = (gold >= 0).sum()
        count, before = n, n + 1
        stop = np.random.uniform(-1.0, 0.3)
        while 1 < count < before:
            found = propose(state, count)
            describe(state, n, count, found)
            log_odds(network, state.inputs, found, state.odds)
            tally, known = np.zeros((n, gold.max() + 1), np.float32), np.zeros(n, np.float32)
            for one in range(n):
                if gold[one] >= 0:
                    tally[state.label[one], gold[one]] += 1
                    known[state.label[one]] += 1
            for row in range(found):
                small, large = state.candidates[row, 0], state.candidates[row, 1]
                a, b, same = known[small], known[large], 0.0
                if a and b:
                    for entity in range(tally.shape[1]):
                        same += tally[small, entity] * tally[large, entity] / (a * b)
                    weight = a * b / (a + b) / labelled
                    if not oracle:
                        weight *= max(0.15, min(1.0, 2 * np.exp(-0.5 * abs(state.odds[row]))))
                    chance = min(1.0, weight * budget / 6)
                    if np.random.random() < chance and used < len(out):
                        for at in range(INPUTS):
                            out[used, at] = state.inputs[row, at]
                        out[used, INPUTS], out[used, INPUTS + 1], out[used, INPUTS + 2] = (
                            same,
                            weight / chance * budget / 6,
                            group,
                        )
                        used += 1
                if oracle:
                    state.odds[row] = (
                        3 * (same - 0.5) + 2 * (state.inputs[row, 121] - 0.5) + np.random.normal()
                    )
            before, count = count, merge_round(state, n, count, found, stop)
    return out[:used]
