"""What the stages ask of a method: arrays in, labels out, no I/O.

A method's answer for one group must depend on that group's rows and their order alone, never on
what else is in the batch. That is what makes results the same for any number of shards.
"""

from typing import NamedTuple, Protocol

import numpy as np
import pyarrow as pa

from ned_ops.arrays import Array
from ned_ops.features.statistics import Statistics


class Vectors(NamedTuple):
    """Weighted features, in columns of the method's own choosing. The stages only move them."""

    documents: pa.Table  # a row for each document
    mentions: pa.Table  # a row for each mention; `doc` is its row in `documents`


class Batch(NamedTuple):
    """Groups of mentions to compare: parts for `cluster`, whole blocks for `recluster`."""

    vectors: Vectors
    offsets: Array  # int64: group i is mentions `offsets[i]:offsets[i + 1]`, in order of a hash


class Clusters(NamedTuple):
    """A value for each mention. A label is the batch's row of the first mention that shares it."""

    facet: Array  # int64: its tight, first-pass cluster
    cluster: Array  # int64: the union of facets that this part's evidence supports
    confidence: Array  # float32 in [0, 1]; NaN from a method that gives none
    cut: Array  # bool: left alone by a size cut, and never re-clustered


class Joined(NamedTuple):
    """A value for each row of the profiles."""

    label: Array  # int64, as in `Clusters`
    confidence: Array  # float32, for a cluster of one mention; NaN keeps what `cluster` gave

    @classmethod
    def unrated(cls, label: Array) -> Joined:
        return cls(label, np.full(len(label), np.nan, np.float32))


class Evidence(NamedTuple):
    """What one kind of feature says about two sets of mentions."""

    feature: str  # in an analyst's words: "other names on the page"
    weight: float  # in the method's own unit; positive speaks for one entity
    note: str = ""  # "the suffixes differ"
    shared: tuple[int, ...] = ()  # features in common, most telling first; shown as their words


class Explanation(NamedTuple):
    unit: str  # of the weights, the score and the threshold: "log-odds"
    score: float
    threshold: float  # the score at which the method would join them
    evidence: list[Evidence]
    veto: str = ""  # what rules a merge out, whatever else they share: "the suffixes differ"


class Method(Protocol):
    @property
    def block_by(self) -> str:
        """The key of `names.mentions.MENTIONS` that mentions must share to be compared."""

    @property
    def identity(self) -> str:
        """Changes whenever results may: with the code's version, its settings or its model."""

    @property
    def signature_columns(self) -> list[str]:
        """The columns of `features.signatures.SIGNATURES` that `weigh` reads."""

    @property
    def mention_columns(self) -> list[str]:
        """The columns of MENTIONS and CONTEXTS that `weigh` reads, beside `doc`."""

    @property
    def views(self) -> list[str]:
        """The views of the statistics that `weigh` reads."""

    def weigh(self, signatures: pa.Table, mentions: pa.Table, statistics: Statistics) -> Vectors:
        """Vectors for some documents and some of their mentions, which are sorted by `doc`."""

    def cluster(self, parts: Batch, whole: Array) -> Clusters:
        """Group each part's mentions. `whole[i]`: part i is all of its block, so this is final."""

    def recluster(self, blocks: Batch, cluster: Array, size: Array, final: bool = True) -> Joined:
        """Join the clusters of different parts and crawls.

        Each cluster is present as its profile, a sample of its mentions. `cluster` labels them,
        and `size` is how many mentions the cluster has in all. Unless `final`, each group is only
        a stretch of its block, and what is left apart will be compared again.
        """

    def explain(self, vectors: Vectors, first: Array, second: Array) -> Explanation:
        """Why two sets of rows are together or apart. `vectors` is a sample of their block."""
