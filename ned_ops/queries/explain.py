"""Says why two mentions are together or apart, in the words of their pages."""

from collections.abc import Iterator
from typing import Any

import msgspec
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ned_ops.errors import UsageError
from ned_ops.features.statistics import Statistics
from ned_ops.identity.corrections import Mention
from ned_ops.lake.corrections import load_log
from ned_ops.lake.counts import read_counts
from ned_ops.lake.database import Database
from ned_ops.lake.releases import Release
from ned_ops.lake.signatures import by_batch, gather, twins_of
from ned_ops.methods import load_method
from ned_ops.methods.interface import Explanation, Method, Vectors
from ned_ops.names.definitions import lend_acronyms
from ned_ops.names.spelling import key_of_name
from ned_ops.settings import Settings
from ned_ops.text.hashing import features_of, keys_of
from ned_ops.text.tokens import tokenize

SHARED_WORDS = 8


class Side(msgspec.Struct):
    doc_id: str
    name: str
    entity_id: str
    title: str | None
    url: str | None
    snippet: str
    confidence: float | None


class Reason(msgspec.Struct):
    feature: str
    weight: float  # positive speaks for one entity
    note: str
    shared: list[str]


class Comparison(msgspec.Struct):
    of: str  # "the two pages"
    unit: str
    score: float
    threshold: float
    evidence: list[Reason]
    veto: str = ""  # what rules a merge out, if anything does


class Explained(msgspec.Struct, kw_only=True):
    method: str
    together: bool
    verdict: str
    sides: list[Side]
    comparisons: list[Comparison] = []


def explain(database: Database, release: Release, first: Mention, second: Mention) -> Explained:
    settings = Settings.model_validate(release.settings)
    keys = [_mention_key(database, mention) for mention in (first, second)]
    pair = database.rows("explain/pair", mentions=keys, doc_ids=[first.doc_id, second.doc_id])
    if len(pair) < 2:
        raise UsageError("One of those has been corrected as not a name, so it has no entity.")
    one, other = pair
    together = one["entity"] == other["entity"]
    comparisons = []
    if one["block"] == other["block"] and keys[0] != keys[1]:
        comparisons = list(_compare(database, release, settings, pair))
    return Explained(
        method=settings.method,
        together=together,
        verdict=_corrected(database, release, pair) or _verdict(one, other, comparisons),
        sides=[msgspec.convert(row, Side) for row in pair],
        comparisons=comparisons,
    )


def of_entities(explained: Explained) -> Explained:
    """Without the two pages, where those are only samples of the entities that were asked about."""
    verdict, comparisons = explained.verdict, explained.comparisons
    if comparisons and verdict == _why_apart(comparisons):  # and not, say, a correction
        verdict = _why_apart(comparisons[-1:])
    return msgspec.structs.replace(explained, verdict=verdict, comparisons=comparisons[-1:])


def _mention_key(database: Database, mention: Mention) -> int:
    key = key_of_name(mention.name)
    for row in database.rows("lookup/mention", name_key=key, doc_id=mention.doc_id):
        return int(row["mention"])
    raise UsageError(f"There is no mention of {mention}. `ned-ops lookup` shows a name's pages.")


def _compare(
    database: Database, release: Release, settings: Settings, pair: list[dict[str, Any]]
) -> Iterator[Comparison]:
    """The pages alone; then, as that is what the method decided on, the entities behind them."""
    method = load_method(settings)
    sample = database.table("explain/sample", most=settings.profile_size)
    vectors = _vectors(database, release, method, sample)
    mention, entity = sample["mention"].to_numpy(), sample["entity"].to_numpy()
    one, other = (mention == row["mention"] for row in pair)
    sides = {"the two pages": (one, other)}
    if pair[0]["entity"] == pair[1]["entity"]:
        sides["the second page and the rest of the entity"] = (
            (entity == pair[0]["entity"]) & ~other,
            other,
        )
    else:
        sides["their two entities"] = entity == pair[0]["entity"], entity == pair[1]["entity"]
    found = {
        of: method.explain(vectors, np.flatnonzero(first), np.flatnonzero(second))
        for n, (of, (first, second)) in enumerate(sides.items())
        if n == 0 or first.sum() + second.sum() > 2
    }
    # What two sides share is on the pages of either, so the smaller entity's will do.
    smaller = min((entity == row["entity"] for row in pair), key=np.count_nonzero)
    database.load("worded", sample.filter(smaller | one | other).select(["page"]))
    shared = [f for each in found.values() for e in each.evidence for f in e.shared]
    words = _words(database, shared)
    for of, explanation in found.items():
        yield _in_words(of, explanation, words)


