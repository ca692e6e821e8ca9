"""Invented mentions, weighed and ready for the `adaptive` method."""

import numpy as np

from ned_ops.features.statistics import Statistics, count_features
from ned_ops.methods.adaptive.method import Adaptive
from ned_ops.methods.interface import Batch, Vectors
from ned_ops.settings.adaptive import AdaptiveSettings
from tests.features.describing import described

METHOD = Adaptive(AdaptiveSettings())


def weighed(records, word="Rivera"):
    """The vectors of the mentions whose name has the word, and their documents' ids."""
    signatures, mentions = described(records)
    mentions = mentions.filter([word in name for name in mentions["name"].to_pylist()])
    given = (
        signatures.select(METHOD.signature_columns),
        mentions.select(["doc", *METHOD.mention_columns]),
    )
    vectors = METHOD.weigh(*given, Statistics.add_up([count_features(signatures)]))
    return vectors, [records[doc]["id"] for doc in mentions["doc"].to_pylist()]


def batch(vectors, *groups):
    groups = groups or [range(len(vectors.mentions))]
    rows = np.array([row for group in groups for row in group], np.int64)
    offsets = np.cumsum([0, *map(len, groups)])
    return Batch(Vectors(vectors.documents, vectors.mentions.take(rows)), offsets)


def clustered(vectors, *groups, method=METHOD):
    parts = batch(vectors, *groups)
    return method.cluster(parts, np.ones(len(parts.offsets) - 1, bool))


def partition(labels):
    return sorted(np.flatnonzero(np.asarray(labels) == label).tolist() for label in set(labels))
