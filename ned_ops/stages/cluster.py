"""Cluster: groups the mentions of each part, and profiles the clusters that others may join."""

from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa

from ned_ops.lake.database import Database
from ned_ops.lake.files import File
from ned_ops.lake.jobs import Unit
from ned_ops.lake.releases import Crawl
from ned_ops.methods import load_method
from ned_ops.stages.route import ROUTING, count_slices, scatter
from ned_ops.stages.scope import Scope
from ned_ops.stages.stage import Run, Stage

if TYPE_CHECKING:
    from ned_ops.lake.output import Output
    from ned_ops.methods.interface import Batch


class Cluster(Stage):
    name = "cluster"
    mapped = sharded = True
    suites = ("clustered",)

    def plan(self, run: Run) -> list[Unit]:
        return slice_units(run) if run.job.counts["to_cluster"] else []

    def work(self, run: Run, unit: Unit, out: "Output") -> None:
        from ned_ops.stages.keys import salt

        loaded = load_groups(run, run.job.tables["parts"], unit, by=("block", "part"))
        if loaded is None:
            return
        parts, route = loaded
        found = load_method(run.settings).cluster(parts, route["whole"][parts.offsets[:-1]])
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

        sampled = ~route["whole"] & ~found.cut & (_rank(found.cluster) < run.settings.profile_size)
        if sampled.any():
            route |= {
                "node": clustered["cluster"],
                "size": np.bincount(found.cluster)[found.cluster],
            }
            documents, mentions = parts.vectors
            for name, column in ROUTING.items():
                mentions = mentions.append_column(column, pa.array(route[name]))
            slices = unit.spec["slices"]
            target = np.where(sampled, route["block"] % slices, -1)
            out.write_slices("profiles", scatter((documents, mentions), target, slices))

    def show(self, run: Run, crawl: Crawl | None, database: Database) -> None:
        database.views(run.job.tables, "routes", "clustered")


def slice_units(run: Run) -> list[Unit]:
    slices = count_slices(run)
    return [
        Unit(f"slice {n + 1} of {slices}", {"slice": n, "slices": slices}) for n in range(slices)
    ]


def load_groups(
    run: Run, files: list[File], unit: Unit, by: tuple[str, ...]
) -> "tuple[Batch, dict[str, np.ndarray]] | None":
    """A slice's mentions in groups, each in order of mention key, and their routing columns."""
    from ned_ops.lake.slices import read_slice
    from ned_ops.methods.interface import Batch, Vectors

    found = read_slice(run.storage, files, unit.spec["slice"])
    if found is None:
        return None
    documents, mentions = found
    route = {name: mentions[column].to_numpy() for name, column in ROUTING.items()}
    order = np.lexsort([route[name] for name in ("mention", *reversed(by))])
    route = {name: values[order] for name, values in route.items()}
    changes = np.any([route[name][1:] != route[name][:-1] for name in by], axis=0)
    offsets = np.concatenate(([0], np.flatnonzero(changes) + 1, [len(order)]))
    vectors = Vectors(documents, mentions.drop_columns(list(ROUTING.values())).take(order))
    return Batch(vectors, offsets), route


def _rank(label: np.ndarray) -> np.ndarray:
    """How many earlier rows have the same label."""
    order = np.argsort(label, kind="stable")
    rank = np.empty(len(label), np.int64)
    rank[order] = np.arange(len(label)) - np.searchsorted(label[order], label[order])
    return rank