def _vectors(database: Database, release: Release, method: Method, sample: pa.Table) -> Vectors:
    storage, tables = database.storage, release.all_tables()
    order = pc.sort_indices(sample, [("batch", "ascending"), ("row", "ascending")])
    batches, columns = by_batch(storage, twins_of(tables)), method.mention_columns
    stored = gather(storage, batches, sample.take(order), method.signature_columns, columns)
    mentions = lend_acronyms(stored[1], database.table("partition/definitions"))
    statistics = Statistics.add_up(read_counts(storage, tables["statistics"]), method.views)
    documents, mentions = method.weigh(stored[0], mentions, statistics)
    return Vectors(documents, mentions.take(np.argsort(order)))


def _words(database: Database, features: list[int]) -> dict[int, str]:
    """Features are hashes, so their words are found again in the pages."""
    pages = database.rows("explain/pages")
    texts = [text for row in pages for text in (row["text"], row["title"]) if text]
    tokens = tokenize(pa.array(texts, pa.string()))
    words = {}
    distinct, firsts = np.unique(tokens.word, return_index=True)
    for at in firsts[np.isin(distinct, features)]:
        text = texts[np.searchsorted(tokens.offsets, at, "right") - 1]
        words[int(tokens.word[at])] = text[tokens.start[at] : tokens.end[at]].lower()
    sites = [row["site"] for row in pages if row["site"]]
    words.update(
        zip(features_of(keys_of(pa.array(sites, pa.string()))).tolist(), sites, strict=True)
    )
    company = database.table("explain/company")
    for key in ("standard_key", "name_key"):
        hashes = features_of(company[key].to_numpy()).tolist()
        words.update(zip(hashes, company["name"].to_pylist(), strict=True))
    return words


def _in_words(of: str, found: Explanation, words: dict[int, str]) -> Comparison:
    reasons = [
        Reason(
            e.feature,
            float(e.weight),
            e.note,
            [words[f] for f in e.shared if f in words][:SHARED_WORDS],
        )
        for e in found.evidence
    ]
    return Comparison(
        of, found.unit, float(found.score), float(found.threshold), reasons, found.veto
    )


def _corrected(database: Database, release: Release, pair: list[dict[str, Any]]) -> str | None:
    asked = {Mention(row["doc_id"], row["name"]).key for row in pair}
    for correction in load_log(database.storage).made().values():
        if correction.id in release.corrections and {m.key for m in correction.mentions} == asked:
            return f"Correction {correction.id} by {correction.author} says so: {correction.reason}"
    return None


def _verdict(one: dict[str, Any], other: dict[str, Any], comparisons: list[Comparison]) -> str:
    together = one["entity"] == other["entity"]
    if one["mention"] == other["mention"]:
        return "They are one and the same mention."
    if not comparisons:
        joined = "Corrections join their entities; the method never compares these names."
        return joined if together else "The names are too unlike for the method to compare them."
    if one["cut"] or other["cut"]:
        return "One was in a cluster under the size cut, and so was left alone."
    if not together:
        return _why_apart(comparisons)
    if comparisons[0].score >= comparisons[0].threshold:
        return "The two pages have enough in common by themselves."
    return "The two pages alone are not enough; other pages, or a correction, join them."


def _why_apart(comparisons: list[Comparison]) -> str:
    alone, wider = (c.score >= c.threshold for c in (comparisons[0], comparisons[-1]))
    if vetoes := [c.veto for c in comparisons if c.veto]:
        return f"A merge is ruled out: {vetoes[0]}."
    if wider:
        return "They look alike, but each went to a better match, or a correction parted them."
    if alone:
        return "The two pages look alike, but their entities as a whole do not."
    return "They have too little in common."
