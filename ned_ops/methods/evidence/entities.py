"""Entities as they grow, and what keeps two of them apart whatever their context."""

from typing import NamedTuple

from ned_ops.arrays import Array, kernel
from ned_ops.methods.components import find
from ned_ops.methods.evidence.lexical import NEVER, absorb, token_score


class Entities(NamedTuple):
    """A row for each mention. An entity's values are in the row of its first one, its root."""

    parent: Array
    member: Array  # rings of the mentions of one entity
    size: Array
    listed: Array  # its mentions that are in a list of names
    parts: Array
    information: Array


class Rivals(NamedTuple):
    """Mentions in one ring never share an entity, unless they have one spelling and sense."""

    ring: Array  # the next mention
    spelling: Array


@kernel
def are_rivals(rivals: Rivals, entities: Entities, i: int, j: int) -> bool:
    """Whether two entities hold mentions that one page keeps apart."""
    root, other = (i, j) if entities.size[i] <= entities.size[j] else (j, i)
    row, (ring, spelling) = root, rivals
    while True:
        rival = ring[row]
        while rival != row:
            if spelling[rival] != spelling[row] and find(entities.parent, rival) == other:
                return True
            rival = ring[rival]
        row = entities.member[row]
        if row == root:
            return False


@kernel
def join(rivals: Rivals, entities: Entities, first: Array, second: Array, checked: bool) -> None:
    """Joins pairs in turn. If `checked`, skips those that earlier joins have made conflict."""
    parent, member, size, listed, parts, information = entities
    for pair in range(len(first)):
        i, j = find(parent, first[pair]), find(parent, second[pair])
        i, j = min(i, j), max(i, j)
        if i == j or (
            checked
            and (
                token_score(parts, information, i, j) == NEVER or are_rivals(rivals, entities, i, j)
            )
        ):
            continue
        absorb(parts, information, i, j)
        parent[j], size[i], listed[i] = i, size[i] + size[j], listed[i] + listed[j]
        member[i], member[j] = member[j], member[i]
