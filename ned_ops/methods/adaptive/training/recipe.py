"""Trains a model from editions of labelled corpora."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.random import Generator

from ned_ops.arrays import Array
from ned_ops.methods.adaptive.inputs import CLOSENESS, GROUP, GROUP_INPUTS, INPUTS
from ned_ops.methods.adaptive.joining import GROUP as LARGEST_GROUP
from ned_ops.methods.adaptive.judging import UNFAMILIAR_SHARE
from ned_ops.methods.adaptive.merging import merge_groups
from ned_ops.methods.adaptive.model import Model
from ned_ops.methods.adaptive.network import Network
from ned_ops.methods.adaptive.training.drawing import Corpora, draw
from ned_ops.methods.adaptive.training.editions import Edition
from ned_ops.methods.adaptive.training.examples import Examples, collect
from ned_ops.methods.adaptive.training.fitting import fit
from ned_ops.methods.adaptive.training.groups import (
    UNLABELLED,
    Group,
    are_right,
    bcubed_f,
    side_by_side,
)
from ned_ops.methods.adaptive.training.rule import fit_rule
from ned_ops.methods.adaptive.training.variations import ANY, LIFELIKE
from ned_ops.methods.adaptive.traits import TRAITS

TRUST = 0.85  # even on familiar text, a share for the plain rule steadies the network
# Each is a share of a full draw, and a number of steps.
ROUNDS = ((0.2, 500), (0.5, 1000), (1.0, 1500), (1.5, 2000), (1.5, 10_000))
NOISE = np.where(np.arange(INPUTS) < GROUP, 0.15, 0.25)  # a group's traits could give away its name
_GENRE = [*range(TRAITS.index("in text") + 1), TRAITS.index("person"), CLOSENESS]


def train(corpora: Corpora, seed: int = 0) -> Model:
    """The first round's examples come from the plain rule, the later ones from the model so far."""
    random = np.random.default_rng(seed)
    model = Model.rule_only(fit_rule(corpora, random))
    pool: list[Examples] = []
    for turn, (share, steps) in enumerate(ROUNDS):
        fresh = [collect(*drawn, model, random) for drawn in draw(corpora, share, random, ANY)]
        pool = fresh if turn < 2 else pool + fresh
        inputs, same, weight, described = map(np.concatenate, zip(*pool, strict=True))
        model = model._replace(merging=fit(inputs, same, weight, steps, NOISE, seed), trust=TRUST)
        if turn in (0, len(ROUNDS) - 1):
            model = model._replace(familiarity=_fit_familiarity(described, random))
    return model._replace(confidence=_fit_confidence(corpora, model, random))


def restrict(corpora: Corpora, wanted: Callable[[str], bool]) -> Corpora:
    """Only the wanted names, and the editions that have any."""
    narrowed = [
        [e._replace(groups=[group for group in e.groups if wanted(group.name)]) for e in corpus]
        for corpus in corpora
    ]
    return [[e for e in corpus if e.groups] for corpus in narrowed if corpus[0].groups]


def scores(edition: Edition, groups: Sequence[Group], model: Model) -> list[float]:
    """B-cubed F of each group, or of as much of it as is compared at once."""
    groups = [group.only(np.arange(len(group.rows)) < LARGEST_GROUP) for group in groups]
    rows, offsets, _ = side_by_side(groups)
    labels = np.split(merge_groups(edition.space, rows, offsets, model).cluster, offsets[1:-1])
    pairs = zip(labels, groups, strict=True)
    return [bcubed_f(label, group.entity) for label, group in pairs if group.entity.max() >= 0]


def _fit_familiarity(described: Array, random: Generator) -> Network:
    """Tells real groups from chimeras, whose every trait is another group's, and disturbed."""
    real = np.zeros((len(described), GROUP_INPUTS), np.float32)
    real[:, _GENRE] = described[:, _GENRE]
    chimeras = random.permuted(np.tile(real, (8, 1)), axis=0)
    chimeras += random.normal(0, 0.3 * real.std(axis=0), chimeras.shape)
    is_real = np.repeat(np.array([1, 0], np.float32), [len(real), len(chimeras)])
    return fit(np.vstack((real, chimeras)), is_real, 1 + 7 * is_real, 600, 0.1)


def _fit_confidence(corpora: Corpora, model: Model, random: Generator) -> Network:
    """Also learns from the mistakes that are made when text is taken for unfamiliar."""
    doubts, right, weight = [], [], []
    on_unfamiliar = model._replace(trust=UNFAMILIAR_SHARE * model.trust)
    for share, judge in ((0.6, model), (0.25, on_unfamiliar)):
        for space, groups in draw(corpora, share, random, LIFELIKE):
            rows, offsets, entity = side_by_side(groups)
            merged = merge_groups(space, rows, offsets, judge)
            doubts.append(merged.doubts[entity != UNLABELLED])
            for label, group in zip(np.split(merged.cluster, offsets[1:-1]), groups, strict=True):
                right.append(are_right(label, group.entity).astype(np.float32))
                weight.append(np.full(len(right[-1]), len(right[-1]) ** -0.25))
    return fit(np.vstack(doubts), np.concatenate(right), np.concatenate(weight), 1000, 0.3)
