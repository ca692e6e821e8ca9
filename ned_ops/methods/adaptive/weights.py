"""Turns signatures into each view's vectors, weighted by how rare each feature is."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ned_ops.arrays import Array, Ragged, frozen, group_offsets, numbers, ragged
from ned_ops.features.gazetteer import ZONE_BITS
from ned_ops.features.signatures import TYPES
from ned_ops.features.statistics import DOCUMENTS, Statistics
from ned_ops.methods.adaptive import views, windows
from ned_ops.methods.adaptive.conflicts import identity_columns
from ned_ops.methods.adaptive.embeddings import Terms, add_terms, embed, fits
from ned_ops.methods.adaptive.lexicon import DIMENSIONS, Lexicon
from ned_ops.methods.adaptive.packing import Source, pack, to_binary
from ned_ops.methods.adaptive.rarity import foreign_rarity, rarity
from ned_ops.methods.adaptive.traits import FOREIGN, TRAITS, fit_trait, to_bytes
from ned_ops.methods.interface import Vectors
from ned_ops.names.parts import PART_COLUMNS
from ned_ops.text.hashing import features_of
from ned_ops.text.tokens import tokenize

SIGNATURE_COLUMNS = [
    *("names", "name_counts", "name_types", "name_positions", "words", "sequence"),
    *("length", "title_words", "site", "links", "emails"),
]
MENTION_COLUMNS = [
    *("name", "name_key", "long_name", "sense", "type", "positions", "own_list", "region"),
    *PART_COLUMNS,
]
STATISTICS_VIEWS = ["total", "names", "words", "title_words", "site", "links", "emails"]

OWN_WORDS = 4  # of a name: they are on all its pages, so they are left out of every view
OTHER_DOCUMENTS = 300  # with this many that lack the name, half of the corpus's mean is taken out
_AT_ONCE = 20_000  # documents and mentions; keeps the working arrays in the processor's cache


class _Words(NamedTuple):
    """The distinct words of each page's text or title."""

    features: Ragged
    known: Array  # rows of the lexicon
    rarity: Array
    weights: Array

    def terms(self) -> Terms:
        return Terms(self.features.offsets.copy(), self.known, self.weights)


