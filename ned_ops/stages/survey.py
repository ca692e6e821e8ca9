"""Survey: what only the whole crawl shows. Repeated ids, site-wide boilerplate, words' casing."""

from typing import TYPE_CHECKING

from ned_ops.lake.jobs import Unit
from ned_ops.lake.releases import Crawl
from ned_ops.stages.stage import CrawlStage, Run, some

if TYPE_CHECKING:
    from ned_ops.lake.output import Output

_READS = ("records", "paragraphs", "word_cases")
COMMONEST_WORDS = 1_000_000


class Survey(CrawlStage):
    name = "survey"
    follows = "read"
    suites = ("casing",)

    def plan_crawl(self, run: Run, crawl: Crawl) -> list[Unit]:
        return [Unit(crawl.id, dict(some(crawl.tables, *_READS)), crawl.id)]

    def work(self, run: Run, unit: Unit, out: Output) -> None:
        assert unit.crawl
        tables = run.job.crawls[unit.crawl].tables
        with run.database() as database:
            database.views(tables, "records", "word_cases")
            database.view("all_paragraphs", tables["paragraphs"])
            out.counts["repeats"] = out.write("repeats", database.stream("survey/repeats")).rows
            out.write("boilerplate", database.stream("survey/boilerplate"))
            out.write("casing", database.stream("survey/casing", words=COMMONEST_WORDS))
            out.counts["content"] = database.rows("survey/content")[0]["content"]

    def finish(self, run: Run, crawl: Crawl | None) -> None:
        assert crawl
        super().finish(run, crawl)
        crawl.content = f"{crawl.counts.pop('content'):x}"
        del crawl.tables["paragraphs"], crawl.tables["word_cases"]
