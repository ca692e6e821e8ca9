"""Mentions of a name are linked when their pages share other names."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from ned_ops.arrays import Array, frozen, numbers, ragged
from ned_ops.features.statistics import Statistics
from ned_ops.methods.interface import Batch, Clusters, Evidence, Explanation, Joined, Vectors
from ned_ops.methods.linkgraph import graph, reclustering
from ned_ops.methods.linkgraph.weights import weigh_names
from ned_ops.settings.linkgraph import LinkgraphSettings
from ned_ops.text.hashing import features_of

VERSION = 1


@dataclass(frozen=True)
class Linkgraph:
    settings: LinkgraphSettings

    @property
    def block_by(self) -> str:
        return "name_key"

    @property
    def identity(self) -> str:
        return f"linkgraph {VERSION} {self.settings.model_dump_json()}"

    @property
    def signature_columns(self) -> list[str]:
        return ["names", "name_counts"]

    @property
    def mention_columns(self) -> list[str]:
        return ["name_key"]

    @property
    def views(self) -> list[str]:
        return ["total", "names", *(["name_occurrences"] if self.settings.weight == "mi" else [])]

    def weigh(self, signatures: pa.Table, mentions: pa.Table, statistics: Statistics) -> Vectors:
        own = features_of(numbers(mentions["name_key"]))
        documents = weigh_names(signatures, statistics, self.settings)
        return Vectors(documents, pa.table({"doc": mentions["doc"], "own": own}))

    def cluster(self, parts: Batch, whole: Array) -> Clusters:
        s, space = self.settings, _Space(parts.vectors)
        offsets, jaccard = frozen(parts.offsets), s.similarity == "jaccard"
        facet = graph.link_groups(
            *space.rows, offsets, s.max_features, jaccard, s.s_min, s.k_pos, space.dense
        )
        cut = np.bincount(facet)[facet] < s.min_cluster
        facet[cut] = np.flatnonzero(cut)
        cluster = self._merge(space, parts.offsets, np.flatnonzero(whole), facet, 1.0 - cut)
        return Clusters(facet, cluster, np.full(len(facet), np.nan, np.float32), cut)

    def recluster(self, blocks: Batch, cluster: Array, size: Array, final: bool = True) -> Joined:
        mass = size / np.bincount(cluster)[cluster]
        groups = np.arange(len(blocks.offsets) - 1)
        return Joined.unrated(
            self._merge(_Space(blocks.vectors), blocks.offsets, groups, cluster, mass)
        )

    def explain(self, vectors: Vectors, first: Array, second: Array) -> Explanation:
        """The strongest link between the two sides; one is enough to join them."""
        s, space = self.settings, _Space(vectors)
        rows = graph.mention_vectors(*space.rows, s.max_features)
        jaccard = s.similarity == "jaccard"
        score, one, other = graph.strongest_link(
            rows, first.astype(np.int64), second.astype(np.int64), jaccard, space.dense
        )
        mine, theirs = (slice(rows.offsets[row], rows.offsets[row + 1]) for row in (one, other))
        shared = rows.feature[mine][np.isin(rows.feature[mine], rows.feature[theirs])]
        features = tuple(space.features[shared].tolist())
        note = f"{len(features)} in common" if features else "none in common"
        evidence = Evidence("other names on the page", score, note, features)
        return Explanation(f"{s.similarity} similarity", score, s.s_min, [evidence])

    def _merge(
        self, space: _Space, offsets: Array, groups: Array, label: Array, mass: Array
    ) -> Array:
        s, merged = self.settings, label.astype(np.int64)
        steps = reclustering.Steps(*(getattr(s, name) for name in reclustering.Steps._fields))
        reclustering.recluster_groups(
            *space.rows, frozen(offsets), s.max_features, groups, mass, steps, space.dense, merged
        )
        return merged


class _Space:
    """Vectors with their features numbered from 0, so that a dense array can hold one."""

    def __init__(self, vectors: Vectors) -> None:
        features = ragged(vectors.documents["features"])
        both = np.concatenate((features.values, numbers(vectors.mentions["own"])))
        encoded = pa.array(both).dictionary_encode()
        number, own = np.split(encoded.indices.to_numpy().copy(), [len(features.values)])
        weights = ragged(vectors.documents["weights"]).values
        documents = graph.Rows(features.offsets.copy(), number, weights.copy())
        self.rows = documents, numbers(vectors.mentions["doc"]), own
        self.features = numbers(encoded.dictionary)
        self.dense = np.zeros(len(self.features), np.float32)
