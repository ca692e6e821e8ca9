"""Recluster: joins a block's clusters across its parts, and with the entities stored so far."""

from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa

from ned_ops.lake.database import Database
from ned_ops.lake.jobs import Unit
from ned_ops.lake.releases import Crawl
from ned_ops.methods import load_method
from ned_ops.stages.shuffle import receive, slice_units
from ned_ops.stages.stage import Run, Stage

if TYPE_CHECKING:
    from ned_ops.lake.output import Output


class Recluster(Stage):
    name = "recluster"
    version = 2
    mapped = sharded = True
    suites = ("merges",)

    def plan(self, run: Run) -> list[Unit]:
        return slice_units(run) if run.job.counts["to_recluster"] else []

    def work(self, run: Run, unit: Unit, out: Output) -> None:
        from ned_ops.text.hashing import combine

        loaded = receive(run, unit, profiles=True)
        if loaded is None:
            return
        blocks, route = loaded
        block, node = route["block"], route["node"]
        # An entity that a correction spread over two blocks is a node in each.
        _, first, index = np.unique(combine(block, node), return_index=True, return_inverse=True)
        joined = load_method(run.settings).recluster(blocks, first[index], route["size"])
        merged, confidence = (column[first] for column in joined)
        merges = {"block": block[first], "node": node[first], "merged": node[merged]}
        merges["confidence"] = pa.array(confidence, mask=np.isnan(confidence))
        out.write("merges", pa.table(merges))

    def show(self, run: Run, crawl: Crawl | None, database: Database) -> None:
        database.views(run.job.tables, "routes", "clustered", "merges")
