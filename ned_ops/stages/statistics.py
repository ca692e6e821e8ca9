"""Statistics: how common each feature is in one crawl. Crawls add up to a release's snapshot."""

from typing import TYPE_CHECKING

from ned_ops.lake.database import Database
from ned_ops.lake.jobs import Unit
from ned_ops.lake.releases import Crawl
from ned_ops.stages.stage import CrawlStage, Run, show_counts

if TYPE_CHECKING:
    from ned_ops.lake.output import Output


class Count(CrawlStage):
    name = "statistics"
    follows = "extract"
    suites = ("statistics",)

    def plan_crawl(self, run: Run, crawl: Crawl) -> list[Unit]:
        return [Unit(crawl.id, {"tallies": crawl.tables["tallies"]}, crawl.id)]

    def work(self, run: Run, unit: Unit, out: Output) -> None:
        from ned_ops.features.statistics import sum_counts
        from ned_ops.lake.counts import read_counts

        assert unit.crawl
        tallies = read_counts(run.storage, run.job.crawls[unit.crawl].tables["tallies"])
        out.write("statistics", sum_counts(tallies))

    def finish(self, run: Run, crawl: Crawl | None) -> None:
        assert crawl
        super().finish(run, crawl)
        del crawl.tables["tallies"]

    def show(self, run: Run, crawl: Crawl | None, database: Database) -> None:
        assert crawl
        super().show(run, crawl, database)
        show_counts(database, crawl.counts)
