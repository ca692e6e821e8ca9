"""Seeds: the articles that each ambiguous name may mean, and their neighbours in the dump."""

from typing import TYPE_CHECKING

from ned_ops.lake.database import Database
from ned_ops.lake.jobs import Unit
from ned_ops.stages.stage import Run, Stage

if TYPE_CHECKING:
    from ned_ops.lake.output import Output

LEAST_MB, MB_A_THREAD = 128, 256


class Seeds(Stage):
    name = "seeds"
    suites = ("seeds",)

    def inputs(self, run: Run) -> object:
        return run.job.tables

    def plan(self, run: Run) -> list[Unit]:
        return [Unit(self.name)] if run.job.request["unread"] else []

    def work(self, run: Run, unit: Unit, out: Output) -> None:
        with _small_database(run) as database:
            database.views(run.job.tables, "wiki_pages", "wiki_titles", "wiki_links", "wiki_urls")
            database.run("gold/articles")
            for table in ("seeds", "neighbours", "approaches", "dumped"):
                out.write(table, database.stream(f"gold/{table}"))
            (counts,) = database.rows("gold/seed_counts")
            out.counts.update({f"gold: {what}": count for what, count in counts.items()})


def _small_database(run: Run) -> Database:
    """DuckDB fills what it is given, and these joins spill cheaply, so it gets little."""
    files = run.job.tables["wiki_links"] + run.job.tables["wiki_titles"]
    wanted = max(sum(file.size for file in files) // 2 >> 20, LEAST_MB)
    megabytes = min(wanted, run.settings.task_memory_mb)
    threads = min(max(megabytes // MB_A_THREAD, 1), run.settings.workers or 3)
    return Database(run.storage, megabytes, threads)
