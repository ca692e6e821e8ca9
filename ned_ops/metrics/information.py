"""Mutual information between entities and the contexts that they occur in, in nats."""

import numpy as np

from ned_ops.arrays import Array, Ragged, group_offsets
from ned_ops.metrics.sets import take

_PAIRS_AT_ONCE = 4_000_000


def mutual_information(
    entity: Array, row: Array, contexts: Ragged, own: Array | None = None
) -> float:
    """Each `entity[i]` occurs once with every value of `contexts[row[i]]`, other than `own[i]`.

    Entities and values are small integers. Pairs are counted a few entities at a time.
    """
    order = np.argsort(entity, kind="stable")
    starts = group_offsets(entity[order])
    work = np.concatenate(([0], np.diff(contexts.offsets)[row[order]].cumsum()))[starts]
    cuts = np.unique(np.append(starts[group_offsets(work // _PAIRS_AT_ONCE)[:-1]], len(order)))
    by_value = np.zeros(contexts.values.max(initial=0) + 1)
    joint = by_entity = 0.0
    for some in np.split(order, cuts[1:-1]):
        found = take(contexts, row[some])
        owner = some[found.rows()]
        pairs = entity[owner].astype(np.int64) << 32 | found.values
        pairs = np.sort(pairs if own is None else pairs[found.values != own[owner]])
        joint += _sum_n_log_n(np.diff(group_offsets(pairs)))
        by_entity += _sum_n_log_n(np.diff(group_offsets(pairs >> 32)))
        by_value += np.bincount(pairs & 0xFFFFFFFF, minlength=len(by_value))
    total = by_value.sum()
    if not total:
        return 0.0
    return max(float(np.log(total) + (joint - by_entity - _sum_n_log_n(by_value)) / total), 0.0)


def _sum_n_log_n(counts: Array) -> float:
    counts = counts[counts > 1]
    return float(counts @ np.log(counts))
