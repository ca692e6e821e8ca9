"""One group's clusters while they are merged. A cluster is known by one of its mentions."""

from typing import NamedTuple

import numpy as np

from ned_ops.arrays import Array, kernel
from ned_ops.methods.adaptive.conflicts import TWO_REGIONS, is_final, reason
from ned_ops.methods.adaptive.quotations import discount_quotations
from ned_ops.methods.adaptive.similarity import Index, Space, cosines, pair
from ned_ops.methods.adaptive.traits import TRAITS
from ned_ops.methods.adaptive.views import (
    AGREEMENT,
    CLOSEST_MEANING,
    CLOSEST_WORDING,
    CONTEXT,
    LANES,
    MEANING,
    ROOT_WORDING,
    SPARSE,
    SUMS,
    TOPIC,
    WORDING_SHARES,
    agreement,
)

F = np.float32
TRAIT_COUNT = len(TRAITS)
SPEAKING = 3  # contested names speak for a cluster if one in this many of its mentions has one
REGION_VOICE = 2  # few pages give a place's region, so each that does counts as this many
BINDING = F(1e9)  # an objection that nothing outweighs
CERTAIN = F(6)  # log-odds that stand for no doubt
FACET_COSINE = 0.4  # clusters whose pages' topics are further apart are different facets


class Clusters(NamedTuple):
    """Room for the largest group of a batch. Merging only adds up what is here."""

    # For each `pair` of clusters, itself included:
    sums: Array  # the lanes of its pairs of mentions
    objections: Array  # the conflicts between their names
    # For each `pair` of mentions:
    likeness: Array  # of wording and meaning together
    # For each cluster:
    size: Array  # 0 once it has been absorbed
    alive: Array  # the clusters that are left, ascending
    outward: Array  # its lanes with all the other clusters, or its mentions' closest, summed
    selves: Array  # the lanes of its mentions with themselves
    traits: Array  # summed; the last row is the group's mean
    contested: Array  # how many of its mentions have a name that conflicts with some other
    # For each mention:
    label: Array
    facet: Array  # a cluster's main facet has the cluster's label
    surety: Array  # the product of the probabilities of the merges that took it into a cluster
    typical: Array  # for each lane, the mean of the group's pairs, or of its mentions' closest

    @classmethod
    def room_for(cls, n: int) -> Clusters:
        pairs = n * (n + 1) // 2
        return cls(
            sums=np.empty((pairs, LANES), F),
            **{name: np.empty(pairs, F) for name in ("objections", "likeness")},
            **{name: np.empty((n, LANES), F) for name in ("outward", "selves")},
            **{
                name: np.empty(n, np.int64)
                for name in ("size", "alive", "contested", "label", "facet")
            },
            surety=np.empty(n, F),
            traits=np.empty((n + 1, TRAIT_COUNT), F),
            typical=np.empty(LANES, F),
        )


