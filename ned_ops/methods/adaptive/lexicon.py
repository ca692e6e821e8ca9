"""What is known of common English words: how frequent each is, and a static embedding."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ned_ops.arrays import Array
from ned_ops.features.occurrences import BESIDE

DATA = Path(__file__).parent / "data"
WORD_DIMENSIONS = 96
ROLE_DIMENSIONS = 16
SLOT_SHIFT = 12  # a feature's top 20 bits are its slot; no two known features share one


class Table(NamedTuple):
    """Vectors by feature. The last row, of zeros, stands for every unknown feature."""

    slots: Array  # uint16: the row that a slot holds
    features: Array
    vectors: Array  # float32

    @classmethod
    def of(cls, features: Array, vectors: Array) -> "Table":
        slots = np.full(1 << (32 - SLOT_SHIFT), len(features), np.uint16)
        slots[features >> SLOT_SHIFT] = np.arange(len(features))
        padded = np.vstack((vectors, np.zeros(vectors.shape[1])), dtype=np.float32)
        return cls(slots, np.append(features, np.uint32(0)), padded)

    def rows(self, features: Array) -> Array:
        rows = self.slots[features >> SLOT_SHIFT]
        return np.where(self.features[rows] == features, rows, np.uint16(len(self.features) - 1))


class Lexicon(NamedTuple):
    words: Table
    share: Array  # float32 for each row of `words`: the share of documents that have the word
    roles: Table  # by `role_features`: what a neighbouring word or mark says a name is


def role_features(beside: Array) -> Array:
    """The items beside names as features that also tell on which side, and how near, they are."""
    return (beside * np.uint32(BESIDE) + np.arange(BESIDE, dtype=np.uint32)) * np.uint32(0x9E3779B1)


@cache
def shipped_lexicon() -> Lexicon:
    """Word vectors are product-quantised: a byte picks three dimensions from a codebook."""
    codes = np.load(DATA / "word-codes.npy")
    with np.load(DATA / "lexicon.npz") as stored:
        parts = stored["codebooks"][np.arange(codes.shape[1]), codes]
        vectors = parts.reshape(len(codes), -1) * stored["lengths"][:, None]
        share = np.append(stored["share"], 0).astype(np.float32)
        roles = Table.of(stored["role_features"], stored["role_vectors"])
        return Lexicon(Table.of(stored["features"], vectors), share, roles)
