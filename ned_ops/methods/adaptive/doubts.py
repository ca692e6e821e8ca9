"""What a finished group says about each of its assignments, as inputs to their confidence.

All are shares, ratios or odds. Plain sizes and similarities differ too much between corpora.
"""

import numpy as np

from ned_ops.arrays import Array, kernel
from ned_ops.methods.adaptive.candidates import Candidates
from ned_ops.methods.adaptive.clusters import CERTAIN, Clusters
from ned_ops.methods.adaptive.inputs import rough_log
from ned_ops.methods.adaptive.similarity import pair
from ned_ops.methods.adaptive.traits import PERSON, household

F = np.float32
DOUBTS = 12
(
    SURETY,  # that of the merges which took it in
    OVER_NEXT,  # the log of its likeness to its own cluster, over that to the likest other
    OVER_ALL,  # the same, over that to the whole group
    CRISPNESS,  # its cluster's mean OVER_NEXT
    REFUSED,  # the highest log-odds at which its cluster did not join a larger one
    ALONE,
    SHARE,  # its cluster's, of the group
    OF_LARGEST,  # its cluster's size, over the largest's
    EVENNESS,  # the chance that two of the group's mentions are together
    TRUST,
    IS_PERSON,
    IS_HOUSEHOLD,
) = range(DOUBTS)
_FAINT = F(0.05)  # added to each likeness in a ratio


@kernel
def note_doubts(
    clusters: Clusters,
    n: int,
    count: int,
    candidates: Candidates,
    found: int,
    trust: float,
    out: Array,
) -> None:
    """The first `found` candidates are the merges that the last round turned down."""
    label, size, alive = clusters.label, clusters.size, clusters.alive
    # The clusters' scales are spent, so they hold a few sums for each cluster here.
    tally, likeness, refused, crispness = candidates.scales, 0, 1, 2
    largest, evenness = 0, F(0)
    for cluster in alive[:count]:
        tally[cluster, refused], tally[cluster, crispness] = -CERTAIN, 0
        largest, evenness = max(largest, size[cluster]), evenness + F(size[cluster] / n) ** 2
    for row in range(found):
        small = candidates.pairs[row, 0]
        tally[small, refused] = max(tally[small, refused], candidates.odds[row])

    for one in range(n):
        for at in range(count):
            tally[alive[at], likeness] = 0
        for other in range(n):
            if other != one:
                tally[label[other], likeness] += clusters.likeness[pair(one, other)]
        own, elsewhere, total = label[one], F(0), F(0)
        for at in range(count):
            total += tally[alive[at], likeness]
            if alive[at] != own:
                elsewhere = max(elsewhere, tally[alive[at], likeness] / F(size[alive[at]]))
        home = max(tally[own, likeness] / F(max(size[own] - 1, 1)), F(0)) + _FAINT
        out[one, OVER_NEXT] = rough_log(home / (elsewhere + _FAINT))
        out[one, OVER_ALL] = rough_log(home / (max(total / F(max(n - 1, 1)), F(0)) + _FAINT))
        tally[own, crispness] += out[one, OVER_NEXT]

    is_person, is_household = clusters.traits[-1, PERSON], household(clusters.traits[-1])
    for one in range(n):
        own, members = label[one], F(size[label[one]])
        out[one, SURETY], out[one, REFUSED] = clusters.surety[one], tally[own, refused]
        out[one, CRISPNESS], out[one, ALONE] = tally[own, crispness] / members, members == 1
        out[one, SHARE], out[one, OF_LARGEST] = members / F(n), members / F(largest)
        out[one, EVENNESS], out[one, TRUST] = evenness, trust
        out[one, IS_PERSON], out[one, IS_HOUSEHOLD] = is_person, is_household
