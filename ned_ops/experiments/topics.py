"""Topics: spherical k-means over TF-IDF bags of words."""

import numpy as np
from scipy import sparse

from ned_ops.arrays import Array, Ragged

DOCUMENTS_PER_TOPIC = 50  # Kalmar and Freitag had 1,023 topics for about 50,000 pages
VOCABULARY = 20_000
ROUNDS = 6


def topics(words: Ragged) -> Array:
    """A topic for each row of words. The same rows in the same order give the same topics."""
    documents = len(words.offsets) - 1
    distinct, column = np.unique(words.values, return_inverse=True)
    shape = documents, max(len(distinct), 1)
    bags = sparse.csr_array((np.ones(len(column), np.float32), column, words.offsets.copy()), shape)
    bags.sum_duplicates()
    frequency = np.bincount(bags.indices, minlength=shape[1])
    bags.data = (1 + np.log(bags.data)) * np.log(
        documents / frequency[bags.indices], dtype=np.float32
    )
    bags = _unit(bags[:, np.argsort(-frequency, kind="stable")[:VOCABULARY]])
    count = min(documents, max(2, documents // DOCUMENTS_PER_TOPIC))
    centres = bags[np.random.default_rng(0).choice(documents, count, replace=False)]
    for _ in range(ROUNDS):
        dense = np.ascontiguousarray(centres.T.toarray())
        nearest = [(bags[at : at + 4096] @ dense).argmax(1) for at in range(0, documents, 4096)]
        topic = np.concatenate(nearest)
        members = np.ones(documents, np.float32), (topic, np.arange(documents))
        centres = _unit(sparse.csr_array(members, (count, documents)) @ bags)
    return topic


def _unit(rows: sparse.csr_array) -> sparse.csr_array:
    norms = np.sqrt(rows.multiply(rows).sum(axis=1)).clip(min=1e-9)
    return sparse.csr_array(sparse.diags_array(1 / norms) @ rows, dtype=np.float32)
