"""The beginning and end of an experiment: a design in, tables and a report out."""

import io
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import PurePosixPath
from typing import NamedTuple

import msgspec
import pyarrow as pa

from ned_ops.errors import LakeError, UsageError
from ned_ops.experiments.design import Design, variants
from ned_ops.lake.files import count_rows
from ned_ops.lake.gold import gold_tables
from ned_ops.lake.jobs import Job
from ned_ops.lake.parquet import read_parquet
from ned_ops.lake.releases import Release
from ned_ops.lake.storage import Storage
from ned_ops.readers.files import find_files
from ned_ops.readers.source import locate
from ned_ops.settings import Settings
from ned_ops.stages.cleanup import close_job
from ned_ops.stages.experiment.prepare import design_of
from ned_ops.stages.extract import Extract
from ned_ops.stages.stage import Run
from ned_ops.stages.statistics import Count


class Results(NamedTuple):
    runs: pa.Table  # a row for each gold, variant, sample and seed
    matches: pa.Table  # the paper's Tables 4 and 5
    information: pa.Table  # Kalmar and Freitag's Table 1
    report: str  # the path of the HTML report; the tables are beside it, as CSV


def begin_experiment(
    storage: Storage,
    release: Release,
    settings: Settings,
    design: Design,
    gold: Sequence[str] = (),
    output: str | None = None,
    information: bool = True,
) -> Run:
    """Each gold argument is scored apart. By default: evaluate.gold, else Wikipedia's gold."""
    variants(design, settings)  # a bad value is refused now
    if not release.crawls:
        raise LakeError(f"Nothing has been published in {storage.url} yet. See `ned-ops run`.")
    as_built = Settings.model_validate(release.settings)
    stages = (Extract(), Count())
    if any(stage.is_stale(c, as_built) for stage in stages for c in release.crawls.values()):
        raise LakeError("An older ned-ops extracted this release. Run `ned-ops rebuild` first.")
    gold = list(dict.fromkeys(gold or settings.evaluate.gold))
    if not gold and not count_rows(gold_tables(storage, release).get("gold", [])):
        raise UsageError("An experiment needs gold. Give --gold FILE, or run `ned-ops gold` first.")
    if output and locate(output)[0].isfile(locate(output)[1]):
        raise UsageError(f"{output} is a file. Give a folder for the tables and the report.")
    stems = [PurePosixPath(path).name.partition(".")[0] for path in gold]
    request = {
        "design": design,
        "gold": {
            s if s and stems.count(s) == 1 else p: p for s, p in zip(stems, gold, strict=True)
        },
        "versions": find_files(gold, settings.read),
        "information": information,
        "output": output,
    }
    job = Job(
        flow="experiment",
        settings=settings.model_dump(mode="json"),
        request=msgspec.to_builtins(request),
        parent=release.number,
    )
    return Run(storage, job)


def finish_experiment(run: Run) -> Results:
    from pyarrow import csv

    from ned_ops.experiments.matching import matches
    from ned_ops.experiments.report import render
    from ned_ops.experiments.tables import INFORMATION, MATCHES

    job, design = run.job, design_of(run)
    runs = pa.concat_tables(read_parquet(run.storage, file) for file in job.tables["runs"])
    runs = runs.sort_by([("mentions", "descending"), ("gold", "ascending")])
    informed = [read_parquet(run.storage, file) for file in job.tables.get("information", [])]
    tables = {
        "runs": runs,
        "matches": pa.Table.from_pylist(matches(runs.to_pylist(), design.reference or 1), MATCHES),
        "information": informed[0] if informed else INFORMATION.empty_table(),
    }
    now = datetime.now(UTC)
    folder = job.request["output"] or run.storage.locate(
        f"experiments/{now:%Y%m%dT%H%M%S}-{job.id[:4]}"
    )
    fs, root = locate(folder)
    fs.makedirs(root, exist_ok=True)
    for name, table in tables.items():
        csv.write_csv(table, text := io.BytesIO())
        fs.pipe_file(f"{root}/{name}.csv", text.getvalue())
    page = render(
        design, job.parent, now, **{name: table.to_pylist() for name, table in tables.items()}
    )
    fs.pipe_file(f"{root}/report.html", page.encode())
    close_job(run)
    return Results(**tables, report=f"{folder.rstrip('/')}/report.html")
