"""Seeded, nested samples of documents."""

import numpy as np

from ned_ops.arrays import Array, Column
from ned_ops.text.hashing import combine, keys_of


def in_sample(doc_id: Column, share: float, seed: int) -> Array:
    """An id and the seed give a place in [0, 1), so a sample holds all smaller ones."""
    keys = combine(keys_of(doc_id), np.full(len(doc_id), seed % 2**63, np.int64))
    return (keys.view(np.uint64) >> np.uint64(11)) / 2**53 < share
