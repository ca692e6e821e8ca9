"""Identify: applies corrections, gives each group its lasting id, and writes what changed."""

from typing import TYPE_CHECKING

from ned_ops.lake.database import Database
from ned_ops.lake.files import Tables, count_rows, join_tables
from ned_ops.lake.jobs import Unit
from ned_ops.lake.releases import Crawl
from ned_ops.methods import cuts_lone_mentions
from ned_ops.stages.scope import Scope
from ned_ops.stages.stage import Run, Stage, show_counts, some

if TYPE_CHECKING:
    from ned_ops.lake.output import Output


class Identify(Stage):
    name = "identify"
    suites = ("resolved", "lineage", "assignments")

    def work(self, run: Run, unit: Unit, out: Output) -> None:
        from ned_ops.stages.corrected import load_moves
        from ned_ops.stages.keys import salt

        scope = Scope(run)
        with run.database() as database:
            database.views(run.job.tables, "placement", "previous", "clustered", "merges")
            database.run(
                "identify/groups",
                salt=salt(scope.number),
                release=scope.number,
                everything=scope.everything,
                lone_is_cut=cuts_lone_mentions(run.settings),
            )
            load_moves(database, scope.request)
            database.run("identify/entities")
            out.write("resolved", database.stream("identify/resolved"))
            out.write("members", database.stream("identify/members"))
            out.write("clusters", database.stream("identify/clusters"))
            out.counts.update(database.rows("identify/counts")[0])
            if scope.base is not run.parent:
                _show_rollback(database, run, deltas(scope, out.tables))
            out.write("lineage", database.stream("identify/lineage"))

    def show(self, run: Run, crawl: Crawl | None, database: Database) -> None:
        scope = Scope(run)
        database.views(run.job.tables, "resolved", "lineage")
        # Only new crawls are checked as analysts will see them; the rest passed in their day.
        arrived = scope.tables(None if scope.everything else scope.arrivals)
        database.views(arrived, "mentions", "documents")
        database.view_state(deltas(scope, run.job.tables))
        database.run("identify/assignments", everything=scope.everything)
        show_counts(database, run.job.counts | {"arrived": count_rows(arrived.get("mentions", []))})


def deltas(scope: Scope, written: Tables) -> Tables:
    """The members and clusters of the new release."""
    kept = {} if scope.everything else scope.base.tables
    return join_tables(some(tables, "members", "clusters") for tables in (kept, written))


def _show_rollback(database: Database, run: Run, restored: Tables) -> None:
    """Lineage must lead from the release that users have, not from the one built on."""
    for name, tables in (("before", run.parent.tables), ("after", restored)):
        database.view_state(tables)
        database.keep(name, "identify/whole_state")
    database.run("identify/rollback")
