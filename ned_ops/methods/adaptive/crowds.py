"""Sorts out a crowd: more clusters of one name than the model can be shown at once.

A few hundred mentions of a crowd say little, as most entities have one page among them. So all are
compared by their centroids: first a part's mentions, and then the parts' sure clusters.
"""

import numpy as np

from ned_ops.arrays import Array, Ragged, group_offsets
from ned_ops.methods.adaptive.conflicts import keep_apart
from ned_ops.methods.adaptive.settling import Crowd, Settled
from ned_ops.methods.adaptive.similarity import Space

# Each is a number of turns, and what the bar is multiplied by.
PART, STRETCH, FINAL = (2, 3.0), (3, 1.3), (6, 1.0)
STRETCH_ROWS, PROFILE = 400_000, 64  # mentions in memory at once; those kept of a cluster


def settle_mentions(space: Space, rows: Array, stop: float) -> Settled:
    """The sure clusters of one part."""
    members = Ragged(np.arange(len(rows) + 1), rows)
    return Crowd(space, members, np.ones(len(rows), np.int64), stop).settle(*PART)


def settle_clusters(
    space: Space, members: Ragged, mass: Array, stop: float, final: bool
) -> Settled:
    """Join clusters, given as samples and sizes. Too many are first joined stretch by stretch."""
    if len(members.values) <= STRETCH_ROWS:
        return Crowd(space, members, mass, stop).settle(*(FINAL if final else STRETCH))
    stretches = -(-len(members.values) // STRETCH_ROWS)
    label, confidence = np.arange(len(mass)), np.empty(len(mass), np.float32)
    for some in np.array_split(np.arange(len(mass)), stretches):
        found = Crowd(space, some_of(members, some), mass[some], stop).settle(*STRETCH)
        label[some], confidence[some] = some[found.label], found.confidence

    firsts, label, joined, size = regroup(space, label, members, mass)
    # Where stretches hardly shrink, samples are cut short, and the smallest clusters go no further.
    room, lengths = max(len(members.values) // 2, STRETCH_ROWS), np.diff(joined.offsets)
    while lengths.sum() > room and lengths.max() > 4:
        lengths = lengths.clip(max=(lengths.max() + 1) // 2)
    largest = np.argsort(-size, kind="stable")
    kept = np.sort(largest[np.cumsum(lengths[largest]) <= room])
    found = settle_clusters(space, some_of(joined, kept, lengths), size[kept], stop, final)
    target = np.arange(len(size))
    target[kept] = kept[found.label]
    lone = size[kept] == 1
    confidence[firsts[kept[lone]]] = found.confidence[lone]
    return Settled(keep_apart(space, members, mass, firsts[target[label]]), confidence)


def regroup(
    space: Space, label: Array, members: Ragged, mass: Array
) -> tuple[Array, Array, Ragged, Array]:
    """Merged clusters as new members: their labels, each old one's index, their rows and sizes.

    A new one keeps PROFILE rows, drawn evenly from all that it stands for, and each of its forms.
    """
    firsts, index = np.unique(label, return_inverse=True)
    cluster, draw = index[members.rows()], draws(members, mass)
    draw[np.unique(cluster << 32 | space.form[members.values], return_index=True)[1]] = 0
    order = np.lexsort((draw, cluster))
    rows = Ragged(group_offsets(cluster[order]), members.values[order])
    kept = some_of(rows, np.arange(len(firsts)), np.diff(rows.offsets).clip(max=PROFILE))
    return firsts, index, kept, np.bincount(index, mass).astype(np.int64)


def draws(members: Ragged, mass: Array) -> Array:
    """A number for each row. The lowest are a fair sample of the mentions that they stand for."""
    weight = (mass / np.diff(members.offsets))[members.rows()]
    return np.random.default_rng(0).exponential(size=len(weight)) / weight


def some_of(rows: Ragged, chosen: Array, lengths: Array | None = None) -> Ragged:
    """The chosen rows, whole or cut to their `lengths`."""
    lengths = (np.diff(rows.offsets) if lengths is None else lengths)[chosen]
    offsets = np.concatenate(([0], np.cumsum(lengths)))
    at = np.repeat(rows.offsets[chosen] - offsets[:-1], lengths) + np.arange(offsets[-1])
    return Ragged(offsets, rows.values[at])
