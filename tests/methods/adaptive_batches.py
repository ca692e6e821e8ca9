"""Invented mentions, weighed and ready for the `adaptive` method."""

import numpy as np

from ned_ops.arrays import Ragged, ragged
from ned_ops.features.statistics import Statistics, count_features
from ned_ops.methods.adaptive.method import Adaptive
from ned_ops.methods.interface import Batch, Vectors
from ned_ops.settings.adaptive import AdaptiveSettings
from tests.corpus import annotated
from tests.features.describing import described

METHOD = Adaptive(AdaptiveSettings())


def weighed(records, word="Rivera"):
    """The vectors of the mentions whose name has the word, and their documents' ids."""
    signatures, mentions = described(records)
    mentions = mentions.filter([word in name for name in mentions["name"].to_pylist()])
    return _weigh(signatures, mentions), [records[doc]["id"] for doc in mentions["doc"].to_pylist()]


def worded(features, kind):
    """A mention of that type for each row of word features. The lexicon holds no spellings."""
    text = "[Zentrix] " + " ".join(f"w{n}" for n in range(features.shape[1]))
    signatures, mentions = described([annotated(str(n), text) for n in range(len(features))])
    words = ragged(signatures["words"])
    values = words.values.reshape(len(features), -1).copy()
    values[:, 1:] = features
    column = Ragged(words.offsets, values.ravel()).to_arrow()
    signatures = signatures.drop_columns("words").append_column("words", column)
    return _weigh(
        signatures, mentions.drop_columns("type").append_column("type", [[kind] * len(values)])
    )


def _weigh(signatures, mentions):
    given = (
        signatures.select(METHOD.signature_columns),
        mentions.select(["doc", *METHOD.mention_columns]),
    )
    return METHOD.weigh(*given, Statistics.add_up([count_features(signatures)]))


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
