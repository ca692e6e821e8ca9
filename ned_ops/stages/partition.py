"""Partition: decides, for each mention of a touched block, whether and where it is clustered."""

from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa

from ned_ops.lake.database import Database
from ned_ops.lake.jobs import Unit
from ned_ops.lake.releases import Crawl
from ned_ops.methods import load_method
from ned_ops.stages.scope import Scope
from ned_ops.stages.stage import Run, Stage, show_counts

if TYPE_CHECKING:
    from ned_ops.lake.output import Output

STRETCH_MENTIONS = 96_000  # of a larger block, that are joined before the block as a whole is


class Partition(Stage):
    name = "partition"
    version = 2
    suites = ("routes",)

    def work(self, run: Run, unit: Unit, out: Output) -> None:
        from ned_ops.features.statistics import sum_counts
        from ned_ops.lake.counts import read_counts
        from ned_ops.names.definitions import with_blocks
        from ned_ops.stages.corrected import corrected_mentions

        scope, settings = Scope(run), run.settings
        method, tables = load_method(settings), scope.tables()
        counts = read_counts(run.storage, tables.get("statistics", []))
        out.write("snapshot", sum_counts(counts, method.views))
        with run.database() as database:
            database.views(tables, "pages")
            database.view_table("mentions", tables, "stored_mentions")
            definitions = with_blocks(database.table("partition/definitions"))
            database.load("definitions", definitions)
            out.write("definitions", definitions)
            dropped = scope.tables([] if scope.everything else scope.dropped)
            database.view_table("mentions", dropped, "dropped")
            database.view_state(scope.base.tables)
            database.load("crawls", _dates(list(run.job.crawls.values())))
            database.load("corrected", corrected_mentions(scope.request))
            database.load("originals", _originals(database))
            database.run(
                "partition/live",
                block_by=method.block_by,
                everything=scope.everything,
                arrivals=[crawl.id for crawl in scope.arrivals],
            )
            database.run("partition/placement", growth=settings.regroup_growth)
            out.write("previous", database.scan("previous"))
            out.write("placement", database.scan("placement"))
            sizes = {"part_size": settings.part_size, "profile_size": settings.profile_size}
            sizes["stretch_parts"] = max(STRETCH_MENTIONS // settings.part_size, 2)
            out.write("routes", database.stream("partition/routes", **sizes))
            out.counts.update(database.rows("partition/counts")[0])

    def show(self, run: Run, crawl: Crawl | None, database: Database) -> None:
        database.views(run.job.tables, "routes")
        show_counts(database, run.job.counts | {"part_size": run.settings.part_size})


def _dates(crawls: list[Crawl]) -> pa.Table:
    dates = pa.array([crawl.date for crawl in crawls], pa.timestamp("us", "UTC"))
    return pa.table({"crawl": pa.array([crawl.id for crawl in crawls], pa.string()), "date": dates})


def _originals(database: Database) -> pa.Table:
    """For each page that has copies, the one page that stands for them all."""
    from ned_ops.methods.components import components

    database.run("partition/sketches")
    database.keep("edges", "survey/copies")
    pages = database.table("partition/copied")["page"].to_numpy()
    edges = (
        (np.searchsorted(pages, batch["page"]), np.searchsorted(pages, batch["other"]))
        for batch in database.scan("edges")
    )
    return pa.table({"page": pages, "original": pages[components(len(pages), edges)]})