@kernel
def begin(space: Space, rows: Array, index: Index, binding: bool, clusters: Clusters) -> None:
    """Make each of the rows a cluster. `binding`: no cluster can be split again afterwards."""
    sums, outward, traits, n = clusters.sums, clusters.outward, clusters.traits, len(rows)
    cosines(space, rows, index, sums)
    discount_quotations(sums, space.traits, rows, clusters.contested)  # which is reset below
    for one in range(n):
        clusters.label[one] = clusters.facet[one] = clusters.alive[one] = one
        clusters.size[one], clusters.contested[one], start = 1, 0, one * (one + 1) >> 1
        clusters.surety[one] = 1
        for trait in range(TRAIT_COUNT):
            traits[one, trait] = F(space.traits[rows[one], trait]) / F(255)
        for lane in range(LANES):
            outward[one, lane] = 0
        for other in range(one + 1):
            cell, wording = start + other, F(0)
            for view in range(SPARSE):
                wording += WORDING_SHARES[view] * sums[cell, view]
            meaning = (sums[cell, TOPIC] + sums[cell, CONTEXT]) / F(2)
            sums[cell, AGREEMENT] = agreement(wording, meaning)
            sums[cell, ROOT_WORDING], sums[cell, MEANING] = np.sqrt(wording), meaning
            clusters.likeness[cell] = np.sqrt(wording) + meaning / F(2)
            clusters.objections[cell] = 0
            if other == one:
                break
            for lane in range(sums.shape[1]):
                outward[one, lane] += sums[cell, lane]
                outward[other, lane] += sums[cell, lane]
            sums[cell, CLOSEST_WORDING], sums[cell, CLOSEST_MEANING] = wording, meaning
            for lane in range(SUMS, LANES):
                outward[one, lane] = max(outward[one, lane], sums[cell, lane])
                outward[other, lane] = max(outward[other, lane], sums[cell, lane])
            mine, theirs = rows[one], rows[other]
            same_form = space.form[mine] == space.form[theirs]
            why = 0 if same_form else reason(space.identity, mine, theirs)
            if why:
                final = binding and is_final(space.identity, mine, theirs)
                voice = REGION_VOICE if why == TWO_REGIONS else 1
                clusters.objections[cell] = BINDING if final else F(voice * voice)
                clusters.contested[one] = clusters.contested[other] = voice
        for lane in range(LANES):
            clusters.selves[one, lane] = sums[start + one, lane]
    for lane in range(LANES):
        total = F(0)
        for one in range(n):
            total += outward[one, lane]
        clusters.typical[lane] = total / F(n * max(n - 1, 1) if lane < SUMS else n)
    for trait in range(TRAIT_COUNT):
        total = F(0)
        for one in range(n):
            total += traits[one, trait]
        traits[-1, trait] = total / F(n)


@kernel
def barred(objections: Array, contested: Array, size: Array, one: int, other: int) -> bool:
    """Whether names keep two clusters apart. A few of its mentions do not speak for a cluster."""
    against = objections[pair(one, other)]
    return against >= BINDING or (
        2 * against > contested[one] * contested[other]
        and SPEAKING * contested[one] >= size[one]
        and SPEAKING * contested[other] >= size[other]
    )


@kernel
def join(clusters: Clusters, n: int, count: int, small: int, large: int, odds: np.float32) -> None:
    """Let `large` absorb `small`. `count` clusters are listed as alive."""
    sums, outward, size = clusters.sums, clusters.outward, clusters.size
    across, inside, absorbed = pair(small, large), pair(large, large), pair(small, small)
    lengths = np.sqrt(sums[inside, TOPIC] * sums[absorbed, TOPIC])
    same_facet = sums[across, TOPIC] >= FACET_COSINE * lengths
    chance = F(1) / (F(1) + np.exp(-odds))
    for one in range(n):
        if clusters.label[one] == small or (clusters.label[one] == large and size[large] == 1):
            clusters.surety[one] *= chance
            clusters.label[one] = large
        if same_facet and clusters.facet[one] == small:
            clusters.facet[one] = large

    for lane in range(LANES):
        shared = F(2) * sums[across, lane] if lane < SUMS else F(0)
        sums[inside, lane] += sums[absorbed, lane] + shared
        outward[large, lane] += outward[small, lane] - shared
        clusters.selves[large, lane] += clusters.selves[small, lane]
    for trait in range(TRAIT_COUNT):
        clusters.traits[large, trait] += clusters.traits[small, trait]
    clusters.contested[large] += clusters.contested[small]
    size[large], size[small] = size[large] + size[small], 0
    for at in range(count):
        other = clusters.alive[at]
        if other != large and size[other]:
            kept, gone = pair(large, other), pair(small, other)
            clusters.objections[kept] += clusters.objections[gone]
            for lane in range(sums.shape[1]):
                mine, theirs = sums[kept, lane], sums[gone, lane]
                sums[kept, lane] = mine + theirs if lane < SUMS else max(mine, theirs)


@kernel
def survivors(alive: Array, size: Array, count: int) -> int:
    """Strike the absorbed clusters from the first `count` of `alive`, and count the rest."""
    left = 0
    for at in range(count):
        alive[left] = alive[at]
        left += size[alive[at]] > 0
    return left
