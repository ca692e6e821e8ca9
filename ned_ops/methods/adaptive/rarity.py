"""How telling a feature is."""

import numpy as np

from ned_ops.arrays import Array
from ned_ops.features.statistics import DOCUMENTS, Statistics

PRIOR_DOCUMENTS = 1000  # the lexicon counts as this many documents, which steadies a small corpus
RAREST = 8.0  # a cap, so that weights mean the same in a corpus of any size


def rarity(statistics: Statistics, view: str, features: Array, share: Array | float = 0.0) -> Array:
    """Inverse document frequency. `share` is that of English documents which have the feature."""
    count = np.maximum(statistics.counts(view, features), 1, dtype=np.float32, casting="unsafe")
    count += PRIOR_DOCUMENTS * share
    documents = np.float32(statistics.total(DOCUMENTS) + PRIOR_DOCUMENTS)
    return np.log(documents / count).clip(0, RAREST)


def foreign_rarity(statistics: Statistics, words: Array) -> Array:
    """A cap for a language whose stop words are not known: those on a third of the pages get 0."""
    count = statistics.counts("words", words).clip(1)
    return (2 * np.log((statistics.total(DOCUMENTS) + 10) / (3 * count))).clip(0, RAREST)
