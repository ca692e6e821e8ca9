"""Fits the plain rule: a weighted sum of a few inputs, for corpora unlike any in training.

Its weights are moved to raise B-cubed itself. Fitted to the pairs' labels instead, they do worse
on the dominant names and the snippets of a corpus that was left out.
"""

import numpy as np
from numpy.random import Generator

from ned_ops.arrays import Array
from ned_ops.methods.adaptive import inputs, views
from ned_ops.methods.adaptive.inputs import INPUTS
from ned_ops.methods.adaptive.merging import merge_groups
from ned_ops.methods.adaptive.model import Model
from ned_ops.methods.adaptive.training.drawing import Corpora, Drawn, draw, full_draw
from ned_ops.methods.adaptive.training.examples import collect
from ned_ops.methods.adaptive.training.groups import bcubed_fs, side_by_side
from ned_ops.methods.adaptive.training.variations import LIFELIKE
from ned_ops.methods.adaptive.traits import TRAITS

_MEANING = inputs.SURROUNDINGS + 5 * (views.MEANING - views.VIEWS)
TERMS = {
    "names across": inputs.AVERAGES + views.NAMES,
    "near names across": inputs.AVERAGES + views.NEAR,
    "the closest pair across": inputs.AVERAGES + views.CLOSEST_WORDING,
    "the centroids' meaning": inputs.COSINES + views.MEANING,
    "agreement within the larger": inputs.SURROUNDINGS + 1,
    "meaning within the larger": _MEANING + 1,
    "the smaller's agreement with the rest": inputs.SURROUNDINGS + 2,
    "the smaller's margin over its rivals": inputs.MARGINS,
    "the larger's size": inputs.SIZES + 1,
    "the larger's share": inputs.SHARES + 1,
    "clusters left": inputs.SIZES + 2,
    "typical agreement": inputs.SURROUNDINGS + 4,
    "closeness": inputs.GROUP + inputs.CLOSENESS,
    "closeness in meaning": inputs.GROUP + inputs.GROUP_MEANING,
    "page length": inputs.GROUP + TRAITS.index("length"),
}
# Training starts from merging while agreement is over CUT times the closeness to this power.
CUT, POWER = 0.07, 1.75
STEPS, GROUPS_PER_STEP, GROUPS_PER_TRIAL = 60, 72, 4  # of each corpus
NUDGE, RATE, DECAY = 0.12, 1.6, 0.03  # with each term in standard deviations


def fit_rule(corpora: Corpora, random: Generator) -> Array:
    """Follows the slope of F, which is felt by nudging all weights at random, one way and back."""
    start = np.zeros(INPUTS + 1, np.float32)
    start[inputs.AVERAGES + views.AGREEMENT] = 1
    start[[inputs.GROUP + inputs.CLOSENESS, INPUTS]] = 1 - POWER, -np.log(CUT)
    axes = _axes(corpora, start, random)
    moved, path = np.zeros(len(axes)), []
    for _ in range(STEPS):
        slopes = []
        for corpus in corpora:  # each counts the same
            drawn = draw([corpus], GROUPS_PER_STEP / full_draw(corpus), random, LIFELIKE)
            slopes.append(_slope(list(drawn), start + moved @ axes, axes, random))
        moved = moved + RATE * (np.mean(slopes, axis=0) - DECAY * moved)
        path.append(moved)
    return (start + np.mean(path[STEPS // 2 :], axis=0) @ axes).astype(np.float32)


def _axes(corpora: Corpora, rule: Array, random: Generator) -> Array:
    """Rows of weights: each term less its mean among the close calls, and then the constant."""
    model = Model.rule_only(rule)
    met = [collect(*drawn, model, random) for drawn in draw(corpora, 0.2, random, LIFELIKE)]
    given, _, weight, _ = map(np.concatenate, zip(*met, strict=True))
    weight *= np.exp(-np.abs(given @ rule[:-1] + rule[-1]))
    axes = np.zeros((len(TERMS) + 1, INPUTS + 1))
    for axis, column in zip(axes, TERMS.values(), strict=False):
        mean = np.average(given[:, column], weights=weight)
        spread = np.sqrt(np.average((given[:, column] - mean) ** 2, weights=weight))
        # A term that hardly varies here would get a weight that is absurd anywhere else.
        axis[[column, INPUTS]] = np.array([1, -mean]) / max(spread, 0.2)
    axes[-1, INPUTS] = 1
    return axes


def _slope(drawn: list[Drawn], rule: Array, axes: Array, random: Generator) -> Array:
    """Of the groups' mean F, along each axis."""
    total = np.zeros(len(axes))
    for space, groups in drawn:
        for first in range(0, len(groups), GROUPS_PER_TRIAL):
            rows, offsets, entity = side_by_side(groups[first : first + GROUPS_PER_TRIAL])
            nudge = NUDGE * random.choice([-1, 1], len(axes))
            for step in (nudge, -nudge):
                label = merge_groups(space, rows, offsets, Model.rule_only(rule + step @ axes))
                total += bcubed_fs(label.cluster, entity, offsets).sum() * step
    return total / (2 * NUDGE**2 * max(sum(len(groups) for _, groups in drawn), 1))
