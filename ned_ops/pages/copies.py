"""Sketches by which sql/survey/copies.sql finds pages that are copies, exact or nearly so.

A sketch is a one-permutation MinHash of a page's runs of three words: each run is hashed into
one of 128 bins, which keeps its least hash. The share of bins on which two pages agree estimates
the Jaccard similarity of their runs.
"""

import numpy as np
import pyarrow as pa

from ned_ops.arrays import Array, kernel
from ned_ops.text.hashing import FNV_PRIME, combine, keys_of, mix
from ned_ops.text.tokens import Tokens

BINS = 128
BANDS = 16  # pages with a similarity of 0.85 agree on a whole band 99 times in 100
_BIN_SHIFT = np.uint64(57)  # leaves the top log2(BINS) bits
_EMPTY = np.uint64(2**64 - 1)

SKETCHES = pa.schema(
    [
        ("doc_id", pa.string()),
        ("content_hash", pa.int64()),
        ("words", pa.int32()),
        ("text_key", pa.int64()),  # of the words in order, whatever their case and punctuation
        ("title_key", pa.int64()),
        ("minima", pa.list_(pa.uint16())),  # 16 bits of each bin's least hash; 0 if it is empty
        ("bands", pa.list_(pa.int64())),  # a key of each group of bins; 0 if all are empty
    ]
)


def sketch(documents: pa.Table, tokens: Tokens) -> pa.Table:
    """One row for each document, given the tokens of its `text`."""
    least, text_keys = _least_hashes(tokens.offsets, tokens.word)
    minima = np.where(least == _EMPTY, 0, least % np.uint64(0xFFFF) + np.uint64(1))
    minima = minima.astype("<u2").ravel()
    halves = minima.view("<i8").reshape(-1, 2)  # a band is eight bins
    band = np.tile(np.arange(BANDS), len(documents))
    bands = combine(combine(band, halves[:, 0]), halves[:, 1]) * halves.any(axis=1)
    rows = np.arange(len(documents) + 1, dtype=np.int32)
    columns = [
        documents["doc_id"],
        documents["content_hash"],
        np.diff(tokens.offsets).astype(np.int32),
        text_keys.view(np.int64),
        keys_of(documents["title"]),
        pa.ListArray.from_arrays(rows * BINS, minima),
        pa.ListArray.from_arrays(rows * BANDS, bands),
    ]
    return pa.table(columns, schema=SKETCHES)


@kernel
def _least_hashes(offsets: Array, words: Array) -> tuple[Array, Array]:
    least = np.empty((len(offsets) - 1, BINS), np.uint64)
    text_keys = np.empty(len(offsets) - 1, np.uint64)
    for row in range(len(text_keys)):
        for slot in range(BINS):
            least[row, slot] = _EMPTY
        key = pair = np.uint64(0)
        for at in range(offsets[row], offsets[row + 1]):
            word = np.uint64(words[at])
            run = mix(pair * FNV_PRIME + word)
            pair = (pair << np.uint64(32)) | word
            key = key * FNV_PRIME + run
            slot = int(run >> _BIN_SHIFT)
            least[row, slot] = min(least[row, slot], run)
        text_keys[row] = key
    return least, text_keys
