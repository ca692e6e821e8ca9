"""The method's face to the stages."""

import math
from functools import cached_property

import pyarrow as pa

from ned_ops.arrays import Array
from ned_ops.features.statistics import Statistics
from ned_ops.methods.adaptive import weights
from ned_ops.methods.adaptive.echoes import Fewer, find_sources, stand_ins
from ned_ops.methods.adaptive.joining import Joiner, join_clusters
from ned_ops.methods.adaptive.lexicon import load_lexicon
from ned_ops.methods.adaptive.model import Model, load_model
from ned_ops.methods.adaptive.parts import cluster_parts
from ned_ops.methods.adaptive.similarity import Space
from ned_ops.methods.interface import Batch, Clusters, Explanation, Joined, Vectors
from ned_ops.settings.adaptive import AdaptiveSettings

VERSION = 16  # raise it when results change, the lexicon included


class Adaptive:
    block_by = "standard_key"
    signature_columns = weights.SIGNATURE_COLUMNS
    mention_columns = weights.MENTION_COLUMNS
    views = weights.STATISTICS_VIEWS

    def __init__(self, settings: AdaptiveSettings) -> None:
        self.settings = settings
        self.threshold = math.log(settings.certainty / (1 - settings.certainty))

    @cached_property
    def model(self) -> Model:
        return load_model(self.settings.model)

    @property
    def identity(self) -> str:
        return f"adaptive {VERSION} {self.model.digest} {self.settings.certainty}"

    def weigh(self, signatures: pa.Table, mentions: pa.Table, statistics: Statistics) -> Vectors:
        return weights.weigh(signatures, mentions, statistics, load_lexicon())

    def cluster(self, parts: Batch, whole: Array) -> Clusters:
        fewer = Fewer.of(parts, find_sources(Space.of(parts.vectors), parts.offsets))
        found = cluster_parts(fewer.space, fewer.offsets, whole, self.model, self.threshold)
        facet, cluster, confidence, cut = (column[fewer.place] for column in found)
        return Clusters(fewer.rows[facet], fewer.rows[cluster], confidence, cut)

    def recluster(self, blocks: Batch, cluster: Array, size: Array, final: bool = True) -> Joined:
        fewer = Fewer.of(blocks, stand_ins(Space.of(blocks.vectors), blocks.offsets, cluster))
        joiner = Joiner(fewer.space, self.model, self.threshold, final)
        given = fewer.place[cluster[fewer.rows]], size[fewer.rows]
        label, confidence = join_clusters(joiner, fewer.offsets, *given)
        return Joined(fewer.rows[label[fewer.place]], confidence[fewer.place])

    def explain(self, vectors: Vectors, first: Array, second: Array) -> Explanation:
        from ned_ops.methods.adaptive.explanation import explain

        return explain(Space.of(vectors), first, second, self.model, self.threshold)
