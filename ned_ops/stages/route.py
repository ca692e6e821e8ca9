"""Route: weighs each document once, and sends it once to each slice that has a mention of it."""

from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from typing import TYPE_CHECKING

import msgspec
import numpy as np
import pyarrow as pa

from ned_ops.lake.database import Database
from ned_ops.lake.files import File, count_rows
from ned_ops.lake.jobs import Unit
from ned_ops.lake.parquet import read_parquet
from ned_ops.lake.releases import Crawl
from ned_ops.methods import load_method
from ned_ops.stages.scope import Scope
from ned_ops.stages.stage import Run, Stage

if TYPE_CHECKING:
    from ned_ops.lake.output import Output
    from ned_ops.lake.slices import Pair
    from ned_ops.methods.interface import Method

UNIT_ROWS = 330_000  # mentions and documents weighed at once
SLICE_MENTIONS = 240_000  # mentions compared at once

# Carried beside the method's own columns, under names that cannot clash with them.
ROUTING = {name: f"route.{name}" for name in ("block", "mention", "part", "whole", "node", "size")}


def count_slices(run: Run) -> int:
    needed = _pieces(count_rows(run.job.tables["routes"]), SLICE_MENTIONS)
    return max(needed, run.settings.shards or 1)


def _pieces(rows: int, most: int) -> int:
    """An even number, so that a pair of workers finishes together, unless there is little to do."""
    return 1 if rows < most // 8 else 2 * -(-rows // (2 * most))


class Route(Stage):
    name = "route"
    mapped = True
    suites = ("routed",)

    def plan(self, run: Run) -> list[Unit]:
        if not count_rows(run.job.tables["routes"]):
            return []
        tables = Scope(run).tables()
        pairs = zip(tables["mentions"], tables["signatures"], strict=True)
        filled = [pair for pair in pairs if pair[0].rows]
        ends = np.cumsum([count_rows(pair) for pair in filled])
        middles = ends - np.diff(ends, prepend=0) // 2 - 1
        piece = (middles * _pieces(int(ends[-1]), UNIT_ROWS) // ends[-1]).tolist()
        runs = groupby(zip(piece, filled, strict=True), key=itemgetter(0))
        groups = [[pair for _, pair in its_pairs] for _, its_pairs in runs]
        return [
            Unit(f"batch {n} of {len(groups)}", {"files": group, "slices": count_slices(run)})
            for n, group in enumerate(groups, 1)
        ]

    def work(self, run: Run, unit: Unit, out: "Output") -> None:
        from ned_ops.features.statistics import Statistics
        from ned_ops.lake.counts import read_counts
        from ned_ops.names.definitions import lend_acronyms

        method, slices = load_method(run.settings), unit.spec["slices"]
        files = msgspec.convert(unit.spec["files"], list[tuple[File, File]])
        signatures, mentions, routes = _gather(run, method, files)
        target = (routes["block"].to_numpy() % slices + routes["part"].to_numpy().clip(0)) % slices
        stored = routes["part"].to_numpy() < 0
        counts = np.bincount(target, minlength=slices)
        out.write("routed", pa.table({"slice": np.arange(slices), "mentions": counts}))
        if not len(routes):
            return
        statistics = Statistics.add_up(read_counts(run.storage, run.job.tables["snapshot"]))
        mentions = lend_acronyms(
            mentions, read_parquet(run.storage, run.job.tables["definitions"][0])
        )
        documents, mentions = method.weigh(signatures, mentions, statistics)
        for name, column in ROUTING.items():
            mentions = mentions.append_column(column, routes[name])
        for table, rows in (("parts", ~stored), ("stored_profiles", stored)):
            if rows.any():
                chosen = np.where(rows, target, -1)
                out.write_slices(table, scatter((documents, mentions), chosen, slices))

    def show(self, run: Run, crawl: Crawl | None, database: Database) -> None:
        database.views(run.job.tables, "routed", "routes")


def scatter(vectors: "Pair", target: np.ndarray, slices: int) -> Iterator["Pair"]:
    """The mentions of each slice in turn. Those with the target -1 go nowhere."""
    from ned_ops.lake.slices import select

    order = np.argsort(target, kind="stable")
    bounds = np.searchsorted(target[order], np.arange(slices + 1))
    return (select(*vectors, order[bounds[n] : bounds[n + 1]]) for n in range(slices))


def _gather(
    run: Run, method: "Method", files: list[tuple[File, File]]
) -> tuple[pa.Table, pa.Table, pa.Table]:
    """The routed mentions of some files, their documents' signatures, and their routes."""
    from ned_ops.lake.slices import concatenate, select

    columns = ["batch", "doc", *method.mention_columns]
    read = [read_parquet(run.storage, mentions, columns) for mentions, _ in files]
    batches = [mentions["batch"][0].as_py() for mentions in read]
    routes = read_parquet(
        run.storage, run.job.tables["routes"][0], None, [("batch", "in", batches)]
    )
    sorted_batches = routes["batch"].to_numpy()
    pairs, their_routes = [], []
    for batch, mentions, (_, signatures) in zip(batches, read, files, strict=True):
        first, last = np.searchsorted(sorted_batches, [batch, batch + 1])
        their_routes.append(routes[first:last])
        documents = read_parquet(run.storage, signatures, method.signature_columns)
        rows = their_routes[-1]["row"].to_numpy()
        pairs.append(select(documents, mentions.drop_columns("batch"), rows))
    return *concatenate(pairs), pa.concat_tables(their_routes)
