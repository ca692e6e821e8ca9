"""Cluster: groups the mentions of each part, and profiles the clusters that others may join."""

from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa

from ned_ops.lake.database import Database
from ned_ops.lake.jobs import Unit
from ned_ops.lake.releases import Crawl
from ned_ops.methods import load_method
from ned_ops.stages.scope import Scope
from ned_ops.stages.shuffle import PROFILE, addresses_of, receive, slice_units, with_routing
from ned_ops.stages.stage import Run, Stage

if TYPE_CHECKING:
    from ned_ops.lake.output import Output
    from ned_ops.methods.interface import Clusters, Method, Vectors


class Cluster(Stage):
    name = "cluster"
    mapped = sharded = True
    suites = ("clustered",)

    def plan(self, run: Run) -> list[Unit]:
        return slice_units(run) if run.job.counts["to_cluster"] else []

    def work(self, run: Run, unit: Unit, out: Output) -> None:
        from ned_ops.lake.slices import NOWHERE
        from ned_ops.stages.keys import salt

        loaded = receive(run, unit, profiles=False)
        if loaded is None:
            return
        parts, route = loaded
        method, most = load_method(run.settings), run.settings.profile_size
        found = method.cluster(parts, route["whole"][parts.offsets[:-1]])
        stretched = np.flatnonzero((route["stretch"] >= 0) & ~found.cut)
        stretched = stretched[np.argsort(route["mention"][stretched])]
        stretches = route["stretch"][stretched]
        for stretch in np.unique(stretches):
            _join_stretch(method, parts.vectors, found, stretched[stretches == stretch], most)
        names = route["mention"] ^ salt(Scope(run).number)
        clustered = {
            "block": route["block"],
            "mention": route["mention"],
            "cluster": names[found.cluster],
            "facet": names[found.facet],
            "confidence": pa.array(found.confidence, mask=np.isnan(found.confidence)),
            "cut": found.cut,
        }
        out.write("clustered", pa.table(clustered))

        sampled = ~route["whole"] & ~found.cut
        sampled[sampled] = _rank(found.cluster[sampled], route["mention"][sampled]) < most
        if sampled.any():
            route |= {
                "part": np.full_like(route["part"], PROFILE),
                "node": clustered["cluster"],
                "size": np.bincount(found.cluster)[found.cluster].astype(route["size"].dtype),
            }
            documents, mentions = parts.vectors
            addresses = np.where(sampled, addresses_of(route, unit.spec["slices"]), NOWHERE)
            out.write_slices("profiles", (documents, with_routing(mentions, route)), addresses)

    def show(self, run: Run, crawl: Crawl | None, database: Database) -> None:
        database.views(run.job.tables, "routes", "clustered")


def _join_stretch(
    method: Method, vectors: Vectors, found: Clusters, rows: np.ndarray, most: int
) -> None:
    """Join, in `found`, the clusters of some rows. So a huge block sends few profiles home."""
    from ned_ops.lake.slices import select
    from ned_ops.methods.interface import Batch, Vectors

    _, cluster, size = np.unique(found.cluster[rows], return_inverse=True, return_counts=True)
    sample = np.flatnonzero(_rank(cluster, np.arange(len(rows))) < most)
    first = np.unique(cluster[sample], return_index=True)[1]
    profiles = Batch(Vectors(*select(*vectors, rows[sample])), np.array([0, len(sample)]))
    joined = method.recluster(profiles, first[cluster[sample]], size[cluster[sample]], final=False)
    found.cluster[rows] = rows[sample[joined.label[first[cluster]]]]
    revised = joined.confidence[first[cluster]]
    found.confidence[rows] = np.where(np.isnan(revised), found.confidence[rows], revised)


def _rank(label: np.ndarray, key: np.ndarray) -> np.ndarray:
    """How many rows have the same label and a lower key."""
    order = np.lexsort((key, label))
    rank = np.empty(len(label), np.int64)
    rank[order] = np.arange(len(label)) - np.searchsorted(label[order], label[order])
    return rank
