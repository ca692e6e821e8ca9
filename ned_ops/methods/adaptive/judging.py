"""Gives pairs of clusters their log-odds: a plain rule's and the network's, blended."""

import numpy as np

from ned_ops.arrays import Array, kernel
from ned_ops.methods.adaptive.inputs import AVERAGES, CLOSENESS, INPUTS, SURROUNDINGS
from ned_ops.methods.adaptive.model import Model
from ned_ops.methods.adaptive.network import log_odds
from ned_ops.methods.adaptive.traits import PERSON, household
from ned_ops.methods.adaptive.views import AGREEMENT

SLOPE = 2.0  # log-odds for each unit of the rule, which is in logs of agreement
# However loose a group is, the pages on one entity agree by this much, and on one person by more.
# A household name is met in any context, so its pages need only agree more than any two do.
LEAST_AGREEMENT, MORE_FOR_PERSON, LESS_FOR_HOUSEHOLD = 0.002, 0.0008, 0.0013
UNFAMILIAR = -0.75  # the network's say falls from log-odds of 0 to its least at these
UNFAMILIAR_SHARE = 0.35  # of the say that it has on familiar text
CAP, WARY_CAP = 5.5, 4.5  # log-odds, where agreement is the same across as within
TIGHT = np.log(0.4)  # of the mean agreement within a cluster


@kernel
def trust_in(model: Model, group: Array, scratch: Array) -> float:
    """The network's share in a group's decisions. On unfamiliar text the plain rule does better."""
    log_odds(model.familiarity, group, len(group), scratch)
    familiar = min(max(1 - scratch[0] / UNFAMILIAR, 0.0), 1.0)
    return model.trust * (UNFAMILIAR_SHARE + (1 - UNFAMILIAR_SHARE) * familiar)


@kernel
def judge(
    model: Model, trust: float, group: Array, inputs: Array, found: int, wary: bool, odds: Array
) -> None:
    """The log-odds of the first `found` candidates.

    A cap stops chaining, where two clusters agree far less with each other than either does
    within. A tight facet can still join its entity's loose core. The network is held to the cap
    only if both clusters are tight or the merge is `wary`, as one that could wait is.
    """
    if trust:
        log_odds(model.merging, inputs, found, odds)
    closeness, weights = group[0, CLOSENESS], model.rule
    least = LEAST_AGREEMENT + MORE_FOR_PERSON * group[0, PERSON]
    least -= LESS_FOR_HOUSEHOLD * household(group[0])
    floor = np.log(least) - closeness
    for row in range(found):
        across, margin = inputs[row, AVERAGES + AGREEMENT], weights[INPUTS]
        for at in range(INPUTS):
            if weights[at]:
                margin += weights[at] * inputs[row, at]
        within = min(inputs[row, SURROUNDINGS], inputs[row, SURROUNDINGS + 1])
        cap = (WARY_CAP if wary else CAP) + SLOPE * (across - within)
        rule = min(SLOPE * min(margin, across - floor), cap)
        odds[row] = rule + trust * (odds[row] - rule) if trust else rule
        if wary or within + closeness > TIGHT:
            odds[row] = min(odds[row], cap)
