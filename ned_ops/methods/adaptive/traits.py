"""What kind of page and name a mention has. None of these compares two mentions."""

import numpy as np
from numpy.typing import ArrayLike

from ned_ops.arrays import Array, kernel

FOREIGN = 0.5  # a page with a greater share of unknown words is not taken for English
TRAITS = (
    "length",  # of the page
    "name density",
    "unknown words",  # the share that the lexicon lacks
    "prose",  # the share of stop words, of which lists and records have few
    "has title",
    "has site",
    "in text",  # the name occurs there
    "in title",
    "salience",  # how often the page repeats the name's words
    "person",
    "organisation",
    "place",
    "name words",
    "name rarity",  # of its rarest word, in English
    "other uses",  # how many more pages have its rarest word than have the name
    "fit",  # the cosine between its words' embedding and its context's
)
PERSON, FIT, UNKNOWN_WORDS = map(TRAITS.index, ("person", "fit", "unknown words"))
# The `fit` at which a name starts to count as famous, and at which it does in full.
UNKNOWN_FIT, FAMOUS_FIT = 0.26, 0.30


@kernel
def fame(traits: Array) -> float:
    """From 0 to 1, how well a group's name foretells its contexts, going by its mean traits."""
    return min(max((traits[FIT] - UNKNOWN_FIT) / (FAMOUS_FIT - UNKNOWN_FIT), 0.0), 1.0)


@kernel
def household(traits: Array) -> float:
    """From 0 to 1, how far it is a name like London or the UN: famous, and no person's.

    In a language that the lexicon lacks, any name could be famous.
    """
    return (1 - traits[PERSON]) * (1.0 if traits[UNKNOWN_WORDS] > FOREIGN else fame(traits))


def fit_trait(cosine: Array) -> Array:
    return (cosine + 0.3) / 1.3


def to_bytes(traits: ArrayLike) -> Array:
    """From values between 0 and 1."""
    return np.rint(255 * np.clip(traits, 0, 1)).astype(np.uint8)
