"""Kalmar and Freitag's Table 1: how much each kind of context says about each type of entity."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pyarrow as pa

from ned_ops.arrays import Array, Ragged, numbers, ragged
from ned_ops.experiments.topics import topics
from ned_ops.features.occurrences import Occurrences, locate
from ned_ops.metrics.information import mutual_information
from ned_ops.text.hashing import combine, keys_of
from ned_ops.text.tokens import Tokens, tokenize

TYPES = {"place": "places", "organisation": "organisations", "person": "persons"}
WORDS, TAGS = 4, 3  # on either side of a mention
MOST_NAMES = 300  # of each type in a document, as in the paper
TOPIC_WORDS = 500  # a document's first words stand for it

# Each of a text's tokens as its start, in code points, and its part of speech.
Tagger = Callable[[str, str | None], list[tuple[int, str]]]


def gather(
    documents: pa.Table, mentions: pa.Table, tagger: Tagger | None = None
) -> dict[str, pa.Table]:
    """What `information` needs of some documents, and of their mentions, sorted by `doc`."""
    tokens = tokenize(documents["text"])
    found = locate(tokens, mentions)
    edges = np.bincount(found.first, minlength=len(tokens.word) + 1)
    plain = (edges - np.bincount(found.stop, minlength=len(edges))).cumsum()[:-1] == 0
    key = keys_of(documents["doc_id"])
    named = mentions.select(["type", "standard_key"])
    named = named.append_column("document", pa.array(key[numbers(mentions["doc"])]))

    at, usable = _window(tokens, found, plain, WORDS)
    words = Ragged(np.concatenate(([0], usable.sum(1).cumsum())), tokens.word[at[usable]])
    occurrences = named.take(found.mention).append_column("words", words.to_arrow())
    if tagger:
        at, usable = _window(tokens, found, plain, TAGS)
        tags = np.where(usable, _tags(documents, tokens, tagger)[at], 0)
        strings = np.zeros(len(tags), np.int64)
        for column in tags.T:
            strings = combine(strings, np.ascontiguousarray(column))
        occurrences = occurrences.append_column("tags", pa.array(strings))

    position = np.arange(len(plain)) - np.repeat(tokens.offsets[:-1], np.diff(tokens.offsets))
    early = np.flatnonzero(plain & (position < TOPIC_WORDS))
    bags = Ragged(np.searchsorted(early, tokens.offsets), tokens.word[early])
    return {
        "documents": pa.table({"document": key, "words": bags.to_arrow()}),
        "mentions": named,
        "occurrences": occurrences,
    }


def information(
    documents: pa.Table, mentions: pa.Table, occurrences: pa.Table
) -> list[dict[str, Any]]:
    """A row for each type of entity and kind of context.

    Few observations make any context look informative, so `by_chance` gives the same measure with
    the names shuffled among their mentions.
    """
    documents = documents.sort_by("document")
    keys = numbers(documents["document"])
    topic = Ragged(np.arange(len(keys) + 1), topics(ragged(documents["words"])))
    typed = {kind: _of_type(mentions, kind, keys) for kind in TYPES}
    rows = []
    for kind, (doc, entity, _) in typed.items():
        if not len(entity):
            continue
        cases = [
            *_local_contexts(occurrences.filter(pa.compute.field("type") == kind)),
            *((f"document {TYPES[other]}", entity, doc, typed[other][2]) for other in TYPES),
            ("document topic", entity, doc, topic),
        ]
        for context, names, row, values in cases:
            own = entity if values is typed[kind][2] else None
            shuffled = np.random.default_rng(0).permutation(names)
            rows.append(
                {
                    "entity_type": kind,
                    "context": context,
                    "entities": int(entity.max()) + 1,
                    "values": int(np.count_nonzero(np.bincount(values.values))),
                    "information": round(mutual_information(names, row, values, own), 4),
                    "by_chance": round(mutual_information(shuffled, row, values, own), 4),
                }
            )
    return rows


def _window(tokens: Tokens, found: Occurrences, plain: Array, reach: int) -> tuple[Array, Array]:
    """The tokens on either side of each occurrence, and which come before any other mention."""
    steps = np.arange(reach)
    at = np.stack((found.first[:, None] - 1 - steps, found.stop[:, None] + steps), axis=1)
    start, stop = (tokens.offsets[found.doc + n][:, None, None] for n in (0, 1))
    inside = (at >= start) & (at < stop)
    at = np.where(inside, at, 0)
    usable = np.logical_and.accumulate(inside & plain[at], axis=2)
    return at.reshape(-1, 2 * reach), usable.reshape(-1, 2 * reach)


def _tags(documents: pa.Table, tokens: Tokens, tagger: Tagger) -> Array:
    """The key of each word's part of speech: that of the tagger's token in which it starts."""
    keys = np.zeros(len(tokens.word), np.int64)
    for doc, row in enumerate(documents.select(["text", "language"]).to_pylist()):
        if tagged := tagger(row["text"] or "", row["language"]):
            starts, tags = zip(*tagged, strict=True)
            words = slice(tokens.offsets[doc], tokens.offsets[doc + 1])
            token = np.searchsorted(starts, tokens.start[words], "right") - 1
            keys[words] = keys_of(pa.array(tags))[token]
    return keys


def _of_type(mentions: pa.Table, kind: str, keys: Array) -> tuple[Array, Array, Ragged]:
    """The document and the name of each mention of a type, and each document's such names."""
    chosen = mentions.filter(pa.compute.field("type") == kind)
    name = np.unique(numbers(chosen["standard_key"]), return_inverse=True)[1]
    pairs = np.unique(np.searchsorted(keys, numbers(chosen["document"])) << 32 | name)
    pairs = pairs[np.arange(len(pairs)) - np.searchsorted(pairs, pairs >> 32 << 32) < MOST_NAMES]
    doc, name = pairs >> 32, np.unique(pairs & 0xFFFFFFFF, return_inverse=True)[1]
    return doc, name, Ragged(np.searchsorted(doc, np.arange(len(keys) + 1)), name)


def _local_contexts(occurrences: pa.Table) -> Iterator[tuple[str, Array, Array, Ragged]]:
    occurrences = occurrences.sort_by([("document", "ascending"), ("standard_key", "ascending")])
    name = np.unique(numbers(occurrences["standard_key"]), return_inverse=True)[1]
    row, words = np.arange(len(name)), ragged(occurrences["words"])
    coded = np.unique(words.values, return_inverse=True)[1]
    yield "surrounding words", name, row, Ragged(words.offsets, coded)
    if "tags" in occurrences.column_names:
        strings = np.unique(numbers(occurrences["tags"]), return_inverse=True)[1]
        yield "surrounding parts of speech", name, row, Ragged(np.arange(len(row) + 1), strings)
