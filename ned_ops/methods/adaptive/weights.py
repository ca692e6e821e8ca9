"""Turns signatures into each view's vectors, weighted by how rare each feature is."""

import json
import os
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ned_ops.arrays import Array, Ragged, frozen, kernel, numbers, ragged, whole
from ned_ops.features.occurrences import BESIDE
from ned_ops.features.signatures import TYPES
from ned_ops.features.statistics import DOCUMENTS, Statistics
from ned_ops.methods.adaptive import views
from ned_ops.methods.adaptive.lexicon import (
    ROLE_DIMENSIONS,
    WORD_DIMENSIONS,
    Lexicon,
    role_features,
)
from ned_ops.methods.interface import Vectors
from ned_ops.names.parts import PART_COLUMNS, parts_of
from ned_ops.text.hashing import features_of
from ned_ops.text.tokens import tokenize

X = dict(
    PRIOR=1000,
    WORDS=128,
    NAMES=64,
    WINDOW=32,
    PHRASES=16,
    CENTRE=1,
    HAPAX=1.0,
    REACH=24,
    HALF=3.0,
    CAP=10.0,
) | json.loads(os.environ.get("ADX", "{}"))

SIGNATURE_COLUMNS = [
    "names",
    "name_counts",
    "name_types",
    "name_positions",
    "words",
    "sequence",
    "title_words",
    "site",
    "links",
    "emails",
]
MENTION_COLUMNS = [
    "name",
    "name_key",
    "sense",
    "type",
    "positions",
    "beside",
    "birth_year",
    "own_list",
    *PART_COLUMNS,
]
STATISTICS_VIEWS = ["total", "names", "words", "title_words", "site", "links", "emails"]
OWN = 5  # features of a mention's own name: its key's, and those of its first words
EMBEDDING = 2 * WORD_DIMENSIONS + ROLE_DIMENSIONS
STEPS = 8  # a weight is stored in a byte, in eighths
NEAR_NAMES = 4


class Pages(NamedTuple):
    word_offsets: Array
    words: Array
    rarity: Array
    known: Array
    sequence_offsets: Array
    sequence: Array
    name_offsets: Array
    names: Array
    name_rarity: Array
    name_positions: Array


def rarity(statistics: Statistics, view: str, features: Array, share: Array | float = 0.0) -> Array:
    count = statistics.counts(view, features).astype(np.float32)
    prior = np.float32(X["PRIOR"])
    r = np.log(np.float32(statistics.total(DOCUMENTS) + prior) / (count.clip(1) + prior * share))
    r = np.minimum(r, np.float32(X["CAP"]))
    if X["HAPAX"] != 1:
        r[count <= 1] *= X["HAPAX"]
    return r.astype(np.float32)


