"""Evaluate: scores what is about to be published, and holds it back if it is clearly worse."""

from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from ned_ops.errors import InputError
from ned_ops.lake.database import Database
from ned_ops.lake.files import Tables, count_rows, digest
from ned_ops.lake.gold import gold_tables
from ned_ops.lake.holds import Hold, load_hold, save_hold
from ned_ops.lake.jobs import Unit
from ned_ops.lake.releases import Crawl
from ned_ops.readers.files import find_files
from ned_ops.settings import Settings
from ned_ops.stages.identify import deltas
from ned_ops.stages.scope import Scope
from ned_ops.stages.scrub import forgetter
from ned_ops.stages.stage import Run, Stage, show_counts, some

if TYPE_CHECKING:
    from ned_ops.lake.output import Output
    from ned_ops.metrics.evaluate import Change
    from ned_ops.queries.evaluation import Trial

NO_GOLD = (
    "There is no gold standard, so this release is not scored. `ned-ops gold` builds one from "
    "Wikipedia, and the setting evaluate.gold takes your own."
)


class Evaluate(Stage):
    """In a gold job, it scores the current release against the new gold, and stops nothing."""

    name = "evaluate"
    suites = ("scores",)
    groups = False

    def identity(self, settings: Settings) -> object:
        return settings.evaluate.tolerance

    def inputs(self, run: Run) -> object:
        return super().inputs(run), run.job.forgotten

    def plan(self, run: Run) -> list[Unit]:
        job, own = run.job, _own_gold(run)
        job.tables |= some(gold_tables(run.storage, run.parent), "scores")
        if not (own or count_rows(job.tables.get("gold", []))) or not job.crawls:
            job.notes += [NO_GOLD] * (_is_resolve(run) and not job.parent)
            return []
        hold = load_hold(run.storage, hold_id(run)) if _guards(run) else None
        approval = {"approved_by": hold.approved_by, "reason": hold.reason} if hold else {}
        return [
            Unit(self.name, {"own": own, "approval": approval if hold and hold.approved_by else {}})
        ]

    def work(self, run: Run, unit: Unit, out: Output) -> None:
        from ned_ops.metrics.tables import STORED
        from ned_ops.queries.evaluation import Trial, gold_sets

        own = run.settings.evaluate.gold if unit.spec["own"] else ()
        number, rows = run.job.parent + _is_resolve(run), []
        for name, gold in gold_sets(run.storage, run.job.tables, own).items():
            trial = Trial(run.storage, _scored_tables(run), gold)
            its_rows = trial.rows(name)
            if change := _change(run, trial):
                difference, low, high = change
                worse = high < -run.settings.evaluate.tolerance
                its_rows[0] |= {"change": difference, "change_low": low, "change_high": high}
                its_rows[0] |= {"worse": worse, **(unit.spec["approval"] if worse else {})}
                out.counts["worse scores"] += worse
            if scores := trial.scopes.get("covered"):
                out.write("name_scores", _labelled(run, scores.names, number, name))
                out.write("confusion", _labelled(run, scores.confusion, number, name))
            rows += its_rows
        for file in run.job.tables.get("scores", []):
            out.adopt("scores", file)
        stamp = {"release": number, "scored": datetime.now(UTC)}
        out.write("scores", pa.Table.from_pylist([row | stamp for row in rows], STORED["scores"]))

    def finish(self, run: Run, crawl: Crawl | None) -> None:
        job = run.job
        if job.counts.get("worse scores") and _guards(run) and not job.units[0].spec["approval"]:
            change, now = Scope(run).request.change, datetime.now(UTC)
            hold = Hold(
                id=hold_id(run),
                stopped=now,
                parent=job.parent,
                change=change,
                settings=job.settings,
            )
            save_hold(run.storage, hold)

    def show(self, run: Run, crawl: Crawl | None, database: Database) -> None:
        database.view("scores", run.job.tables["scores"][-1:])
        show_counts(database, {"guarded": int(_guards(run))})


def hold_id(run: Run) -> str:
    """An approval is for one release: these crawls, settings and corrections on this parent."""
    request = Scope(run).request
    crawls = {crawl.id: crawl.content for crawl in run.job.crawls.values()}
    return digest(run.job.parent, crawls, request.stamp, [c.id for c in request.corrections])[:8]


def _is_resolve(run: Run) -> bool:
    return run.job.flow == "resolve"


def _guards(run: Run) -> bool:
    """New crawls and new groupings. A rollback, a removal or a correction is a person's choice."""
    if not (_is_resolve(run) and run.job.gates_bind):
        return False
    request = Scope(run).request
    regrouped = request.change.rebuild or request.stamp != run.parent.stamp
    return request.change.rollback is None and (bool(request.change.add) or regrouped)


def _own_gold(run: Run) -> list[Any]:
    """The user's gold files, with their versions."""
    try:
        return find_files(run.settings.evaluate.gold, run.settings.read)
    except InputError as error:
        if _guards(run):
            raise InputError(f"The setting evaluate.gold: {error}") from None
        run.job.warnings.append(f"Your gold files were not scored. {error}")
        return []


def _scored_tables(run: Run) -> Tables:
    if not _is_resolve(run):
        return run.parent.all_tables()
    scope = Scope(run)
    return scope.tables() | deltas(scope, run.job.tables)


def _change(run: Run, trial: Trial) -> Change | None:
    """Since the current release, on the gold mentions whose documents both have."""
    from ned_ops.metrics.evaluate import compare
    from ned_ops.queries.evaluation import Trial

    if not (_is_resolve(run) and run.job.parent and trial.scopes):
        return None
    before = Trial(run.storage, run.parent.all_tables(), trial.covered)
    shared = before.covered
    if not len(shared):
        return None
    after = trial.scopes["covered"] if len(shared) == len(trial.covered) else trial.score(shared)
    return compare(before.score(shared), after)


def _labelled(run: Run, table: pa.Table, release: int, gold: str) -> pa.Table:
    """Ready to store. The user's own gold may still hold what the lake has forgotten."""
    if run.job.forgotten:
        forgotten = forgetter(run.storage, run.job.forgotten)
        for column in {"name", "entity"} & set(table.column_names):
            table = table.filter(~forgotten.tainted(table[column]))
    table = table.append_column("release", pa.repeat(release, len(table)))
    return table.append_column("gold", pa.repeat(gold, len(table)))
