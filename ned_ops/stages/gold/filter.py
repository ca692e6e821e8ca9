"""Filter: drops the pages that are tied to several seeds of a name. What is left is the gold."""

from typing import TYPE_CHECKING

from ned_ops.lake.files import Tables
from ned_ops.lake.jobs import Unit
from ned_ops.settings import Settings
from ned_ops.stages.stage import Run, Stage, some

if TYPE_CHECKING:
    from ned_ops.lake.output import Output

_READS = ("seeds", "wiki_ties", "crawl_ties")


class Filter(Stage):
    name = "filter"
    keeps_receipts = True
    suites = ("gold",)
    groups = False

    def identity(self, settings: Settings) -> object:
        return settings.gold.min_entities

    def inputs(self, run: Run) -> Tables:
        return some(run.job.tables, *_READS)

    def plan(self, run: Run) -> list[Unit]:
        return [Unit(self.name)] if "seeds" in run.job.tables else []

    def work(self, run: Run, unit: Unit, out: Output) -> None:
        with run.database() as database:
            database.views(run.job.tables, *_READS)
            rows = database.stream("gold/filter", min_entities=run.settings.gold.min_entities)
            out.write("gold", rows)
            for row in database.rows("gold/funnel"):
                way = f"{row['source']}: {row['direction']}"
                for step in ("one_seed", "kept"):
                    out.counts[f"gold: filter: {way}: {step}"] = row[step]
            for row in database.rows("gold/entropy_classes"):
                for what in ("names", "entities"):
                    out.counts[f"gold: entropy: {row['class']}: {what}"] = row[what]
