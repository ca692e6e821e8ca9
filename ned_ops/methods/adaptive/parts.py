"""Clusters a part: at once if it is small, else in pieces that are then joined, or as a crowd."""

import numpy as np

from ned_ops.arrays import Array
from ned_ops.methods.adaptive.census import Census, take_census
from ned_ops.methods.adaptive.crowds import settle_mentions
from ned_ops.methods.adaptive.joining import GROUP, POLLS, Joiner, caution_for, join_clusters
from ned_ops.methods.adaptive.merging import Merged, merge_groups
from ned_ops.methods.adaptive.model import Model
from ned_ops.methods.adaptive.network import probabilities
from ned_ops.methods.adaptive.similarity import Space
from ned_ops.methods.interface import Clusters

FEWEST_IN_CROWD = 2 * GROUP


def cluster_parts(
    space: Space, offsets: Array, whole: Array, model: Model, stop: float
) -> Clusters:
    sizes, rows = np.diff(offsets), np.arange(offsets[-1])
    pieces = -(-sizes // GROUP)
    part = np.repeat(np.arange(len(sizes)), pieces)
    piece = np.arange(len(part)) - (np.cumsum(pieces) - pieces)[part]
    bounds = np.append(offsets[part] + sizes[part] * piece // pieces[part], len(rows))
    # A merge cannot be undone, so close calls wait until the whole block is seen. The fewer
    # mentions a piece has, the more readily the model would take them for one entity.
    caution = (1 + 50 * pieces / sizes).clip(max=3) + caution_for(sizes)
    caution[whole & (pieces == 1)] = 0
    facet, cluster, confidence = rows.copy(), rows.copy(), np.empty(len(rows), np.float32)

    def merge(chosen: Array) -> tuple[Array, Merged]:
        some, groups = rows[chosen.repeat(np.diff(bounds))], np.diff(bounds)[chosen].cumsum()
        merged = merge_groups(
            space, some, np.append(0, groups), model, stop, caution=caution[part[chosen]]
        )
        facet[some], cluster[some] = some[merged.facet], some[merged.cluster]
        confidence[some] = probabilities(model.confidence, merged.doubts)
        return some, merged

    # The first few pieces tell whether the rest are worth merging.
    polled, merged = merge(piece < POLLS)
    crowded = np.zeros(len(sizes), bool)
    for index in np.flatnonzero(sizes > FEWEST_IN_CROWD):
        sample = slice(*np.searchsorted(polled, offsets[index : index + 2]))
        census = take_census(space, polled[sample], merged.doubts[sample], merged.overlap[sample])
        if census != Census.FEW:
            own, crowded[index] = rows[offsets[index] : offsets[index + 1]], True
            found = settle_mentions(space, own, stop)
            facet[own] = cluster[own] = own[found.label]
            confidence[own] = found.confidence
    merge((piece >= POLLS) & ~crowded[part])

    to_join = np.where(crowded, whole, pieces > 1)
    size = np.bincount(cluster)[cluster] * to_join.repeat(sizes)
    joiner = Joiner(space, model, stop)
    joined = join_clusters(joiner, offsets, cluster, size, np.where(whole, 0, caution))
    confidence = np.where(np.isnan(joined.confidence), confidence, joined.confidence)
    return Clusters(facet, joined.label, confidence, np.zeros(len(rows), bool))
