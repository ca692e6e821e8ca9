"""Word vectors under which contexts of one name are alike. Names are the only labels."""

import numpy as np
import scipy.linalg
import scipy.sparse as sp
from numpy.random import Generator
from sklearn.cluster import KMeans
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from ned_ops.arrays import Array
from ned_ops.methods.adaptive.lexicon import DIMENSIONS

TOPICS = 192
STEPS, BATCH, RATE, TEMPERATURE = 600, 1024, 0.12, 0.1
CODE_BYTES = 32


def learn_vectors(
    pages: sp.csr_array,
    windows: sp.csr_array,
    doc: Array,
    mate: Array,
    general: Array,
    random: Generator,
) -> Array:
    """`pages` and `windows` are rows of weighted words. Window i is on the page `doc[i]`, and is
    of the same name as window `mate[i]`. `general` has a pretrained vector for each word."""
    pages = normalize(pages)
    mass = pages.sum(axis=0) / pages.sum()

    def centred(vectors: Array) -> Array:
        return (vectors - mass @ vectors).astype(np.float32)

    _, strengths, topics = randomized_svd(pages, TOPICS, n_iter=3, random_state=0)
    base = np.hstack([centred(normalize(part)) for part in (general, topics.T * strengths**0.5)])
    some = random.choice(len(doc), min(len(doc), 60_000), replace=False)
    of_pages = normalize(pages @ base)
    pairs = [
        (normalize(windows[some] @ base), normalize(windows[mate[some]] @ base)),
        (of_pages[doc[some]], of_pages[doc[mate[some]]]),
    ]
    return centred(_contrast(base @ _discriminants(pairs), windows, mate, random))


def _discriminants(pairs: list[tuple[Array, Array]]) -> Array:
    """The directions in which names differ most, for how much one name's contexts do."""
    total = sum(one.T @ one for one, _ in pairs)
    within = np.sum([(one - other).T @ (one - other) / 2 for one, other in pairs], axis=0)
    within += np.eye(len(within)) * np.trace(within) / len(within)
    directions = scipy.linalg.eigh(np.asarray(total, float), within.astype(float))[1]
    return directions[:, ::-1][:, :DIMENSIONS].astype(np.float32)


def _contrast(vectors: Array, windows: sp.csr_array, mate: Array, random: Generator) -> Array:
    """Each window must pick its mate out of a batch. AdaGrad, with one rate for each word."""
    vectors = vectors / np.sqrt((vectors**2).sum(axis=1).mean())
    squares = np.full((len(vectors), 1), 0.01, np.float32)
    for _ in range(STEPS):
        some = random.choice(len(mate), BATCH)
        batch = windows[np.concatenate((some, mate[some]))]
        sums = batch @ vectors
        lengths = np.linalg.norm(sums, axis=1, keepdims=True) + 1e-6
        unit = sums / lengths
        odds = np.exp(unit[:BATCH] @ unit[BATCH:].T / TEMPERATURE)
        error = odds / odds.sum(axis=1, keepdims=True) + odds / odds.sum(axis=0)
        error[np.diag_indices(BATCH)] -= 2
        pull = np.vstack((error @ unit[BATCH:], error.T @ unit[:BATCH]))
        gradient = batch.T @ ((pull - unit * (pull * unit).sum(axis=1, keepdims=True)) / lengths)
        squares += np.einsum("ij,ij->i", gradient, gradient)[:, None]
        gradient *= RATE / np.sqrt(squares)
        vectors -= gradient
    return vectors


def quantise(vectors: Array, random: Generator) -> tuple[Array, Array, Array]:
    """Codes, codebooks and lengths. A random rotation first spreads the variance evenly."""
    rotation = np.linalg.qr(random.normal(size=(DIMENSIONS, DIMENSIONS)))[0].astype(np.float32)
    slices = np.split(normalize(vectors) @ rotation, CODE_BYTES, axis=1)
    fits = [
        KMeans(256, init="random", n_init=1, max_iter=10, random_state=0).fit(s) for s in slices
    ]
    codes = np.column_stack([fit.labels_ for fit in fits]).astype(np.uint8)
    lengths = np.linalg.norm(vectors, axis=1).astype(np.float16)
    return codes, np.stack([fit.cluster_centers_ for fit in fits]), lengths
