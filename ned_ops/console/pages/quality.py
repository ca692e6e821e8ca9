"""The gates' results, each crawl's funnel and rejects, and the tab on a DAG run."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any

import msgspec
from fastapi import APIRouter, HTTPException, Response

from ned_ops.console.index import Row
from ned_ops.console.visit import PageNumber, Paging, Text, Visit, Visiting
from ned_ops.console.watcher import NotReady
from ned_ops.lake.database import Database
from ned_ops.lake.holds import load_holds
from ned_ops.lake.releases import Crawl
from ned_ops.quality.results import Check, GateResult
from ned_ops.queries.status import crawl_row, status_of
from ned_ops.stages.flows import FLOWS

router = APIRouter()

STAGES = list(dict.fromkeys(stage.name for flow in FLOWS.values() for stage in flow))
_FRESH_STARTS = ("read", "partition")  # of an ingest, and of a resolve's own work
_SEVERITY = ("stopped", "warned", "passed")


@router.get("/")
def grid(visit: Visiting, page: PageNumber = 1) -> Response:
    release = visit.watcher.current
    rows = _rows(visit, visit.watcher.gates.read())
    paging = Paging(page, len(rows))
    holds = [hold for hold in load_holds(visit.watcher.storage) if hold.parent == release.number]
    data = {
        "lake": visit.watcher.storage.url,
        "status": status_of(release),
        "holds": [hold.id for hold in holds if not hold.approved_by],
        "stages": _stages(rows),
        "rows": rows[paging.offset :][: paging.size],
        "paging": paging,
    }
    return visit.show("quality", data)


@router.get("/gate")
def gate(visit: Visiting, job: Text, stage: Text, crawl: Text = "") -> Response:
    for result in reversed(visit.watcher.gates.read()):
        if (result.job, result.stage) == (job, stage) and (not crawl or crawl in result.crawls):
            return visit.show("gate", {"gate": _gate(result)})
    raise HTTPException(404, "That gate has no stored result.")


@router.get("/crawl")
def crawl(visit: Visiting, id: Text, reason: Text = "", page: PageNumber = 1) -> Response:
    published = visit.watcher.current.crawls.get(id)
    rows = [row for row in _rows(visit, visit.watcher.gates.read()) if row["crawl"] == id]
    if not rows and not published:
        raise HTTPException(404, "This lake has no such crawl.")
    data: dict[str, Any] = {"crawl": id, "stages": _stages(rows), "rows": rows, "funnel": None}
    if published:
        data |= _rejects(visit, published, reason, page)
        data["funnel"] = _funnel(visit, published)
        data["pending"] = data["funnel"]["assigned"] is None
    return visit.show("crawl", data)


@router.get("/run")
def run(visit: Visiting, dag: Text, run: Text) -> Response:
    done = visit.host.jobs_of(dag, run.replace(" ", "+"))  # a run's id has no spaces
    results = [result for result in visit.watcher.gates.read() if result.job in done.jobs]
    elsewhere = [lake for lake in done.lakes if lake != visit.watcher.storage.url]
    rows = _rows(visit, results)
    data = {
        "elsewhere": elsewhere,
        "release": None if elsewhere else done.release,
        "stages": _stages(rows),
        "rows": rows,
        "gates": [_gate(result) for result in results if _outcome(result) != "passed"],
    }
    return visit.show("run", data)


def _rows(visit: Visit, results: Iterable[GateResult]) -> list[Row]:
    """The latest attempt at each crawl, and each job that added none. The newest come first."""
    rows: dict[tuple[str | None, str | None], Row] = {}
    for result in results:
        outcome = _outcome(result)
        for crawl_id in result.crawls or [None]:  # type: ignore[list-item]
            row = rows.setdefault((crawl_id, None if crawl_id else result.job), {"cells": {}})
            if outcome == "stopped" or result.stage in _FRESH_STARTS:
                earlier = STAGES[: STAGES.index(result.stage)] if result.stage in STAGES else STAGES
                row["cells"] = {name: c for name, c in row["cells"].items() if name in earlier}
            row["cells"][result.stage] = {"outcome": outcome, "job": result.job}
            row |= {"crawl": crawl_id, "checked": result.checked}
    for row in rows.values():
        published = visit.watcher.current.crawls.get(row["crawl"])
        row["documents"] = published.counts["documents"] if published else None
    return sorted(rows.values(), key=lambda row: row["checked"], reverse=True)


def _stages(rows: list[Row]) -> list[str]:
    return [stage for stage in STAGES if any(stage in row["cells"] for row in rows)]


def _outcome(result: GateResult) -> str:
    return min((check.outcome for check in result.checks), key=_SEVERITY.index, default="passed")


def _gate(result: GateResult) -> Row:
    checks = sorted(result.checks, key=lambda check: _SEVERITY.index(check.outcome))
    return msgspec.structs.asdict(result) | {
        "outcome": _outcome(result),
        "checks": [*map(_check, checks)],
    }


def _check(check: Check) -> Row:
    rows = [msgspec.json.decode(row) for row in check.rows]
    columns = list(dict.fromkeys(column for row in rows for column in row))
    return msgspec.structs.asdict(check) | {"rows": rows, "columns": columns}


def _funnel(visit: Visit, crawl: Crawl) -> Row:
    funnel = crawl_row(crawl) | {"named_documents": None, "assigned": None}
    with suppress(NotReady):
        index = visit.index
        indexed = index.release.crawls.get(crawl.id)
        if indexed and indexed.tables == crawl.tables:
            funnel |= index.assigned.get(crawl.id, {"named_documents": 0, "assigned": 0})
    return funnel


def _rejects(visit: Visit, crawl: Crawl, reason: str, page: int) -> Row:
    with Database(visit.watcher.storage, threads=1) as database:
        database.views(crawl.tables, "rejects")
        reasons = {r["reason"]: r["rejects"] for r in database.rows("console/reject_reasons")}
        paging = Paging(page, reasons.get(reason, 0) if reason else sum(reasons.values()))
        rejects = database.rows(
            "console/rejects", reason=reason, skipped=paging.offset, most=paging.size
        )
    return {"reasons": reasons, "reason": reason, "rejects": rejects, "paging": paging}
