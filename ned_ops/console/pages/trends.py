"""Charts across crawls and releases, from manifests and from what is derived here on demand."""

from collections.abc import Iterator, Sequence
from concurrent.futures import wait
from functools import partial

from fastapi import APIRouter, Response

from ned_ops.console.charts import Chart, chart
from ned_ops.console.index import MEMORY_MB, Row
from ned_ops.console.pages.quality import STAGES
from ned_ops.console.visit import Visiting
from ned_ops.console.watcher import PATIENCE_SECONDS, NothingPublished, Watcher
from ned_ops.lake.database import Database
from ned_ops.lake.files import join_tables
from ned_ops.lake.releases import Crawl, Release, Timing
from ned_ops.lake.storage import Storage
from ned_ops.metrics.tables import BASELINES
from ned_ops.queries.status import crawl_rows
from ned_ops.queries.views import show_gold

router = APIRouter()

MOST_POINTS = 24


@router.get("/trends")
def trends(visit: Visiting) -> Response:
    watcher = visit.watcher
    current, releases = watcher.current, watcher.releases[-MOST_POINTS:]
    if not current.number:
        raise NothingPublished
    crawls = [current.crawls[row["crawl"]] for row in crawl_rows(current)][-MOST_POINTS:]
    shapes = _shapes(watcher, releases)
    with Database(watcher.storage, threads=1) as database:
        data = {
            "crawls": list(_of_crawls(database, crawls)),
            "releases": list(_of_releases(releases, shapes)),
            "scores": list(_of_scores(database, current)),
            "pending": not all(shapes),
        }
    return visit.show("trends", data)


def _of_crawls(database: Database, crawls: list[Crawl]) -> Iterator[Chart]:
    ids, counts = [crawl.id for crawl in crawls], [crawl.counts for crawl in crawls]
    database.views(join_tables(crawl.tables for crawl in crawls), "rejects")
    rejects: dict[str, list[float | None]] = {}
    for row in database.rows("console/reject_reasons"):
        rejects.setdefault(row["reason"], [0] * len(ids))[ids.index(row["crawl"])] = row["rejects"]
    documents = {"documents": [count["documents"] for count in counts]}
    names = {"names a page": [count["mentions"] / max(count["documents"], 1) for count in counts]}
    yield chart("bars", "Documents", "Without repeats, skips and rejects", ids, documents)
    yield chart("bars", "Rejects by reason", "Records that could not be read", ids, rejects)
    yield chart("line", "Names a page", "Mentions over documents", ids, names)
    yield _stage_time("Ingest time", ids, [crawl.timings for crawl in crawls])


def _of_releases(releases: list[Release], shapes: list[Row]) -> Iterator[Chart]:
    labels = [str(release.number) for release in releases]
    for column, title, note, share in (
        ("singletons", "Singleton share", "Entities with one mention", True),
        ("largest", "Largest entity", "In mentions. A jump suggests a runaway merge", False),
        ("churn", "Id churn", "Mentions whose entity id changed", True),
    ):
        points = [shape.get(column) for shape in shapes]
        yield chart("line", title, note, labels, {title.lower(): points}, share=share)
    timings = [release.timings for release in releases]
    skews = {
        stage: [_skew(timing.get(stage)) for timing in timings]
        for stage in ("route", "cluster", "recluster")
    }
    yield chart("line", "Shard skew", "The longest unit over the average. 1 is even", labels, skews)
    yield _stage_time("Resolve time", labels, timings)


def _of_scores(database: Database, release: Release) -> Iterator[Chart]:
    show_gold(database, release)
    scores = database.rows("console/scores")
    for gold in dict.fromkeys(row["gold"] for row in scores):
        rows = [row for row in scores if row["gold"] == gold][-MOST_POINTS:]
        baselines = {b.replace("_", " "): [r[f"{b}_bcubed_f"] for r in rows] for b in BASELINES}
        series = {"ned-ops": [row["bcubed_f"] for row in rows], **baselines}
        labels = [str(row["release"]) for row in rows]
        title, note = f"B-cubed F on gold from {gold}", "Dashed lines are the baselines"
        yield chart("line", title, note, labels, series, dashed=list(baselines))


def _stage_time(title: str, labels: list[str], timings: Sequence[dict[str, Timing]]) -> Chart:
    series = {s: [t[s].seconds if s in t else None for t in timings] for s in STAGES}
    return chart("bars", title, "Seconds of work in each stage", labels, series)


def _skew(timing: Timing | None) -> float | None:
    return timing.longest * timing.units / timing.seconds if timing and timing.seconds else None


def _shapes(watcher: Watcher, releases: list[Release]) -> list[Row]:
    """Empty for a release that has not been measured yet. The newest go first."""
    futures = [
        watcher.later(release.published, partial(_shape, watcher.storage, release), numbers=True)
        for release in reversed(releases)
    ]
    done = wait(futures, PATIENCE_SECONDS).done
    return [future.result() if future in done else {} for future in reversed(futures)]


def _shape(storage: Storage, release: Release) -> Row:
    with Database(storage, MEMORY_MB, threads=1) as database:
        database.view_state(release.tables)
        database.views(release.tables, "lineage")
        return database.rows("console/shape", release=release.number)[0]
