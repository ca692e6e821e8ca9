"""Labelled groups of mentions, and how well a clustering of them agrees with the labels."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ned_ops.arrays import Array

UNLABELLED = -1
LARGE = 150  # mentions, from which a name counts for more in training


class Group(NamedTuple):
    """The block of one gold name."""

    name: str  # folded
    rows: Array
    entity: Array  # numbered from 0, or UNLABELLED
    is_person: bool

    @property
    def is_dominated(self) -> bool:
        sizes = np.bincount(self.entity[self.entity != UNLABELLED])
        return bool(sizes.max() >= 0.9 * sizes.sum())

    @property
    def is_one_thing(self) -> bool:
        return not self.is_person and self.is_dominated

    def only(self, chosen: Array) -> Group:
        return self._replace(rows=self.rows[chosen], entity=self.entity[chosen])


def side_by_side(groups: Sequence[Group]) -> tuple[Array, Array, Array]:
    """The groups' rows, their offsets and their entities."""
    offsets = np.cumsum([0, *(len(group.rows) for group in groups)])
    rows = np.concatenate([group.rows for group in groups])
    return rows, offsets, np.concatenate([group.entity for group in groups])


def overlaps(label: Array, entity: Array) -> tuple[Array, Array]:
    """A matrix of labelled mentions by cluster and entity, and each such mention's row in it."""
    labelled = entity != UNLABELLED
    row = np.unique(label[labelled], return_inverse=True)[1]
    counts = np.zeros((row.max() + 1, entity.max() + 1))
    np.add.at(counts, (row, entity[labelled]), 1)
    return counts, row


def bcubed_fs(label: Array, entity: Array, offsets: Array) -> Array:
    """Of groups side by side, which share no label and each have a labelled mention."""
    rows = np.flatnonzero(entity != UNLABELLED)
    group = np.searchsorted(offsets, rows, "right") - 1
    label, entity = label[rows], group * (entity.max() + 1) + entity[rows]

    def sizes(key: Array) -> Array:
        _, index, counts = np.unique(key, return_inverse=True, return_counts=True)
        return counts[index]

    shared = sizes(label * (entity.max() + 1) + entity)
    precision, recall = (np.bincount(group, shared / sizes(key)) for key in (label, entity))
    return 2 * precision * recall / (precision + recall) / np.bincount(group)


def bcubed_f(label: Array, entity: Array) -> float:
    return float(bcubed_fs(label, entity, np.array([0, len(label)]))[0])


def are_right(label: Array, entity: Array) -> Array:
    """For each labelled mention, whether its cluster and its entity are each other's best match.

    Ties share the credit.
    """
    counts, row = overlaps(label, entity)
    best = [counts == counts.max(axis, keepdims=True) for axis in (0, 1)]
    credit = np.prod([top / top.sum(axis, keepdims=True) for axis, top in enumerate(best)], axis=0)
    return credit[row, entity[entity != UNLABELLED]]
