"""Parts "Portland, Maine" from "Portland, Oregon" where their contexts did not."""

import numpy as np

from ned_ops.arrays import Array, Ragged, kernel
from ned_ops.features.regions import are_apart

SPEAKING = 8  # a region speaks for a member if one in this many of its mentions gives it


def offshoots_by_region(region: Array, members: Ragged, mass: Array, label: Array) -> Array:
    """For each member, 0 if it stays in its cluster, or else a number for where it goes.

    `region` is given for each of the members' rows. A cluster lies in the region that most of its
    mentions give, and one page's slip cannot take a large member out of it.
    """
    offshoot, given = np.zeros(len(label), np.int64), np.flatnonzero(region)
    if not len(given):
        return offshoot
    member, region = members.rows()[given], region[given].astype(np.int64)
    share = 1 / np.diff(members.offsets)[member]
    kinds, kind = np.unique(label[member] << 32 | region, return_inverse=True)
    place = _places(kinds, np.lexsort((-np.bincount(kind, share * mass[member]), kinds >> 32)))

    choices, choice = np.unique(member << 32 | place[kind], return_inverse=True)
    shares = np.bincount(choice, share)
    order = np.lexsort((-shares, choices >> 32))
    best = order[np.unique(choices[order] >> 32, return_index=True)[1]]
    best = choices[best[SPEAKING * shares[best] >= 1]]
    offshoot[best >> 32] = best & 0xFFFFFFFF
    return offshoot


@kernel
def _places(kinds: Array, order: Array) -> Array:
    """Each of a cluster's regions, commonest first, takes the first place that it can be in."""
    place, first = np.zeros(len(kinds), np.int64), 0
    for turn in range(len(order)):
        one = order[turn]
        if kinds[one] >> 32 != kinds[order[first]] >> 32:
            first = turn
        taken = np.zeros(turn - first + 1, np.bool_)
        for other in order[first:turn]:
            taken[place[other]] |= are_apart(kinds[one] & 0xFFFFFFFF, kinds[other] & 0xFFFFFFFF)
        place[one] = np.argmin(taken)
    return place
