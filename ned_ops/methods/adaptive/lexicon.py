"""What is known of common English words: how frequent each is, and a static embedding."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ned_ops.arrays import Array

DATA = Path(__file__).parent / "data"
DIMENSIONS = 96
SLOT_SHIFT = 12  # a feature's top 20 bits are its slot; no two known words share one


class Lexicon(NamedTuple):
    """A row for each known word, and a last one, of zeros, for all the others."""

    features: Array
    share: Array  # float32: the share of documents that have the word
    vectors: Array  # float32
    slots: Array  # uint16: the row that each slot holds

    @property
    def unknown(self) -> int:
        return len(self.features) - 1

    def rows(self, features: Array) -> Array:
        rows = self.slots.take(features >> SLOT_SHIFT)
        return np.where(self.features.take(rows) == features, rows, np.uint16(self.unknown))


@cache
def load_lexicon(folder: Path = DATA) -> Lexicon:
    """Vectors are product-quantised: each byte of a word's code picks three of its dimensions."""
    codes = np.load(folder / "word-codes.npy")
    with np.load(folder / "lexicon.npz") as stored:
        directions = stored["codebooks"][np.arange(codes.shape[1]), codes].reshape(len(codes), -1)
        columns = stored["features"], stored["share"], directions * stored["lengths"][:, None]
    slots = np.full(1 << (32 - SLOT_SHIFT), len(codes), np.uint16)
    slots[columns[0] >> SLOT_SHIFT] = np.arange(len(codes))
    features, share, vectors = (np.insert(column, len(codes), 0, axis=0) for column in columns)
    return Lexicon(features, share.astype(np.float32), vectors.astype(np.float32), slots)
