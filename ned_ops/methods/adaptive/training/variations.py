"""Variations that give a name other numbers of entities."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from numpy.random import Generator

from ned_ops.arrays import Array
from ned_ops.methods.adaptive.joining import GROUP
from ned_ops.methods.adaptive.training.groups import LARGE, UNLABELLED, Group

PSEUDO_NAME = ""  # of a group that is made of several names


def _whole(group: Group, others: Sequence[Group], random: Generator) -> Group:
    return group


def _thinned(group: Group, others: Sequence[Group], random: Generator) -> Group:
    return group.only(random.random(len(group.rows)) < random.uniform(0.1, 0.9))


def _few(group: Group, others: Sequence[Group], random: Generator) -> Group:
    return group.only(random.permutation(len(group.rows))[: int(np.exp(random.uniform(0.7, 2.5)))])


def _skewed(group: Group, others: Sequence[Group], random: Generator) -> Group:
    share = (random.random(group.entity.max() + 2) ** random.uniform(0, 4))[group.entity]
    return group.only(random.random(len(share)) < share / share.max())


def _dominated(group: Group, others: Sequence[Group], random: Generator) -> Group:
    sizes = np.bincount(group.entity[group.entity != UNLABELLED])
    main = random.choice(len(sizes), p=sizes**2 / (sizes**2).sum())
    strays = random.choice([0, 0, 0.1, 0.3]) * sizes[main] / len(group.rows)
    return group.only((group.entity == main) | (random.random(len(group.rows)) < strays))


def _pseudo_name(group: Group, others: Sequence[Group], random: Generator) -> Group:
    """The entities of several people's names, in sizes that follow a power law.

    Such a name can be shared by hundreds, of whom few have more than a page or two.
    """
    if not group.is_person:
        return group
    others = [other for other in others if other.is_person]
    count = int(np.exp(random.uniform(0.7, 5.5)))
    largest, power = random.uniform(5, 70), random.uniform(0.6, 1.8)
    pieces: dict[tuple[int, int], Array] = {}
    for index in random.integers(len(others), size=count):
        rows, entity = others[index].rows, others[index].entity
        chosen = random.choice(entity[entity != UNLABELLED])
        size = max(1, int(largest / (len(pieces) + 1) ** power))
        if (index, chosen) not in pieces:
            pieces[index, chosen] = random.permutation(rows[entity == chosen])[:size]
    entity = np.repeat(np.arange(len(pieces)), [len(piece) for piece in pieces.values()])
    return group._replace(name=PSEUDO_NAME, rows=np.concatenate([*pieces.values()]), entity=entity)


def _household_name(group: Group, others: Sequence[Group], random: Generator) -> Group:
    """Many places, bodies and things as one entity, like a country that is met in any context.

    A corpus's commonest names are of this kind, but are seldom in its gold.
    """
    if not group.is_one_thing:
        return group
    picked = np.unique(random.integers(len(others), size=int(np.exp(random.uniform(3, 6)))))
    most = random.integers(3, 30)
    pieces = [others[index].rows[:most] for index in picked if others[index].is_one_thing]
    rows = np.unique(np.concatenate([group.rows[:most], *pieces]))
    return group._replace(name=PSEUDO_NAME, rows=rows, entity=np.zeros(len(rows), np.int64))


# Ways to vary a group, and how often each is taken.
Ways = Mapping[Callable[[Group, Sequence[Group], Generator], Group], float]
ANY: Ways = {
    _whole: 6,
    _thinned: 2,
    _few: 1,
    _skewed: 2,
    _dominated: 1,
    _pseudo_name: 1.5,
    _household_name: 0.7,
}
# Gold is made of ambiguous names, but most names in a corpus are one entity's.
LIFELIKE: Ways = {**ANY, _dominated: 2.2, _pseudo_name: 0, _household_name: 0}


def vary(groups: Sequence[Group], count: int, random: Generator, ways: Ways) -> list[Group]:
    """Up to `count` variations, each shuffled and with two labelled mentions or more."""
    # A name with no dominant entity has more to teach, and a large one more at stake.
    drawn = [*groups, *(group for group in groups if not group.is_dominated)]
    drawn += [group for group in groups if len(group.rows) >= LARGE]
    shares = np.array(list(ways.values()))
    chosen = random.choice(len(ways), count, p=shares / shares.sum())
    varied = []
    for index, way in zip(np.resize(random.permutation(len(drawn)), count), chosen, strict=True):
        group = list(ways)[way](drawn[index], groups, random)
        group = group.only(
            random.permutation(len(group.rows))[: random.integers(GROUP // 3, GROUP)]
        )
        if np.count_nonzero(group.entity != UNLABELLED) > 1:
            varied.append(group)
    return varied
