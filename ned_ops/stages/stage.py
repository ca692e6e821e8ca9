"""What a stage is: it plans units of work, does one unit, and names what its gate checks."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar

from ned_ops.lake.database import Database
from ned_ops.lake.files import Tables, digest
from ned_ops.lake.jobs import Job, Unit
from ned_ops.lake.releases import Crawl, Release, load_release
from ned_ops.lake.storage import Storage
from ned_ops.settings import Settings

if TYPE_CHECKING:
    from ned_ops.lake.output import Output


@dataclass
class Run:
    """A job, opened against its lake."""

    storage: Storage
    job: Job

    @cached_property
    def settings(self) -> Settings:
        return Settings.model_validate(self.job.settings)

    @cached_property
    def parent(self) -> Release:
        return load_release(self.storage, self.job.parent)

    def database(self) -> Database:
        memory = self.settings.task_memory_mb // (2 if self.job.flow == "ingest" else 1)
        return Database(self.storage, memory, self.settings.workers)


class Stage(ABC):
    name: ClassVar[str]
    version: ClassVar[int] = 1  # raise it when the stage's output changes
    mapped: ClassVar[bool] = False  # whether its units get tasks of their own
    sharded: ClassVar[bool] = False  # whether the `shards` setting counts those tasks
    suites: ClassVar[tuple[str, ...]] = ()  # tables to check, each by expectations/<table>.json
    groups: ClassVar[bool] = True  # whether a change to it can change the entities
    keeps_receipts: ClassVar[bool] = False  # so that later jobs can use its units too

    def identity(self, settings: Settings) -> object:
        """The settings that the stage reads and the digest of any model, as JSON values."""
        return None

    def inputs(self, run: Run) -> object:
        """What every unit depends on, beside its own spec. By default, all that came before."""
        job = run.job
        return job.parent, job.request, job.tables, {c.id: c.tables for c in job.crawls.values()}

    def plan(self, run: Run) -> list[Unit]:
        return [Unit(self.name)]

    @abstractmethod
    def work(self, run: Run, unit: Unit, out: Output) -> None: ...

    def finish(self, run: Run, crawl: Crawl | None) -> None:  # noqa: B027
        """Update the job, now that the outputs of all units are in it."""

    def show(self, run: Run, crawl: Crawl | None, database: Database) -> None:
        """Put the tables that the gate reads in the database."""
        database.views(crawl.tables if crawl else run.job.tables, *self.suites)


class CrawlStage(Stage):
    """A stage whose output belongs to one crawl. It runs for the crawls where that is stale."""

    follows: ClassVar[str | None] = None

    def stamp(self, crawl: Crawl, settings: Settings) -> str:
        before = crawl.stamps.get(self.follows or "")
        return digest(self.name, self.version, self.identity(settings), before)

    def is_stale(self, crawl: Crawl, settings: Settings) -> bool:
        return crawl.stamps.get(self.name) != self.stamp(crawl, settings)

    def inputs(self, run: Run) -> object:
        return None  # each unit's spec lists its files

    def plan(self, run: Run) -> list[Unit]:
        stale = (crawl for crawl in run.job.crawls.values() if self.is_stale(crawl, run.settings))
        return [unit for crawl in stale for unit in self.plan_crawl(run, crawl)]

    @abstractmethod
    def plan_crawl(self, run: Run, crawl: Crawl) -> list[Unit]: ...

    def finish(self, run: Run, crawl: Crawl | None) -> None:
        assert crawl
        crawl.stamps[self.name] = self.stamp(crawl, run.settings)


def bundle[Item](items: Iterable[Item], size: Callable[[Item], int], most: int) -> list[list[Item]]:
    """Runs of items whose sizes add up to `most` or less. A larger item is alone."""
    bundles: list[list[Item]] = []
    total = 0
    for item in items:
        if not bundles or total + size(item) > most:
            bundles.append([])
            total = 0
        bundles[-1].append(item)
        total += size(item)
    return bundles


def even_pieces(total: int, most: int) -> int:
    """An even number, so that a pair of workers finishes together, unless there is little to do."""
    return 1 if total < most // 8 else 2 * -(-total // (2 * most))


def balance[Item](
    items: Sequence[Item], size: Callable[[Item], int], most: int
) -> list[list[Item]]:
    """Runs of items, about equal in size, and about `most` or less. No size may be 0."""
    total, before = sum(map(size, items)), 0
    runs: list[list[Item]] = [[] for _ in range(even_pieces(total, most))]
    for item in items:
        runs[(before + size(item) // 2) * len(runs) // total].append(item)
        before += size(item)
    return [run for run in runs if run]


def some(tables: Tables, *names: str) -> Tables:
    return {name: tables[name] for name in names if name in tables}


def show_counts(database: Database, counts: dict[str, int]) -> None:
    """Let a gate compare a table with what earlier stages counted."""
    database.run("views/counts", names=list(counts), numbers=list(counts.values()))
