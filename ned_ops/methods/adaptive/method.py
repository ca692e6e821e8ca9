"""The method's face to the stages."""

import math
from functools import cached_property

import numpy as np
import pyarrow as pa

from ned_ops.arrays import Array
from ned_ops.features.statistics import Statistics
from ned_ops.methods.adaptive import weights
from ned_ops.methods.adaptive.joining import GROUP, caution_for, join_clusters
from ned_ops.methods.adaptive.lexicon import load_lexicon
from ned_ops.methods.adaptive.merging import merge_groups
from ned_ops.methods.adaptive.model import Model, load_model
from ned_ops.methods.adaptive.network import probabilities
from ned_ops.methods.adaptive.similarity import Space
from ned_ops.methods.interface import Batch, Clusters, Explanation, Joined, Vectors
from ned_ops.settings.adaptive import AdaptiveSettings

VERSION = 7  # raise it when results change, the lexicon included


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
        """A part of more than GROUP mentions is merged in equal pieces, which are then joined."""
        space, offsets = Space.of(parts.vectors), parts.offsets
        sizes, rows = np.diff(offsets), np.arange(offsets[-1])
        pieces = -(-sizes // GROUP)
        part = np.repeat(np.arange(len(sizes)), pieces)
        piece = np.arange(len(part)) - (np.cumsum(pieces) - pieces)[part]
        bounds = np.append(offsets[part] + sizes[part] * piece // pieces[part], len(rows))
        # A merge cannot be undone, so close calls wait until the whole block is seen. The fewer
        # mentions a piece has, the more readily the model would take them for one entity.
        caution = (1 + 50 * pieces / sizes).clip(max=3) + caution_for(sizes)
        caution[whole & (pieces == 1)] = 0
        facet, cluster, doubts = merge_groups(
            space, rows, bounds, self.model, self.threshold, caution=caution[part]
        )
        confidence = probabilities(self.model.confidence, doubts)
        size = np.bincount(cluster)[cluster] * np.repeat(pieces > 1, sizes)  # 0: left as it is
        cluster = self._join(space, offsets, cluster, size, np.where(whole, 0, caution)).label
        return Clusters(facet, cluster, confidence, np.zeros(len(rows), bool))

    def recluster(self, blocks: Batch, cluster: Array, size: Array) -> Joined:
        return self._join(Space.of(blocks.vectors), blocks.offsets, cluster, size, 0.0)

    def explain(self, vectors: Vectors, first: Array, second: Array) -> Explanation:
        from ned_ops.methods.adaptive.explanation import explain

        return explain(Space.of(vectors), first, second, self.model, self.threshold)

    def _join(
        self, space: Space, offsets: Array, label: Array, size: Array, least_caution: Array | float
    ) -> Joined:
        confidence = Joined.unrated(label).confidence

        def merge(rows: Array, groups: Array, start: Array, caution: Array) -> Array:
            merged = merge_groups(space, rows, groups, self.model, self.threshold, start, caution)
            lone = (size[rows] == 1) & (np.bincount(start)[start] == 1)
            confidence[rows[lone]] = probabilities(self.model.confidence, merged.doubts[lone])
            return merged.cluster

        return Joined(join_clusters(space, offsets, label, size, merge, least_caution), confidence)
