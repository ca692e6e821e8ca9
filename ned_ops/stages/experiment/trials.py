"""Trials: each variant on each sample, through the real stages, in a lake that is thrown away."""

import copy
import tempfile
import time
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec
import pyarrow as pa

from ned_ops.experiments.design import draws, variants
from ned_ops.lake.files import Tables, checked_location, count_rows, files_of
from ned_ops.lake.jobs import Change, Job, Unit
from ned_ops.lake.parquet import read_parquet
from ned_ops.lake.releases import Crawl
from ned_ops.lake.storage import Storage
from ned_ops.settings import Settings
from ned_ops.stages import runner
from ned_ops.stages.experiment.prepare import design_of
from ned_ops.stages.identify import deltas
from ned_ops.stages.scope import Request, Scope
from ned_ops.stages.stage import CrawlStage, Run, Stage

if TYPE_CHECKING:
    from ned_ops.lake.output import Output


class Trials(Stage):
    name = "trials"
    mapped = True
    suites = ("runs",)

    def plan(self, run: Run) -> list[Unit]:
        design = design_of(run)
        return [
            Unit(
                f"{variant.settings.method} {variant.label} on {share:.4g}, seed {seed}",
                {"variant": number, "draw": draw},
            )
            for number, variant in enumerate(variants(design, run.settings))
            for draw, (share, seed) in enumerate(draws(design))
        ]

    def work(self, run: Run, unit: Unit, out: Output) -> None:
        from ned_ops.experiments.tables import RUNS

        design, draw = design_of(run), unit.spec["draw"]
        variant = variants(design, run.settings)[unit.spec["variant"]]
        share, seed = draws(design)[draw]
        sample = _sample_tables(run, draw, len(draws(design)))
        row = {
            "method": variant.settings.method,
            "variant": variant.label,
            "sample": share,
            "seed": seed,
        }
        with tempfile.TemporaryDirectory(prefix="ned-ops-") as folder:
            trial = _begin_trial(run, variant.settings, sample, folder)
            began = time.process_time()
            _group(trial)
            row["cpu_seconds"] = round(time.process_time() - began, 2)
            row["documents"] = count_rows(sample["pages"])
            golds = (read_parquet(run.storage, file) for file in run.job.tables["trial_gold"])
            rows = [row | _scored(trial, sample, gold) for gold in golds]
        out.write("runs", pa.Table.from_pylist(rows, RUNS))


def _sample_tables(run: Run, draw: int, count: int) -> Tables:
    """Every sample wrote as many files to a table as any other, and they are in order."""
    tables = {}
    for name in ("mentions", "signatures", "pages", "statistics"):
        files = run.job.tables[f"sample_{name}"]
        each = len(files) // count
        tables[name] = files[draw * each : (draw + 1) * each]
    return tables


def _begin_trial(run: Run, settings: Settings, sample: Tables, folder: str) -> Run:
    storage = Storage(folder)
    for file in files_of(sample):
        target = Path(storage.locate(file.path))
        target.parent.mkdir(parents=True, exist_ok=True)
        run.storage.fs.get_file(checked_location(run.storage, file), str(target))
    # Rows name their own crawl, so one crawl may list all the files. The others give their dates.
    crawls = {c.id: Crawl(id=c.id, date=c.date) for c in run.parent.crawls.values()}
    next(iter(crawls.values())).tables = sample
    request = msgspec.to_builtins(Request(Change(rebuild=True), "", [], []))
    return Run(
        storage,
        Job(
            flow="resolve",
            settings=settings.model_dump(mode="json"),
            crawls=crawls,
            request=request,
        ),
    )


def _group(trial: Run) -> None:
    """The stages that make entities of mentions. Nothing is published, so nothing is gated."""
    from ned_ops.stages.flows import FLOWS

    for gated in FLOWS["resolve"]:
        if gated.groups and not isinstance(gated, CrawlStage):
            stage = copy.copy(gated)
            stage.suites = ()  # type: ignore[misc]
            runner.plan(trial, stage)
            runner.work(trial, stage, trial.job.units)
            runner.conclude(trial, stage)


def _scored(trial: Run, sample: Tables, gold: pa.Table) -> dict[str, Any]:
    """Gold mentions outside the sample count as missing."""
    from ned_ops.queries.evaluation import Trial, compact

    tables = sample | {"documents": sample["pages"]} | deltas(Scope(trial), trial.job.tables)
    scored = Trial(trial.storage, tables, compact(gold))
    summary = scored.score(scored.gold).summary
    found = summary["bcubed_f"] if summary["missing"] < summary["mentions"] else None
    if found is not None and summary["missing"]:
        found = scored.score(scored.found).summary["bcubed_f"]
    return summary | {"gold": gold["gold"][0].as_py(), "found_bcubed_f": found}
