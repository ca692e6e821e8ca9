"""The tagger's memory follows capitalised words, not bytes, and a directory is nothing else."""

import numpy as np

from ned_ops.arrays import Array
from ned_ops.text.tokens import CAPITAL, Tokens

MOST_IN_A_PAGE = 250_000
MOST_IN_A_BATCH = 400_000


def capitalised_words(tokens: Tokens) -> Array:
    """How many each text has."""
    before = np.searchsorted(np.flatnonzero(tokens.shape & CAPITAL), tokens.offsets)
    return np.diff(before)


def batches_of(capitalised: Array) -> list[Array]:
    """The rows that can be tagged at all, in runs that can be tagged at once."""
    rows = np.flatnonzero(capitalised <= MOST_IN_A_PAGE)
    total = np.cumsum(capitalised[rows])
    return np.split(rows, np.flatnonzero(np.diff(total // MOST_IN_A_BATCH)) + 1)