def weigh(
    signatures: pa.Table, mentions: pa.Table, statistics: Statistics, lexicon: Lexicon
) -> Vectors:
    words, sequence = ragged(signatures["words"]), ragged(signatures["sequence"])
    known = lexicon.words.rows(words.values)
    word_rarity = rarity(statistics, "words", words.values, lexicon.share[known])
    names = ragged(signatures["names"])
    name_rarity = rarity(statistics, "names", names.values)
    positions = ragged(signatures["name_positions"]).values
    order = np.argsort((names.rows() << 32) + positions, kind="stable")
    pages = Pages(
        *map(
            frozen,
            (
                *words,
                word_rarity,
                known,
                *sequence,
                names.offsets,
                names.values[order],
                name_rarity[order],
                positions[order],
            ),
        )
    )
    word_weight = _word_weights(pages)

    def rare(view: str, sets: Ragged) -> Array:
        return rarity(statistics, view, sets.values)

    name_weight = name_rarity * (
        1 + np.log(ragged(signatures["name_counts"]).values, dtype=np.float32)
    )
    place = ragged(signatures["name_types"]).values == TYPES.index("place")
    title, links, emails = (ragged(signatures[c]) for c in ("title_words", "links", "emails"))
    site = Ragged(np.arange(len(signatures) + 1), numbers(signatures["site"]))
    title_rarity = rarity(
        statistics, "title_words", title.values, lexicon.share[lexicon.words.rows(title.values)] / 4
    )
    documents = _pack(
        len(signatures),
        [
            (views.WORDS, words, word_weight, X["WORDS"]),
            (views.NAMES, names, name_weight, X["NAMES"]),
            (views.TITLE, title, title_rarity, 16),
            (views.SITE, site, rare("site", site) * (site.values > 0), 1),
            (views.SITE, emails, rare("emails", emails), 4),
            (views.LINKS, links, rare("links", links), 48),
            (views.PLACES, names, name_weight * place, 16),
        ],
    )

    count = len(mentions)
    doc = numbers(mentions["doc"])
    spelled = tokenize(mentions["name"])
    row = Ragged(spelled.offsets, spelled.word).rows()
    rank = np.arange(len(row)) - spelled.offsets[row]
    own = np.zeros((count, OWN), np.uint32)
    own[:, 0] = features_of(numbers(mentions["name_key"]))
    own[row[rank < OWN - 1], 1 + rank[rank < OWN - 1]] = spelled.word[rank < OWN - 1]

    vectors = lexicon.words.vectors
    mass = statistics.counts("words", lexicon.words.features) * rarity(
        statistics, "words", lexicon.words.features, lexicon.share
    )
    mass[-1] = 0
    mean = ((mass @ vectors) / max(mass.sum(), 1)).astype(np.float32)
    others = (statistics.total(DOCUMENTS) - statistics.counts("names", own[:, 0])).clip(0)
    pull = (X["CENTRE"] * others / (others + 300)).astype(np.float32)
    at = ragged(mentions["positions"])
    embedding = np.zeros((count, EMBEDDING), np.int8)
    window, phrases = _windows(
        pages, word_weight, doc, *at, own, vectors, embedding, X["REACH"], X["HALF"], mean, pull
    )
    near = _near_names(pages, doc, *at, own)

    beside = numbers(whole(mentions["beside"]).flatten()).reshape(-1, BESIDE)
    roles = role_features(beside)
    role = lexicon.roles.vectors[lexicon.roles.rows(roles)].sum(axis=1)
    embedding[:, -ROLE_DIMENSIONS:] = np.rint(
        role * (127 / np.abs(role).max(axis=1, keepdims=True).clip(1e-9))
    )
    items = beside.ravel()
    uncommon = rarity(statistics, "words", items, lexicon.share[lexicon.words.rows(items)])
    plain = (statistics.counts("words", items) == 0) | (items < 0x10000)
    item_weight = np.where(plain, np.float32(1), uncommon) * (items > 0)

    def single(features: Array, weight: float) -> tuple[Ragged, Array]:
        return Ragged(np.arange(count + 1), features), np.float32(weight) * (features > 0)

    def column(name: str) -> Array:
        return (
            numbers(mentions[name]) if name in mentions.column_names else np.zeros(count, np.uint32)
        )

    packed = _pack(
        count,
        [
            (views.WINDOW, Ragged(*window[:2]), window[2], X["WINDOW"]),
            (views.PHRASES, Ragged(*phrases[:2]), phrases[2], X["PHRASES"]),
            (views.NEAR, Ragged(*near[:2]), near[2], 12),
            (views.NEAR, *single(column("own_list"), 6), 1),
            (
                views.BESIDE,
                Ragged(np.arange(count + 1) * BESIDE, roles.ravel()),
                item_weight,
                BESIDE,
            ),
            (views.FACTS, *single(column("birth_year"), 8), 1),
            (views.FACTS, *single(column("name_initials"), 8), 1),
            (views.FACTS, *single(column("name_expansion"), 8), 1),
        ],
    )
    own_share = np.where(own[:, 1:] > 0, lexicon.share[lexicon.words.rows(own[:, 1:])], 1)
    traits = np.stack(
        [
            np.diff(spelled.offsets).clip(1, 4) / 4,
            -np.log(own_share.min(axis=1) + 5e-4) / 8,
            numbers(pc.equal(mentions["type"], "person")),
            np.log1p(np.diff(sequence.offsets)[doc]).clip(max=8) / 8,
        ],
        axis=1,
    ).astype(np.float32)
    parts = parts_of(mentions)
    sense = numbers(mentions["sense"]).astype(np.uint32)
    form = (parts * (2 * np.arange(parts.shape[1], dtype=np.uint32) + np.uint32(0x9E3779B1))).sum(
        axis=1, dtype=np.uint32
    ) + sense
    columns = {
        "doc": doc,
        "form": form,
        "parts": matrix(parts),
        **packed,
        "own": matrix(own),
        "embedding": matrix(embedding),
        "traits": matrix(traits),
    }
    return Vectors(pa.table(documents), pa.table(columns))


