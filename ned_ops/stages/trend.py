"""Trend: compares a crawl with those published for the dates just before it."""

import math
from collections.abc import Iterator
from datetime import datetime
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from ned_ops.lake.database import Database
from ned_ops.lake.files import join_tables
from ned_ops.lake.jobs import Unit
from ned_ops.lake.releases import Crawl
from ned_ops.quality.ranges import Range, by_ratio, by_rise
from ned_ops.settings import Settings
from ned_ops.stages.ingest import ingested_path
from ned_ops.stages.stage import Run, Stage

if TYPE_CHECKING:
    from ned_ops.lake.output import Output

FEWEST_CRAWLS, MOST_CRAWLS = 3, 8
FEWEST_DOCUMENTS = 20  # in a smaller crawl, a share or an average is mostly chance

_Measured = tuple[str, float, Range, str | None]  # the measure, what was seen, and an example


class Trend(Stage):
    name = "trend"
    suites = ("trend",)
    groups = False

    def identity(self, settings: Settings) -> object:
        return settings.gates.trends

    def plan(self, run: Run) -> list[Unit]:
        (crawl,) = run.job.crawls.values()
        if run.settings.gates.trends == "off" or crawl.same_as(run.parent.crawls.get(crawl.id)):
            return []
        recent = [other.id for other in _recent(run, crawl)]
        return [Unit(crawl.id, {"recent": recent})] if len(recent) >= FEWEST_CRAWLS else []

    def work(self, run: Run, unit: Unit, out: Output) -> None:
        (crawl,) = run.job.crawls.values()
        recent = [run.parent.crawls[crawl_id] for crawl_id in unit.spec["recent"]]
        with run.database() as database:
            rows = [
                {
                    "measure": measure,
                    "seen": _rounded(seen),
                    **{name: _rounded(value) for name, value in ordinary._asdict().items()},
                    "example": example or "",
                    "compared_with": f"{len(recent)} crawls, {recent[0].id} to {recent[-1].id}",
                    "outside": not ordinary.low <= seen <= ordinary.high,
                    "stops": run.settings.gates.trends == "stop",
                }
                for measure, seen, ordinary, example in _measures(database, crawl, recent)
            ]
        out.write("trend", pa.Table.from_pylist(rows))


def _recent(run: Run, crawl: Crawl) -> list[Crawl]:
    """Oldest first. A crawl without a date has that of its ingest."""
    others = [
        other
        for other in run.parent.crawls.values()
        if other.id != crawl.id and other.counts["documents"] >= FEWEST_DOCUMENTS
    ]
    if len(others) < FEWEST_CRAWLS:
        return []
    ingested = {entry.path: entry.modified for entry in run.storage.entries("ingested")}

    def when(other: Crawl) -> float:
        return _seconds(other.date) or ingested.get(ingested_path(other.id), 0)

    now = _seconds(crawl.date) or math.inf
    return sorted((other for other in others if when(other) <= now), key=when)[-MOST_CRAWLS:]


def _measures(database: Database, crawl: Crawl, recent: list[Crawl]) -> Iterator[_Measured]:
    def measured(query: str, table: str, of: Crawl) -> dict[str, Any]:
        database.views(of.tables, table)
        return database.rows(f"trend/{query}")[0]

    def shares(query: str, table: str, crawls: list[Crawl]) -> list[float]:
        return [measured(query, table, of)["share"] for of in crawls]

    documents = crawl.counts["documents"]
    sizes = [other.counts["documents"] for other in recent]
    yield "documents", documents, by_ratio(sizes, 0.65, 3), None
    if documents < FEWEST_DOCUMENTS:
        return
    chance, latest = 1 / math.sqrt(documents), recent[-FEWEST_CRAWLS:]
    yield "names a page", _names(crawl), by_ratio([*map(_names, recent)], 0.5, 3), None

    largest = measured("sites", "documents", crawl)
    ordinary = by_rise(shares("sites", "documents", recent), max(0.2, 2 * chance))
    yield "share of the largest site", largest["share"], ordinary, largest["site"]

    # Text is the one costly column, so that of earlier crawls is read only to excuse this one.
    garbled, rise = measured("garbled", "documents", crawl), max(0.1, chance)
    earlier = shares("garbled", "documents", latest) if garbled["share"] > rise else [0.0]
    yield "share of garbled pages", garbled["share"], by_rise(earlier, rise), garbled["doc_id"]

    database.views(join_tables(other.tables for other in latest), "statistics")
    database.run("trend/common_words")
    familiar, *usual = shares("familiar", "statistics", [crawl, *latest])
    yield "share of familiar words", familiar, by_ratio(usual, 0.25, math.inf), None


def _names(crawl: Crawl) -> float:
    return crawl.counts["mentions"] / crawl.counts["documents"]


def _seconds(date: datetime | None) -> float | None:
    return date.timestamp() if date else None


def _rounded(value: float) -> float:
    return round(float(value), 0 if value >= 100 else 3)
