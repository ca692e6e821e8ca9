"""Prepare and sample: the gold to score against, and a small crawl for each sample."""

from typing import TYPE_CHECKING

import msgspec
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ned_ops.errors import InputError
from ned_ops.experiments.design import Design, draws, variants
from ned_ops.lake.files import File
from ned_ops.lake.gold import gold_tables
from ned_ops.lake.jobs import Unit
from ned_ops.lake.parquet import read_parquet
from ned_ops.methods import load_method
from ned_ops.stages.read import with_address
from ned_ops.stages.stage import Run, Stage

if TYPE_CHECKING:
    from ned_ops.lake.output import Output


def design_of(run: Run) -> Design:
    return msgspec.convert(run.job.request["design"], Design)


class Prepare(Stage):
    name = "prepare"

    def work(self, run: Run, unit: Unit, out: Output) -> None:
        from ned_ops.queries.evaluation import Trial, gold_sets, own_gold

        files = run.job.request["gold"]
        sets = {} if files else gold_sets(run.storage, gold_tables(run.storage, run.parent), ())
        sets |= {name: own_gold([path]) for name, path in files.items()}
        for name, gold in sets.items():
            trial = Trial(run.storage, run.parent.all_tables(), gold)
            if rows := len(trial.covered):
                out.write("trial_gold", trial.covered.append_column("gold", pa.repeat(name, rows)))
                with trial.opened() as database:
                    out.write("trial_blocks", database.stream("experiments/blocks"))
        if not out.tables:
            raise InputError("The gold has no document of this lake, so nothing can be scored.")


class Sample(Stage):
    """Statistics are of the whole sample, but only the blocks of gold names are kept to cluster."""

    name = "sample"
    mapped = True

    def plan(self, run: Run) -> list[Unit]:
        return [
            Unit(f"{share:.4g} of the documents, seed {seed}", {"share": share, "seed": seed})
            for share, seed in draws(design_of(run))
        ]

    def work(self, run: Run, unit: Unit, out: Output) -> None:
        from ned_ops.experiments.samples import in_sample
        from ned_ops.features.statistics import count_features, sum_counts
        from ned_ops.lake.counts import read_counts
        from ned_ops.lake.slices import select

        share, seed, tables = unit.spec["share"], unit.spec["seed"], run.parent.all_tables()

        def read(file: File) -> pa.Table:
            return read_parquet(run.storage, file)

        blocks = pa.concat_tables(map(read, run.job.tables["trial_blocks"]))["key"].unique()
        keys = {load_method(v.settings).block_by for v in variants(design_of(run), run.settings)}
        statistics = (
            sum_counts(read_counts(run.storage, tables["statistics"])) if share == 1 else None
        )
        for files in zip(tables["pages"], tables["signatures"], tables["mentions"], strict=True):
            pages, signatures, mentions = map(read, files)
            chosen = in_sample(pages["doc_id"], share, seed)
            wanted = np.any([pc.is_in(mentions[key], blocks).to_numpy() for key in keys], axis=0)
            rows = np.flatnonzero(wanted & chosen[mentions["doc"].to_numpy()])
            needed, kept = select(signatures, mentions.drop_columns(["batch", "row"]), rows)
            out.write("sample_mentions", with_address(kept))
            out.write("sample_signatures", needed)
            out.write("sample_pages", pages.filter(chosen))
            if share < 1:
                tallies = [count_features(signatures.filter(chosen)), *filter(None, [statistics])]
                statistics = sum_counts(tallies)
        out.write("sample_statistics", statistics)