def matrix(values: Array) -> pa.Array:
    """Rows as fixed-size binary, which Arrow and Parquet move without looking inside."""
    kind = pa.binary(values.shape[1] * values.itemsize)
    return pa.Array.from_buffers(kind, len(values), [None, pa.py_buffer(values.ravel())])


def _pack(rows: int, parts: list[tuple[int, Ragged, Array, int]]) -> dict[str, pa.Array]:
    """Each row's heaviest features of each part. A weight's high byte is its view."""
    room = sum(np.diff(sets.offsets).clip(max=most) for _, sets, _, most in parts)
    starts = np.concatenate(([0], np.cumsum(room)))
    features, weights = np.empty(starts[-1], np.uint32), np.zeros(starts[-1], np.uint16)
    ends = starts[:-1].copy()
    for view, sets, weight, most in parts:
        given = map(frozen, (*sets, weight.astype(np.float32, copy=False)))
        _heaviest(*given, most, view, ends, features, weights)
    kept = weights > 0
    offsets = np.concatenate(([0], np.cumsum(ends - starts[:-1])))
    return {
        "features": Ragged(offsets, features[kept]).to_arrow(),
        "weights": Ragged(offsets, weights[kept]).to_arrow(),
    }


@kernel
def _heaviest(
    offsets: Array,
    given: Array,
    weight: Array,
    most: int,
    view: int,
    ends: Array,
    features: Array,
    weights: Array,
) -> None:
    tally = np.zeros(256, np.int32)
    for row in range(len(ends)):
        least, spare = 1, most
        if offsets[row + 1] - offsets[row] > most:
            top = 1
            for at in range(offsets[row], offsets[row + 1]):
                step = min(int(weight[at] * STEPS), 255)
                tally[step] += 1
                top = max(top, step)
            least = top
            while least > 1 and tally[least] < spare:
                spare -= tally[least]
                least -= 1
            for step in range(top + 1):
                tally[step] = 0
        end = ends[row]
        for at in range(offsets[row], offsets[row + 1]):
            step = min(int(weight[at] * STEPS), 255)
            if step > least or (step == least and spare > 0):
                spare -= step == least
                features[end], weights[end] = given[at], view << 8 | step
                end += 1
        ends[row] = end


@kernel
def _word_weights(pages: Pages) -> Array:
    weight = np.zeros(len(pages.words), np.float32)
    for doc in range(len(pages.word_offsets) - 1):
        for at in range(pages.sequence_offsets[doc], pages.sequence_offsets[doc + 1]):
            weight[pages.word_offsets[doc] + pages.sequence[at]] += 1
    for word in range(len(weight)):
        weight[word] = pages.rarity[word] * (1 + np.log(weight[word]))
    return weight


@kernel
def _store(vector: Array, out: Array, row: int, start: int) -> None:
    top = np.float32(1e-3)
    for d in range(WORD_DIMENSIONS):
        top = max(top, abs(vector[d]))
    scale = np.float32(127) / top if top > np.float32(0.01) else np.float32(0)
    for d in range(WORD_DIMENSIONS):
        out[row, start + d] = np.int8(np.rint(vector[d] * scale))


