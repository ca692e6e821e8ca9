"""Draws the groups that a step of training learns from."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from ned_ops.arrays import Array, frozen
from ned_ops.features.signatures import TYPES
from ned_ops.methods.adaptive.embeddings import Terms, fits
from ned_ops.methods.adaptive.lexicon import load_lexicon
from ned_ops.methods.adaptive.similarity import Space
from ned_ops.methods.adaptive.training.editions import Edition
from ned_ops.methods.adaptive.training.groups import Group
from ned_ops.methods.adaptive.training.variations import PSEUDO_NAME, Ways, vary
from ned_ops.methods.adaptive.traits import FAMOUS_FIT, FIT, TRAITS, fit_trait, to_bytes
from ned_ops.methods.adaptive.weights import OWN_WORDS

Corpora = Sequence[Sequence[Edition]]
Drawn = tuple[Space, list[Group]]

GROUPS = 200  # from each corpus in a full draw, times the cube root of its number of names
RETYPED = 0.5  # of the people's crowds, whose name is then not known for a person's
CHANCE_FIT = 0.06  # the most that a name's cosine with unrelated contexts is on average


def draw(corpora: Corpora, share: float, random: Generator, ways: Ways) -> Iterator[Drawn]:
    """Half of a corpus's groups come from it as it is, and half from its other editions."""
    for corpus in corpora:
        names = np.array([len(edition.groups) for edition in corpus], float)
        shares = np.append(1, names[1:] / names[1:].sum())
        counts = share * full_draw(corpus) * shares / shares.sum()
        for edition, count in zip(corpus, np.ceil(counts).astype(int), strict=True):
            groups = vary(edition.groups, count, random, ways)
            if real := [group for group in groups if group.name != PSEUDO_NAME]:
                yield edition.space, real
            if joined := [group for group in groups if group.name == PSEUDO_NAME]:
                yield _renamed(edition.space, joined, random), joined


def full_draw(corpus: Sequence[Edition]) -> float:
    return GROUPS * float(np.cbrt(len(corpus[0].groups)))


def _renamed(space: Space, groups: Sequence[Group], random: Generator) -> Space:
    """As if each group's mentions had one name: an obscure one for a crowd, else a famous one.

    Little else tells many firms from one country that is met in many contexts. They also get one
    form, or the names' conflicts would tell their entities apart.
    """
    traits = space.traits.copy()
    for group in groups:
        rename = _obscure if group.is_person else _famous
        for trait, values in rename(space, group.rows, random).items():
            traits[group.rows, TRAITS.index(trait)] = to_bytes(values)
    return space._replace(traits=frozen(traits), form=frozen(np.zeros_like(space.form)))


def _obscure(space: Space, rows: Array, random: Generator) -> dict[str, ArrayLike]:
    """The traits of a name that is unknown, or is a word with no bearing on its contexts."""
    lexicon, count = load_lexicon(), len(rows)
    word = random.choice([int(random.integers(lexicon.unknown)), lexicon.unknown])
    name = Terms(np.arange(count + 1), np.full(count, word, np.uint16), np.ones(count, np.float32))
    fit = fits(name, lexicon.vectors, space.embedding[rows])
    traits: dict[str, ArrayLike] = {"fit": fit_trait(fit - max(fit.mean() - CHANCE_FIT, 0))}
    if random.random() < RETYPED:
        kind = random.choice(TYPES, count, p=random.dirichlet([0.3] * len(TYPES)))
        traits |= {trait: kind == trait for trait in TYPES if trait in TRAITS}
        traits["name words"] = random.integers(1, OWN_WORDS) / OWN_WORDS
        traits["name rarity"] = random.uniform(0.45, 0.95)
    return traits


def _famous(space: Space, rows: Array, random: Generator) -> dict[str, ArrayLike]:
    """The traits of a common word that foretells its contexts, if only just."""
    fit = space.traits[rows, FIT] / 255
    return {
        "fit": fit - fit.mean() + random.uniform(FAMOUS_FIT, FAMOUS_FIT + 0.07),
        "name rarity": random.uniform(0.1, 0.45),
    }
