"""Joins the clusters of a block that was too large, or came too late, to be compared at once.

The model never sees more than about `GROUP` mentions together. Each cluster sends a sample, so a
block of any size looks like the ones that the model was trained on. Where even the samples are too
many, a name of few entities is joined a group at a time, and one of many is settled as a crowd.
"""

from typing import NamedTuple

import numpy as np

from ned_ops.arrays import Array, Ragged, group_offsets
from ned_ops.methods.adaptive.census import STANDING_OUT, Census, take_census
from ned_ops.methods.adaptive.conflicts import part_regions
from ned_ops.methods.adaptive.crowds import draws, regroup, settle_clusters, some_of
from ned_ops.methods.adaptive.merging import merge_groups
from ned_ops.methods.adaptive.model import Model
from ned_ops.methods.adaptive.network import probabilities
from ned_ops.methods.adaptive.settling import Settled
from ned_ops.methods.adaptive.similarity import Space
from ned_ops.methods.interface import Joined

GROUP = 256  # mentions compared at once; the work per mention grows with it
LARGEST_SAMPLE, SMALLEST_SAMPLE = 64, 6  # mentions that stand for a cluster which has that many
# Log-odds added to the stop. The larger a block, the more entities a cluster can be mistaken for,
# while the pieces of one entity only grow more alike.
CAUTION_PER_DOUBLING, MOST_CAUTION = 0.4, 2.0
GATHERING_CAUTION = 0.5  # in any block, while the cores of its few entities form
POLLS = 4  # groups drawn from a block, to tell whether it has many entities


def caution_for(mentions: Array) -> Array:
    doublings = np.log2(mentions.clip(min=2 * GROUP) / (2 * GROUP))
    return (CAUTION_PER_DOUBLING * doublings).clip(max=MOST_CAUTION)


def join_clusters(
    joiner: Joiner, offsets: Array, label: Array, size: Array, least_caution: Array | float = 0.0
) -> Joined:
    """`size` is that of each row's cluster, or 0 in a block that is to stay as it is."""
    label, confidence = Joined.unrated(label.astype(np.int64))
    block = np.repeat(np.arange(len(offsets) - 1), np.diff(offsets))
    mass = np.where(label == np.arange(len(label)), size, 0).astype(np.int64)
    clusters = np.bincount(block[mass > 0], minlength=len(offsets) - 1)
    caution = np.maximum(caution_for(np.bincount(block, mass, len(offsets) - 1)), least_caution)
    rows = np.flatnonzero(clusters[block] > 1)
    if not len(rows):
        return Joined(label, confidence)
    rows = rows[np.argsort(label[rows], kind="stable")]
    members = Ragged(group_offsets(label[rows]), rows)
    nodes = label[rows[members.offsets[:-1]]]
    blocks, mass = group_offsets(block[nodes]), mass[nodes]
    found = joiner.join(members, mass, blocks, caution[clusters > 1])
    parted = part_regions(joiner.space, members, mass, found.label)
    label[rows] = nodes[parted].repeat(np.diff(members.offsets))
    confidence[nodes[mass == 1]] = found.confidence[mass == 1]
    return Joined(label, confidence)


class Joiner(NamedTuple):
    """Its methods take clusters as their profiles' rows, `members`, and their sizes, `mass`."""

    space: Space
    model: Model
    stop: float
    final: bool = True  # or what is left apart will be compared again

    def join(self, members: Ragged, mass: Array, blocks: Array, caution: Array) -> Settled:
        members = members._replace(values=_samples_first(self.space, members))
        taken = _sample_sizes(members, mass, blocks)
        crowded = np.add.reduceat(taken, blocks[:-1]) > 2 * GROUP
        out = Settled(np.arange(len(mass)), np.empty(len(mass), np.float32))
        few = np.flatnonzero(~crowded.repeat(np.diff(blocks)))
        groups = np.append(0, np.diff(blocks)[~crowded].cumsum())
        found = self._ask(some_of(members, few, taken), groups, caution[~crowded])
        out.label[few], out.confidence[few] = few[found.label], found.confidence
        for block in np.flatnonzero(crowded):
            own = np.arange(blocks[block], blocks[block + 1])
            found = self._join_crowded(some_of(members, own), mass[own], caution[block])
            out.label[own], out.confidence[own] = own[found.label], found.confidence
        return out

    def _ask(self, samples: Ragged, groups: Array, caution: Array | float) -> Settled:
        """Let the model merge each group of clusters."""
        bounds, node = samples.offsets, samples.rows()
        given = samples.values, bounds[groups], self.model, self.stop, bounds[node], caution
        merged = merge_groups(self.space, *given)
        confidence = probabilities(self.model.confidence, merged.doubts[bounds[:-1]])
        return Settled(node[merged.cluster[bounds[:-1]]], confidence)

    def _join_crowded(self, members: Ragged, mass: Array, caution: float) -> Settled:
        census = self._poll(members, mass)
        if census != Census.FEW:
            found = settle_clusters(self.space, members, mass, self.stop, self.final)
            largest = np.bincount(found.label, mass).max()
            if census == Census.MANY or largest > STANDING_OUT * mass.sum():
                return found
        # Broad entities have no tight centroid, so only the model can gather them.
        taken = np.diff(members.offsets).clip(max=SMALLEST_SAMPLE)
        groups = group_offsets(np.cumsum(taken) * -(-taken.sum() // GROUP) // (taken.sum() + 1))
        samples = some_of(members, np.arange(len(mass)), _sample_sizes(members, mass, groups))
        first = self._ask(samples, groups, GATHERING_CAUTION)
        firsts, index, members, mass = regroup(self.space, first.label, members, mass)
        if 4 * len(mass) > 3 * len(index):
            found = settle_clusters(self.space, members, mass, self.stop, self.final)
        else:
            found = self.join(members, mass, np.array([0, len(mass)]), np.array([caution]))
        first.confidence[firsts[mass == 1]] = found.confidence[mass == 1]
        return Settled(firsts[found.label[index]], first.confidence)

    def _poll(self, members: Ragged, mass: Array) -> Census:
        polls = min(POLLS, len(members.values) // GROUP)
        rows = members.values[np.argsort(draws(members, mass))[: polls * GROUP]]
        rows = rows.reshape(-1, polls).T.ravel()
        merged = merge_groups(self.space, rows, np.arange(polls + 1) * GROUP, self.model)
        return take_census(self.space, rows, merged.doubts, merged.overlap)


def _samples_first(space: Space, members: Ragged) -> Array:
    """Each form of the name comes early in its cluster, so that no sample hides a conflict."""
    rows, label = members.values, members.rows()
    repeated = np.ones(len(rows), bool)
    repeated[np.unique((label << 32) | space.form[rows], return_index=True)[1]] = False
    return rows[np.argsort(2 * label + repeated, kind="stable")]


def _sample_sizes(members: Ragged, mass: Array, groups: Array) -> Array:
    """In proportion to the clusters' sizes, as far as the smallest sample allows."""
    largest, total = np.maximum.reduceat(mass, groups[:-1]), np.add.reduceat(mass, groups[:-1])
    share = np.minimum(LARGEST_SAMPLE / largest, GROUP / total).repeat(np.diff(groups))
    wanted = np.ceil(mass * share).clip(SMALLEST_SAMPLE).astype(np.int64)
    return np.minimum(wanted, np.diff(members.offsets))
