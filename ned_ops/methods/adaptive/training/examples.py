"""Merges labelled groups with a model, and keeps the pairs of clusters that it meets on the way.

A model trained on these learns from the very clusters, right and wrong, that it will have to judge.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from ned_ops.arrays import Array, kernel
from ned_ops.methods.adaptive.candidates import propose
from ned_ops.methods.adaptive.clusters import begin
from ned_ops.methods.adaptive.inputs import INPUTS, describe_group, describe_pairs
from ned_ops.methods.adaptive.judging import judge, trust_in
from ned_ops.methods.adaptive.merging import Room, merge_round
from ned_ops.methods.adaptive.model import Model
from ned_ops.methods.adaptive.similarity import Space
from ned_ops.methods.adaptive.training.groups import Group, side_by_side

DENSITY = 60  # examples kept for each unit of weight; a group's merges weigh about 1 in all
MOST_PER_GROUP = 1000


class Examples(NamedTuple):
    inputs: Array
    same: Array  # the share of the labelled pairs across that are of one entity
    weight: Array  # how far the decision would move its group's B-cubed
    groups: Array  # the inputs that describe each group


def collect(space: Space, groups: Sequence[Group], model: Model, random: Generator) -> Examples:
    rows, offsets, entity = side_by_side(groups)
    room, most = Room.for_groups(space, rows, offsets), MOST_PER_GROUP * len(groups)
    described = np.empty((len(groups), room.group.shape[1]), np.float32)
    same, weight = np.empty((2, most), np.float32)
    out = Examples(np.empty((most, INPUTS), np.float32), same, weight, described)
    stops = random.uniform(-1, 0.3, len(groups))  # so that it also sees what lies past its stop
    kept = _collect(space, rows, offsets, entity, model, stops, random, room, out)
    return Examples(
        out.inputs[:kept].copy(), out.same[:kept].copy(), out.weight[:kept].copy(), described
    )


@kernel
def _collect(
    space: Space,
    rows: Array,
    offsets: Array,
    entity: Array,
    model: Model,
    stops: Array,
    random: Generator,
    room: Room,
    out: Examples,
) -> int:
    inverted, clusters, candidates, group, inputs, scratch = room
    kept = 0
    for at in range(len(offsets) - 1):
        first, n = offsets[at], offsets[at + 1] - offsets[at]
        begin(space, rows[first : first + n], inverted, False, clusters)
        describe_group(clusters, n, group)
        for column in range(group.shape[1]):
            out.groups[at, column] = group[0, column]
        trust, count, before = trust_in(model, group, candidates.odds), n, n + 1
        while 1 < count < before:
            found = propose(clusters, count, candidates)
            describe_pairs(clusters, n, count, candidates, found, group, inputs)
            judge(model, trust, group, inputs, found, False, candidates.odds)
            same, weight = grade(
                clusters.label, entity[first : first + n], candidates.pairs[:found]
            )
            for row in range(found):
                # Close calls matter most; sure ones are kept only so that they stay sure.
                weight[row] *= min(max(2 * np.exp(-abs(candidates.odds[row]) / 2), 0.15), 1.0)
                if random.random() < weight[row] * DENSITY and kept < len(out.same):
                    for column in range(INPUTS):
                        out.inputs[kept, column] = inputs[row, column]
                    out.same[kept], out.weight[kept] = same[row], max(weight[row], 1 / DENSITY)
                    kept += 1
            before, count = (
                count,
                merge_round(clusters, n, count, candidates, found, stops[at], scratch),
            )
    return kept


@kernel
def grade(label: Array, entity: Array, pairs: Array) -> tuple[Array, Array]:
    """For pairs of clusters, `Examples.same` and `Examples.weight`."""
    tally, labelled = np.zeros((len(entity), entity.max() + 1)), np.zeros(len(entity))
    for one in range(len(entity)):
        if entity[one] >= 0:
            tally[label[one], entity[one]] += 1
            labelled[label[one]] += 1
    same, weight, total = np.zeros(len(pairs)), np.zeros(len(pairs)), labelled.sum()
    for row in range(len(pairs)):
        small, large = pairs[row, 0], pairs[row, 1]
        a, b = labelled[small], labelled[large]
        if a and b:
            for column in range(tally.shape[1]):
                same[row] += tally[small, column] * tally[large, column] / (a * b)
            weight[row] = a * b / (a + b) / total
    return same, weight
