"""Turns "same" and "differ" into the least change to a grouping that obeys them all."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from ned_ops.methods.components import components

Pair = tuple[int, int]  # mention keys


class Anchor(NamedTuple):
    """A mention that a correction names, with its ever wider groupings."""

    mention: int
    copies: int
    facet: int
    node: int  # its stored entity, or its new cluster
    grp: int  # the nodes that the method joined
    node_size: int
    facet_size: int


class Level(IntEnum):
    MENTION, COPIES, FACET, NODE, GROUP = range(5)


class Move(NamedTuple):
    """Within `grp`, the mentions that match at this level go to the group `target`."""

    grp: int
    level: Level
    node: int
    key: int
    target: int
    splits: bool  # they leave the rest of their node behind


def plan_moves(
    anchors: Sequence[Anchor], same: Iterable[Pair], differ: Iterable[Pair]
) -> list[Move]:
    """Other mentions follow the widest grouping in which all anchors go the same way."""
    # The anchor with most behind it comes first, and so keeps whatever is in dispute.
    anchors = sorted(anchors, key=lambda a: (-a.node_size, -a.facet_size, a.mention))
    target = _targets(anchors, same, differ)
    moves = []
    for grp, in_group in _by(anchors, lambda a: a.grp):
        moves.append(Move(grp, Level.GROUP, 0, 0, target[in_group[0]], False))
        for node, in_node in _by(in_group, lambda a: a.node):
            stays = target[in_node[0]]
            moves.append(Move(grp, Level.NODE, node, 0, stays, False))
            for level in (Level.FACET, Level.COPIES, Level.MENTION):
                for key, (first, *_) in _by(in_node, lambda a, level=level: a[level]):
                    moves.append(Move(grp, level, node, key, target[first], target[first] != stays))
    return moves


def _targets(
    anchors: Sequence[Anchor], same: Iterable[Pair], differ: Iterable[Pair]
) -> dict[Anchor, int]:
    row = {anchor.mention: n for n, anchor in enumerate(anchors)}
    joined, apart = (
        [(row[a], row[b]) for a, b in p if a in row and b in row] for p in (same, differ)
    )
    first_of = {anchor.grp: n for n, anchor in reversed(list(enumerate(anchors)))}
    bound = _components(len(anchors), joined)  # must be together
    near = _components(len(anchors), joined + [(n, first_of[a.grp]) for n, a in enumerate(anchors)])
    rivals = defaultdict(set)
    for one, other in apart:
        rivals[bound[one]].add(bound[other])
        rivals[bound[other]].add(bound[one])

    # Each bound set takes the first side of its neighbourhood on which it has no rival,
    # trying first the sides that its own node has taken.
    sides: dict[int, list[list[int]]] = defaultdict(list)
    side_of = {}
    for leader in sorted(set(bound)):
        free = [side for side in sides[near[leader]] if rivals[leader].isdisjoint(side)]
        free.sort(key=lambda side: all(anchors[n].node != anchors[leader].node for n in side))
        if not free:
            free = [[]]
            sides[near[leader]].append(free[0])
        free[0].append(leader)
        side_of[leader] = free[0]
    # A mention's own key names the new group: node keys are salted, so none is the same.
    return {a: anchors[side_of[bound[n]][0]].mention for n, a in enumerate(anchors)}


def _components(count: int, pairs: list[Pair]) -> list[int]:
    edges = np.array(pairs, np.int64).reshape(-1, 2)
    return components(count, [(edges[:, 0], edges[:, 1])]).tolist()


def _by(anchors: Iterable[Anchor], key: Callable[..., int]) -> Iterable[tuple[int, list[Anchor]]]:
    groups = defaultdict(list)
    for anchor in anchors:
        groups[key(anchor)].append(anchor)
    return groups.items()
