"""The lakes, models and scores that benchmarks.accuracy is made from."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ned_ops import Lake, training
from ned_ops.methods.adaptive.training import recipe
from ned_ops.methods.adaptive.training.groups import are_right
from ned_ops.metrics.evaluate import Scores
from ned_ops.names.folding import fold
from ned_ops.readers.gold import read_gold

SETS = ("wikipedia", "web-people", "authors", "snippets")
ROWS = ("wikipedia, ambiguous", "wikipedia, dominant", *SETS[1:])
BINS = 10


class Bench:
    def __init__(self, data: Path, work: Path, workers: int | None, seed: int = 0) -> None:
        self.data, self.work, self.workers, self.seed = data, work, workers, seed
        work.mkdir(parents=True, exist_ok=True)

    def files(self, corpus: str) -> list[Path]:
        return sorted((self.data / corpus).glob("documents*"))

    def golds(self, corpus: str) -> Iterator[tuple[str, pa.Table]]:
        for path in sorted((self.data / corpus).glob("gold*")):
            yield (
                path.stem.replace("gold", corpus).replace(f"{corpus}-", f"{corpus}, "),
                read_gold(path),
            )

    def lake(self, name: str, files: Sequence[Path] = ()) -> Lake:
        lake = Lake(self.work / name)
        if not (self.work / name / "releases").exists():
            settings = {"method": "adaptive", "workers": self.workers}
            lake.run(files or self.files(name), "benchmark", settings=settings)
        return lake

    def assign(self, lake: Lake, model: Path | None = None, **settings: object) -> pa.Table:
        """The gold names' assignments, once the lake is clustered with these settings."""
        chosen = {"method": "adaptive", "workers": self.workers, "adaptive.model": model}
        lake.rebuild(chosen | settings)
        return self.of_gold_names(lake, "doc_id, name, entity_id, confidence", "assignments")

    def of_gold_names(self, lake: Lake, columns: str, table: str) -> pa.Table:
        names = pc.unique(fold(read_gold(sorted(self.data.glob("*/gold*")))["name"]))
        rows = lake.sql(f"SELECT {columns} FROM {table}")
        return rows.filter(pc.is_in(fold(rows["name"]), names))

    def cross_validated(self, lake: Lake, **settings: object) -> pa.Table:
        """Each name's assignments by the model that never saw its labels."""
        runs = (
            self.assign(lake, self.model_without_fold(n), **settings) for n in range(training.FOLDS)
        )
        return pa.concat_tables(of_fold(found, n) for n, found in enumerate(runs))

    @cached_property
    def corpora(self) -> recipe.Corpora:
        lakes = [self.lake(corpus).storage.url for corpus in SETS]
        return training.load_corpora(lakes, sorted(self.data.glob("*/gold*")))

    def model_without_fold(self, number: int) -> Path:
        return self._model(
            f"fold {number}",
            lambda: recipe.restrict(self.corpora, lambda name: training.fold_of(name) != number),
        )

    def model_without_set(self, left_out: str) -> Path:
        """Its word counts go too, and with them the editions that mix all sets' counts."""
        return self._model(
            left_out,
            lambda: [
                [edition for edition in editions if edition.form != "mixed"]
                for corpus, editions in zip(SETS, self.corpora, strict=True)
                if corpus != left_out
            ],
        )

    def _model(self, without: str, corpora: Callable[[], recipe.Corpora]) -> Path:
        path = self.work / f"without {without}, seed {self.seed}.json"
        if not path.exists():
            path.write_text(training.train(corpora(), self.seed).to_json())
        return path


def of_fold(rows: pa.Table, number: int) -> pa.Table:
    folds = np.array([training.fold_of(name) for name in fold(rows["name"]).to_pylist()])
    return rows.filter(folds == number)


def interval(scores: Scores) -> str:
    f, low, high = (scores.summary[f"bcubed_f{end}"] for end in ("", "_low", "_high"))
    return f"{f:.3f} ({low:.3f} to {high:.3f})"


def calibration_error(found: pa.Table, gold: pa.Table) -> str:
    """The gap between confidence and the share that is right, in BINS bins, by mention.

    A name's mentions are right or wrong together, so few names show a gap even if there is none.
    That chance gap is the median once each name's errors are given a sign at random.
    A page that the gold gives several entities of one name is right if it is with any of them.
    """

    def keyed(rows: pa.Table, *columns: str) -> Iterator[tuple[tuple[str, str], tuple[Any, ...]]]:
        keys = zip(fold(rows["name"]).to_pylist(), rows["doc_id"].to_pylist(), strict=True)
        values = zip(*(rows[column].to_pylist() for column in columns), strict=True)
        return zip(keys, values, strict=True)

    answers, by_name = dict(keyed(found, "entity_id", "confidence")), defaultdict(list)
    for key, entity in keyed(gold, "entity"):
        if key in answers:
            by_name[key[0]].append((key[1], *entity, *answers[key]))
    gaps, mentions = [], 0
    for rows in by_name.values():
        doc_id, truth, label, stated = map(np.array, zip(*rows, strict=True))
        right = are_right(label, np.unique(truth, return_inverse=True)[1])
        best = np.argsort(-right, kind="stable")
        best = best[np.unique(doc_id[best], return_index=True)[1]]
        bins = (stated[best] * BINS).astype(int).clip(max=BINS - 1)
        gaps.append(np.bincount(bins, (stated - right)[best], BINS))
        mentions += len(best)
    signs = np.random.default_rng(0).choice([-1, 1], (1000, len(gaps)))
    signs[0] = 1
    errors = np.abs(signs @ np.array(gaps)).sum(axis=1) / mentions
    return f"{errors[0]:.3f} ({np.median(errors):.3f} by chance)"
