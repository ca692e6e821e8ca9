"""Trains an `adaptive` model from lakes and gold files."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple
from zlib import crc32

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ned_ops.api.reader import PathLike, Reader
from ned_ops.errors import InputError
from ned_ops.features.statistics import sum_counts
from ned_ops.lake.parquet import read_parquet
from ned_ops.lake.releases import Crawl
from ned_ops.lake.signatures import read_mentions
from ned_ops.lake.slices import concatenate, select
from ned_ops.methods.adaptive.model import Model, load_model
from ned_ops.methods.adaptive.training import recipe
from ned_ops.methods.adaptive.training.editions import Corpus, Gold, editions
from ned_ops.methods.adaptive.weights import MENTION_COLUMNS, STATISTICS_VIEWS
from ned_ops.names.folding import fold
from ned_ops.readers.gold import read_gold

FEWEST_NAMES = 10
FOLDS = 5


class Trial(NamedTuple):
    """Mean B-cubed F of one lake's held-out names."""

    names: int
    trained: float
    shipped: float


def fold_of(name: str) -> int:
    """Which of FOLDS a folded name is held out in."""
    return crc32(name.encode()) % FOLDS


def load_corpora(lakes: Sequence[PathLike], gold_files: Sequence[PathLike]) -> recipe.Corpora:
    """Each lake is one corpus, and takes from the gold files the rows whose documents it has."""
    gold = _by_name(read_gold(list(map(str, gold_files))))
    read = [read_corpus(Reader(lake), gold) for lake in lakes]
    corpora = [
        editions(corpus, documents, [other.statistics for other, _ in read if other is not corpus])
        for corpus, documents in read
    ]
    names = sum(len(corpus[0].groups) for corpus in corpora)
    if names < FEWEST_NAMES:
        raise InputError(
            f"Training needs {FEWEST_NAMES} or more names that have two labelled mentions each, "
            f"and the lakes hold {names}. Label more names, or keep the shipped model."
        )
    return corpora


def train(corpora: recipe.Corpora, seed: int = 0) -> Model:
    return recipe.train(recipe.restrict(corpora, lambda _: True), seed)


def try_out(corpora: recipe.Corpora) -> list[Trial | None]:
    """Train without one fold of the names, and score it. None for a lake with no name in it."""
    names = {group.name for corpus in corpora for group in corpus[0].groups}
    held_out = set(sorted(names, key=lambda name: crc32(name.encode()))[::FOLDS])
    models = recipe.train(recipe.restrict(corpora, lambda n: n not in held_out)), load_model()
    trials: list[Trial | None] = []
    for whole, *_ in corpora:
        groups = [group for group in whole.groups if group.name in held_out]
        scores = [fmean(recipe.scores(whole, groups, model)) for model in models if groups]
        trials.append(Trial(len(groups), *scores) if groups else None)
    return trials


def read_corpus(lake: Reader, gold: Gold) -> tuple[Corpus, pa.Table]:
    """What a lake has in the blocks of the gold names, and the documents that mention those."""
    storage, release = lake.storage, lake.manifest()
    newest_first = sorted(release.crawls.values(), key=_age)
    keys, mine = set(), set()
    for file in release.all_tables().get("mentions", []):
        rows = read_parquet(storage, file, ["doc_id", "name", "standard_key"])
        rows = rows.set_column(1, "name", fold(rows["name"]))
        for row in rows.filter(pc.is_in(rows["name"], pa.array(list(gold)))).to_pylist():
            if row["doc_id"] in gold[row["name"]]:
                keys.add(row["standard_key"])
                mine.add(row["name"])
    if not keys:
        raise InputError(
            f"No gold row matches a mention in {storage.url}. "
            "A row needs the doc_id and the name that `ned-ops export` shows."
        )

    columns = ["doc", "doc_id", "standard_key", "starts", "ends", *MENTION_COLUMNS]
    pairs, documents, seen = [], [], pa.array([], pa.string())
    for crawl in newest_first:
        tables, ids = crawl.tables, []
        for file, signatures in zip(tables["mentions"], tables["signatures"], strict=True):
            mentions = read_mentions(storage, file, columns)
            wanted = np.isin(mentions["standard_key"], list(keys))
            rows = np.flatnonzero(wanted & ~np.array(pc.is_in(mentions["doc_id"], seen), bool))
            pairs.append(select(read_parquet(storage, signatures), mentions, rows))
            ids.extend(pairs[-1][1]["doc_id"].chunks)
        fresh = pc.unique(pa.chunked_array(ids, pa.string()))
        for file in tables["documents"]:
            rows = read_parquet(storage, file)
            documents.append(rows.filter(pc.is_in(rows["doc_id"], fresh)))
        seen = pa.concat_arrays([seen, fresh])

    views = [("view", "in", STATISTICS_VIEWS)]
    counts = (read_parquet(storage, f, filters=views) for f in release.all_tables()["statistics"])
    statistics = sum_counts(counts)
    corpus = Corpus(*concatenate(pairs), statistics, {name: gold[name] for name in sorted(mine)})
    return corpus, pa.concat_tables(documents)


def _by_name(rows: pa.Table) -> Gold:
    """Of two entities for one name in one document, the first by label is kept."""
    gold: dict[str, dict[str, str]] = defaultdict(dict)
    columns = fold(rows["name"]), rows["doc_id"], rows["entity"]
    for name, doc_id, entity in sorted(
        zip(*(column.to_pylist() for column in columns), strict=True)
    ):
        gold[name].setdefault(doc_id, entity)
    return dict(gold)


def _age(crawl: Crawl) -> tuple[float, str]:
    return -crawl.date.timestamp() if crawl.date else 0.0, crawl.id