@kernel
def _windows(
    pages: Pages,
    word_weight: Array,
    doc: Array,
    offsets: Array,
    positions: Array,
    own: Array,
    vectors: Array,
    embedding: Array,
    REACH: int,
    HALF: float,
    mean: Array,
    pull: Array,
):
    count = len(doc)
    room = (len(positions) + count) * (2 * REACH + 2)
    w_off, w_feat, w_weight = (
        np.zeros(count + 1, np.int64),
        np.empty(room, np.uint32),
        np.empty(room, np.float32),
    )
    p_off, p_feat, p_weight = (
        np.zeros(count + 1, np.int64),
        np.empty(room, np.uint32),
        np.empty(room, np.float32),
    )
    near, touched = np.zeros(1 << 16, np.float32), np.empty(1 << 16, np.int64)
    topic, vector = np.zeros(WORD_DIMENSIONS, np.float32), np.zeros(WORD_DIMENSIONS, np.float32)
    words, rare, known, sequence = pages.words, pages.rarity, pages.known, pages.sequence
    w = p = 0
    tm = np.float32(0)
    for m in range(count):
        base, start, stop = (
            pages.word_offsets[doc[m]],
            pages.sequence_offsets[doc[m]],
            pages.sequence_offsets[doc[m] + 1],
        )
        if m == 0 or doc[m] != doc[m - 1]:
            tm = np.float32(0)
            for d in range(WORD_DIMENSIONS):
                topic[d] = 0
            for word in range(base, pages.word_offsets[doc[m] + 1]):
                k, x = known[word], word_weight[word]
                tm += x * (k < len(vectors) - 1)
                for d in range(WORD_DIMENSIONS):
                    topic[d] += x * vectors[k, d]
        found = 0
        o1, o2, o3, o4 = own[m, 1], own[m, 2], own[m, 3], own[m, 4]
        for occurrence in range(offsets[m], max(offsets[m + 1], offsets[m] + 1)):
            centre = start + (positions[occurrence] if occurrence < offsets[m + 1] else 0)
            before = -1
            for at in range(max(start, centre - REACH), min(stop, centre + REACH + 2)):
                index = sequence[at]
                f = words[base + index]
                touched[found] = index
                found += near[index] == 0
                x = np.float32(HALF) / (
                    np.float32(HALF) + abs(np.float32(at - centre) - np.float32(0.5))
                )
                near[index] += x
                if f == o1 or f == o2 or f == o3 or f == o4:
                    before = -1
                    continue
                if before >= 0:
                    pair = np.uint32(words[before] * 0x9E3779B1 + f)
                    p_feat[p], p_weight[p] = pair, np.sqrt(x) * (rare[before] + rare[base + index])
                    p += 1
                before = base + index
        for d in range(WORD_DIMENSIONS):
            vector[d] = topic[d] - tm * pull[m] * mean[d]
        for t in range(found):
            word = base + touched[t]
            f = words[word]
            if f == o1 or f == o2 or f == o3 or f == o4:
                near[touched[t]] = 0
                k, x = known[word], word_weight[word]
                for d in range(WORD_DIMENSIONS):
                    vector[d] -= x * (vectors[k, d] - pull[m] * mean[d] * (k < len(vectors) - 1))
        _store(vector, embedding, m, 0)
        for d in range(WORD_DIMENSIONS):
            vector[d] = 0
        for t in range(found):
            word = base + touched[t]
            x = near[touched[t]]
            near[touched[t]] = 0
            if x > 1:
                x = np.sqrt(x)
            w_feat[w], w_weight[w] = words[word], 2 * np.sqrt(x) * rare[word]
            w += 1
            k, x = known[word], x * rare[word]
            for d in range(WORD_DIMENSIONS):
                vector[d] += x * (
                    vectors[k, d] - pull[m] * mean[d] * np.float32(k < len(vectors) - 1)
                )
        _store(vector, embedding, m, WORD_DIMENSIONS)
        w_off[m + 1], p_off[m + 1] = w, p
    return (w_off, w_feat[:w], w_weight[:w]), (p_off, p_feat[:p], p_weight[:p])


@kernel
def _near_names(pages: Pages, doc: Array, offsets: Array, positions: Array, own: Array):
    count = len(doc)
    room = len(positions) * (2 * NEAR_NAMES + 1)
    off, feat, weight = (
        np.zeros(count + 1, np.int64),
        np.empty(room, np.uint32),
        np.empty(room, np.float32),
    )
    w = 0
    for m in range(count):
        first, stop = pages.name_offsets[doc[m]], pages.name_offsets[doc[m] + 1]
        for occurrence in range(offsets[m], offsets[m + 1]):
            centre = positions[occurrence]
            low, high = first, stop
            while low < high:
                middle = (low + high) >> 1
                if pages.name_positions[middle] < centre:
                    low = middle + 1
                else:
                    high = middle
            for at in range(max(first, low - NEAR_NAMES), min(stop, low + NEAR_NAMES + 1)):
                fresh = pages.names[at] != own[m, 0] and pages.name_positions[at] >= 0
                for earlier in range(off[m], w):
                    fresh &= feat[earlier] != pages.names[at]
                if fresh:
                    feat[w], weight[w] = (
                        pages.names[at],
                        2
                        * pages.name_rarity[at]
                        * 10
                        / (10 + abs(pages.name_positions[at] - centre)),
                    )
                    w += 1
        off[m + 1] = w
    return off, feat[:w], weight[:w]