def weigh(
    signatures: pa.Table, mentions: pa.Table, statistics: Statistics, lexicon: Lexicon
) -> Vectors:
    doc, centre = numbers(mentions["doc"]), _centre(statistics, lexicon)
    firsts = np.searchsorted(doc, np.arange(len(signatures) + 1))
    load = np.arange(len(signatures)) + firsts[:-1]
    cuts = group_offsets(load // _AT_ONCE) if len(signatures) else np.zeros(2, np.int64)
    pieces = []
    for first, stop in pairwise(cuts):
        rows = slice(firsts[first], firsts[stop])
        given = signatures[first:stop], mentions[rows], frozen((doc[rows] - first).astype(np.int64))
        pieces.append(_Piece(*given, statistics, lexicon).vectors(centre))
    pages, vectors = (pa.concat_tables(tables) for tables in zip(*pieces, strict=True))
    return Vectors(pages, vectors.add_column(0, "doc", mentions["doc"]))


def _centre(statistics: Statistics, lexicon: Lexicon) -> Array:
    """The corpus's mean word vector: what its pages have in common says nothing of a name."""
    counts = statistics.counts("words", lexicon.features)
    weights = counts * rarity(statistics, "words", lexicon.features, lexicon.share)
    rows = np.arange(len(counts), dtype=np.uint16)
    total = np.zeros(DIMENSIONS + 1, np.float32)
    add_terms(
        Terms(np.array([0, len(rows)]), rows, weights.astype(np.float32)), 0, lexicon.vectors, total
    )
    return total[:-1] / max(total[-1], np.float32(1))


class _Piece:
    """Some documents and their mentions."""

    def __init__(
        self,
        pages: pa.Table,
        mentions: pa.Table,
        doc: Array,
        statistics: Statistics,
        lexicon: Lexicon,
    ) -> None:
        self.pages, self.mentions, self.doc = pages, mentions, doc
        self.statistics, self.lexicon = statistics, lexicon
        self.sequence, self.positions = ragged(pages["sequence"]), ragged(mentions["positions"])
        words = ragged(pages["words"])
        title, known = ragged(pages["title_words"]), lexicon.rows(words.values)
        unknown = np.concatenate(([0], np.cumsum(known == lexicon.unknown)))
        self.unknown_share = np.diff(unknown[words.offsets]) / (np.diff(words.offsets) + 2)
        self.text = self._words(words, known, windows.count_words(words.offsets, *self.sequence))
        self.title = self._words(title, lexicon.rows(title.values), np.ones(1, np.float32))
        self.names = ragged(pages["names"])
        self.name_rarity = rarity(statistics, "names", self.names.values)
        self.own_name = features_of(numbers(mentions["name_key"]))[:, None]
        self.own_words = first_words(mentions["name"])
        self.in_text, self.in_title = (
            windows.own_weights(part.features, part.weights, doc, self.own_words)
            for part in (self.text, self.title)
        )
        self.window = windows.word_windows(
            words, *self.sequence, doc, *self.positions, self.own_words
        )

    def vectors(self, centre: Array) -> Vectors:
        embedding = self._embedding(centre)
        mentions = {
            **pack(self._mention_sources()),
            "own": to_binary(np.hstack((self.own_name, self.own_words))),
            "embedding": to_binary(embedding),
            "traits": to_binary(self._traits(embedding)),
            **identity_columns(self.mentions, self.names, self.doc),
        }
        return Vectors(pa.table(pack(self._page_sources())), pa.table(mentions))

    def _words(self, features: Ragged, known: Array, counts: Array) -> _Words:
        rare = rarity(self.statistics, "words", features.values, self.lexicon.share.take(known))
        foreign = np.flatnonzero(np.repeat(self.unknown_share > FOREIGN, np.diff(features.offsets)))
        rare[foreign] = rare[foreign].clip(
            max=foreign_rarity(self.statistics, features.values[foreign])
        )
        return _Words(features, known, rare, rare * (1 + np.log(counts)))

    def _page_sources(self) -> list[Source]:
        def plain(view: int, column: str, features: Ragged, most: int) -> Source:
            weights = rarity(self.statistics, column, features.values) * (features.values > 0)
            return Source(view, features, weights, most)

        pages, title = self.pages, self.title
        counts = ragged(pages["name_counts"]).values
        name_weights = self.name_rarity * (1 + np.log(counts, dtype=np.float32))
        is_place = ragged(pages["name_types"]).values == TYPES.index("place")
        share = self.lexicon.share.take(title.known) / 4  # titles are short
        in_titles = rarity(self.statistics, "title_words", title.features.values, share)
        return [
            Source(views.WORDS, self.text.features, self.text.weights, 80),
            Source(views.WORDS, title.features, title.weights, 12),
            Source(views.NAMES, self.names, name_weights, 40),
            Source(views.TITLE, title.features, in_titles, 16),
            plain(views.SITE, "site", _one_each(numbers(pages["site"])), 1),
            plain(views.SITE, "emails", ragged(pages["emails"]), 4),
            plain(views.LINKS, "links", ragged(pages["links"]), 48),
            Source(views.PLACES, self.names, name_weights * is_place, 10),
        ]

    def _mention_sources(self) -> list[Source]:
        def fact(view: int, features: Array, weight: int) -> Source:
            return Source(view, _one_each(features), np.float32(weight) * (features > 0), 1)

        mentions, window = self.mentions, self.window
        words = Ragged(window.offsets, self.text.features.values.take(window.entries))
        word_weights = 2 * np.sqrt(window.nearness) * self.text.rarity.take(window.entries)

        places = ragged(self.pages["name_positions"]).values
        order = np.argsort((self.names.rows() << 32) + places, kind="stable")
        names = Ragged(self.names.offsets, frozen(self.names.values[order]))
        near = windows.name_windows(names, places[order], self.doc, *self.positions, self.own_name)
        near_names = Ragged(near.offsets, names.values.take(near.entries))
        name_weights = 2 * near.nearness * self.name_rarity[order].take(near.entries)

        fuller = numbers(mentions["long_name"].is_valid())  # else all its mentions would agree
        return [
            Source(views.WINDOW, words, word_weights, 24),
            Source(views.NEAR, near_names, name_weights, 12),
            fact(views.NEAR, numbers(mentions["own_list"]), 6),
            fact(views.FULL_FORM, numbers(mentions["name_initials"]) * fuller, 8),
            fact(views.FULL_FORM, numbers(mentions["name_expansion"]) * fuller, 8),
            fact(views.FULL_FORM, numbers(mentions["region"]) >> ZONE_BITS, 8),
        ]

    def _embedding(self, centre: Array) -> Array:
        text, window, lexicon = self.text, self.window, self.lexicon
        own = lexicon.rows(self.own_words.ravel())
        weights = -(self.in_text + self.in_title).ravel()
        without = Terms(np.arange(0, len(own) + 1, OWN_WORDS), own, weights)
        weights = window.nearness * text.rarity.take(window.entries)
        near = Terms(window.offsets, text.known.take(window.entries), weights)
        # In a corpus that was gathered for this one name, the mean is the name's own context.
        holders = self.statistics.counts("names", self.own_name[:, 0])
        others = (self.statistics.total(DOCUMENTS) - holders).clip(0)
        pull = (others / (others + OTHER_DOCUMENTS)).astype(np.float32)
        page = text.terms(), self.title.terms()
        embedding = embed(*page, self.doc, without, near, lexicon.vectors, centre, pull)
        embedding[self.unknown_share[self.doc] > FOREIGN] = 0
        return embedding

    def _traits(self, embedding: Array) -> Array:
        """What `traits.TRAITS` names, each from 0 to 1, as bytes."""
        doc, lexicon, own = self.doc, self.lexicon, self.own_words
        length = np.diff(self.sequence.offsets)
        known, all_words = lexicon.rows(own), numbers(self.pages["length"])
        own_rarity = rarity(self.statistics, "words", own, lexicon.share[known]) * (own > 0)
        holders = self.statistics.counts("names", self.own_name[:, 0])
        word_holders = np.where(own > 0, self.statistics.counts("words", own), 1 << 40).min(axis=1)
        kind = numbers(pc.index_in(self.mentions["type"], pa.array(TYPES)).fill_null(0))
        name = Terms(np.arange(0, own.size + 1, OWN_WORDS), known.ravel(), own_rarity.ravel())
        traits = {
            "length": np.log1p(length)[doc] / 8,
            "name density": np.sqrt(np.diff(self.names.offsets) / (length + 5))[doc],
            "unknown words": self.unknown_share[doc],
            "prose": 2 * ((all_words - length) / (all_words + 1))[doc],
            "has title": np.diff(self.title.features.offsets)[doc] > 0,
            "has site": numbers(self.pages["site"])[doc] > 0,
            "in text": np.diff(self.positions.offsets) > 0,
            "in title": (self.in_title > 0).sum(axis=1) / (own > 0).sum(axis=1).clip(1),
            "salience": (self.in_text / own_rarity.clip(0.01)).max(axis=1) / 5,
            "person": kind == TYPES.index("person"),
            "organisation": kind == TYPES.index("organisation"),
            "place": kind == TYPES.index("place"),
            "name words": (own > 0).sum(axis=1) / OWN_WORDS,
            "name rarity": -np.log(np.where(own > 0, lexicon.share[known], 1).min(axis=1) + 5e-4)
            / 8,
            "other uses": np.log((word_holders + 1) / (holders + 1)) / 6,
            "fit": fit_trait(fits(name, lexicon.vectors, embedding)),
        }
        return to_bytes(np.column_stack([traits[name] for name in TRAITS]))


def first_words(names: pa.ChunkedArray) -> Array:
    """The first OWN_WORDS different words of each name, and then zeros."""
    tokens = tokenize(names)
    own = np.zeros((len(names), OWN_WORDS), np.uint32)
    for column in range(OWN_WORDS):
        rows = np.flatnonzero(np.diff(tokens.offsets) > column)
        word = tokens.word[tokens.offsets[rows] + column]
        own[rows, column] = word * (own[rows] != word[:, None]).all(axis=1)
    return own


def _one_each(features: Array) -> Ragged:
    return Ragged(np.arange(len(features) + 1), features)
