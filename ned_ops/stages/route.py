"""Route: weighs each document once, and sends it once to each slice that has a mention of it."""

from typing import TYPE_CHECKING

import msgspec
import numpy as np
import pyarrow as pa

from ned_ops.lake.database import Database
from ned_ops.lake.files import count_rows
from ned_ops.lake.jobs import Unit
from ned_ops.lake.parquet import read_parquet
from ned_ops.lake.releases import Crawl
from ned_ops.methods import load_method
from ned_ops.stages.scope import Scope
from ned_ops.stages.shuffle import ROUTING, addresses_of, band_width, count_slices, with_routing
from ned_ops.stages.stage import Run, Stage, balance

if TYPE_CHECKING:
    from ned_ops.lake.output import Output

UNIT_ROWS = 330_000  # mentions and documents weighed at once


class Route(Stage):
    name = "route"
    mapped = True
    suites = ("routed",)

    def plan(self, run: Run) -> list[Unit]:
        from ned_ops.lake.signatures import twins_of

        if not count_rows(run.job.tables["routes"]):
            return []
        groups = balance(twins_of(Scope(run).tables()), count_rows, UNIT_ROWS)
        return [
            Unit(f"batch {n} of {len(groups)}", {"files": group, "slices": count_slices(run)})
            for n, group in enumerate(groups, 1)
        ]

    def work(self, run: Run, unit: Unit, out: Output) -> None:
        from ned_ops.features.statistics import Statistics
        from ned_ops.lake.counts import read_counts
        from ned_ops.lake.signatures import Twins, by_batch, gather
        from ned_ops.names.definitions import lend_acronyms

        storage, tables = run.storage, run.job.tables
        method, slices = load_method(run.settings), unit.spec["slices"]
        batches = by_batch(storage, msgspec.convert(unit.spec["files"], list[Twins]))
        routes = read_parquet(storage, tables["routes"][0], None, [("batch", "in", list(batches))])
        routing = {name: routes[name].to_numpy() for name in ROUTING}
        addresses = addresses_of(routing, slices)
        slice_, mentions = np.unique(addresses // 2, return_counts=True)
        out.write("routed", pa.table({"slice": slice_, "mentions": mentions}))
        if not len(routes):
            return

        columns = method.signature_columns, method.mention_columns
        signatures, mentions = gather(storage, batches, routes, *columns)
        mentions = lend_acronyms(mentions, read_parquet(storage, tables["definitions"][0]))
        statistics = Statistics.add_up(read_counts(storage, tables["snapshot"]))
        documents, mentions = method.weigh(signatures, mentions, statistics)
        del signatures, statistics  # a third of this unit's memory
        width = band_width(slices)
        pair = documents, with_routing(mentions, routing)
        out.write_slices("parts" if width == 1 else "bands", pair, addresses // width)

    def show(self, run: Run, crawl: Crawl | None, database: Database) -> None:
        database.views(run.job.tables, "routed", "routes")
