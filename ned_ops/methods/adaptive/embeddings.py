"""Embeddings of a mention's page and of its surroundings, as weighted sums of word vectors."""

from typing import NamedTuple

import numpy as np

from ned_ops.arrays import Array, kernel
from ned_ops.methods.adaptive.lexicon import DIMENSIONS

F = np.float32


class Terms(NamedTuple):
    """Rows of weighted words."""

    offsets: Array  # int64
    words: Array  # uint16 rows of the lexicon
    weights: Array  # float32


@kernel
def add_terms(terms: Terms, row: int, vectors: Array, total: Array) -> None:
    """Add one row's words to `total`, whose extra, last value sums the known words' weights."""
    mass = F(0)
    for at in range(terms.offsets[row], terms.offsets[row + 1]):
        word, weight = terms.words[at], terms.weights[at]
        mass += weight if word < len(vectors) - 1 else F(0)
        for d in range(DIMENSIONS):
            total[d] += weight * vectors[word, d]
    total[DIMENSIONS] += mass


@kernel
def _store(total: Array, centre: Array, pull: float, out: Array, row: int, start: int) -> None:
    """Only the direction is kept, as bytes. A sum of no words has none."""
    top, shift = F(0), pull * total[DIMENSIONS]
    for d in range(DIMENSIONS):
        top = max(top, abs(total[d] - shift * centre[d]))
    scale = F(127) / top if total[DIMENSIONS] > 0.01 and top > 0.001 else F(0)
    for d in range(DIMENSIONS):
        out[row, start + d] = np.int8(np.rint((total[d] - shift * centre[d]) * scale))


@kernel
def embed(
    text: Terms,
    title: Terms,
    doc: Array,
    without: Terms,
    window: Terms,
    vectors: Array,
    centre: Array,
    pull: Array,
) -> Array:
    """For each mention, its page's embedding and then its window's, side by side.

    `without` takes the name's own words out of the page again. A mention that has no window gets
    its page's embedding twice. Each word is moved by `pull` times `centre`.
    """
    out = np.empty((len(doc), 2 * DIMENSIONS), np.int8)
    page, total = np.empty(DIMENSIONS + 1, F), np.empty(DIMENSIONS + 1, F)
    for mention in range(len(doc)):
        if mention == 0 or doc[mention] != doc[mention - 1]:
            page.fill(0)
            add_terms(text, doc[mention], vectors, page)
            add_terms(title, doc[mention], vectors, page)
        for d in range(DIMENSIONS + 1):
            total[d] = page[d]
        add_terms(without, mention, vectors, total)
        _store(total, centre, pull[mention], out, mention, 0)
        if window.offsets[mention] < window.offsets[mention + 1]:
            total.fill(0)
            add_terms(window, mention, vectors, total)
        _store(total, centre, pull[mention], out, mention, DIMENSIONS)
    return out


@kernel
def fits(name: Terms, vectors: Array, embedding: Array) -> Array:
    """The cosine between each name's own words and the sum of its two embeddings."""
    out, total = np.empty(len(embedding), F), np.empty(DIMENSIONS + 1, F)
    for mention in range(len(out)):
        total.fill(0)
        add_terms(name, mention, vectors, total)
        product = mine = theirs = F(0)
        for d in range(DIMENSIONS):
            context = F(embedding[mention, d] + embedding[mention, DIMENSIONS + d])
            product += total[d] * context
            mine += total[d] * total[d]
            theirs += context * context
        out[mention] = product / np.sqrt(mine * theirs + F(1e-6))
    return out
