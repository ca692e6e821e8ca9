"""Scores a release, published or not, against the gold that it covers."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from ned_ops.errors import InputError, UsageError
from ned_ops.lake.database import Database
from ned_ops.lake.files import Tables
from ned_ops.lake.gold import gold_tables
from ned_ops.lake.parquet import read_parquet
from ned_ops.lake.releases import Release
from ned_ops.lake.storage import Storage
from ned_ops.metrics.evaluate import Scores, score
from ned_ops.metrics.mistakes import worst_names
from ned_ops.names.folding import fold
from ned_ops.text.hashing import keys_of

_WIKIPEDIA_PAGE = r"^https://[^/]+\.wikipedia\.org/wiki/"
_COLUMNS = ["doc_id", "name", "entity"]


class Evaluation(NamedTuple):
    """What `Lake.evaluate` gives."""

    summary: dict[str, Any]  # means over names, intervals, baselines and `coverage`
    names: pa.Table  # a row for each name
    worst: list[dict[str, Any]]  # with their wrong merges and splits
    parts: list[dict[str, Any]]  # a summary for each `gold` and `scope`


class Trial:
    """One release against one gold. Scopes narrow the gold: `covered` to the release's documents,
    and `found` to its mentions."""

    def __init__(self, database: Database, tables: Tables, gold: pa.Table) -> None:
        self.gold = gold
        for name in ("documents", "mentions"):
            database.view_table(name, tables, f"stored_{name}")
        database.view_state(tables)
        names = pc.unique(gold["name"])
        database.load("gold_names", pa.table({"name": names, "name_key": keys_of(fold(names))}))
        database.connection.register("gold_rows", gold)
        self.documents = database.table("evaluate/documents")["doc_id"].combine_chunks()
        self.covered = self.within(gold)
        self.coverage = round(len(self.covered) / len(gold), 6)
        self._database = database

    def within(self, gold: pa.Table) -> pa.Table:
        """The rows whose documents the release has."""
        there = pc.is_in(gold["doc_id"], self.documents)
        return gold if pc.all(there).as_py() else gold.filter(there)

    @cached_property
    def assignments(self) -> pa.Table:
        return self._database.table("evaluate/assignments")

    @property
    def found(self) -> pa.Table:
        """The gold rows whose mentions the release has."""
        return self._database.table("evaluate/found")

    @cached_property
    def scopes(self) -> dict[str, Scores]:
        """Those that have any gold, and `found` only where it differs."""
        if not len(self.covered):
            return {}
        scopes = {"covered": score(self.assignments, self.covered)}
        summary = scopes["covered"].summary
        if 0 < summary["missing"] < summary["mentions"]:
            scopes["found"] = score(self.assignments, self.found)
        return scopes

    def rows(self, gold: str) -> list[dict[str, Any]]:
        summaries = {scope: scores.summary for scope, scores in self.scopes.items()}
        return [
            {"gold": gold, "scope": scope, "coverage": self.coverage, **summary}
            for scope, summary in (summaries or {"covered": {"names": 0, "mentions": 0}}).items()
        ]


def gold_sets(storage: Storage, tables: Tables, files: Sequence[str]) -> dict[str, pa.Table]:
    """The user's own gold, then the lake's on the crawls' pages and on Wikipedia's."""
    from ned_ops.readers.gold import read_gold

    sets = {"files": read_gold(files)} if files else {}
    sets |= {
        source: read_parquet(storage, file, _COLUMNS, [("source", "=", source)])
        for file in tables.get("gold", [])
        for source in ("crawl", "wikipedia")
    }
    return {name: gold for name, gold in sets.items() if len(gold)}


def by_source(gold: pa.Table) -> dict[str, pa.Table]:
    """A gold file's rows on Wikipedia's pages and on others, if it has both."""
    wikipedia = pc.match_substring_regex(gold["doc_id"], _WIKIPEDIA_PAGE)
    if pc.all(wikipedia).as_py() or not pc.any(wikipedia).as_py():
        return {"files": gold}
    return {"wikipedia": gold.filter(wikipedia), "crawl": gold.filter(pc.invert(wikipedia))}


def evaluate(storage: Storage, release: Release, files: Sequence[str]) -> Evaluation:
    """The summary is of all the gold in the files. Without files, it is of what the release covers
    of one gold: the user's own if there is any, else the larger of the other two."""
    given = gold_sets(storage, {}, files).get("files")
    own = release.settings.get("evaluate", {}).get("gold", ())
    sets = by_source(given) if given else gold_sets(storage, gold_tables(storage, release), own)
    if not sets:
        raise UsageError("There is no gold. Give --gold FILE, or run `ned-ops gold` first.")
    parts: list[dict[str, Any]] = []
    found: list[Evaluation] = []
    for name, gold in sets.items():
        with Database(storage) as database:
            trial = Trial(database, release.all_tables(), gold)
            parts += trial.rows(name)
            if trial.scopes and (given is None or len(trial.covered) == len(given)):
                found.append(_evaluation(trial.scopes["covered"], name, trial.coverage, parts))
            del trial  # and its assignments
    if given and not found:
        with Database(storage) as database:
            trial = Trial(database, release.all_tables(), given)
            return _evaluation(score(trial.assignments, given), "files", trial.coverage, parts)
    if not found:
        raise InputError(
            "The gold has no document of this lake, so nothing can be scored. Add a crawl that "
            "links to Wikipedia, or the dump itself with `ned-ops run`."
        )
    return max(found, key=lambda one: (one.summary["gold"] == "files", one.summary["mentions"]))


def _evaluation(
    scores: Scores, gold: str, coverage: float, parts: list[dict[str, Any]]
) -> Evaluation:
    summary = {"gold": gold, "coverage": coverage, **scores.summary}
    return Evaluation(summary, scores.names, worst_names(scores), parts)
