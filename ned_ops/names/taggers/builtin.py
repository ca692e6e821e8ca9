"""The built-in tagger: a linear model scores each candidate, and the best disjoint ones win."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np

from ned_ops.arrays import Array, kernel
from ned_ops.names.lookup import table_of
from ned_ops.names.taggers.candidates import best_disjoint, candidates
from ned_ops.names.taggers.completion import complete
from ned_ops.names.taggers.cues import Lexicon, cues
from ned_ops.names.texts import Spans, Texts
from ned_ops.names.types import OTHER, TYPES
from ned_ops.names.version import WEIGHTS
from ned_ops.names.vocabulary import Vocabulary, vocabulary

WEIGHT_UNIT = 1 / 64  # log-odds
_CHUNK = 4096  # spans whose cues stay in the processor's cache


@dataclass(frozen=True)
class BuiltinTagger:
    weights: Array  # int8 matrix: a row for each cue, a column for each type
    lexicon: Lexicon
    vocabulary: Vocabulary

    def tag(self, texts: Texts, wanted: Array, casing: Array) -> Spans:
        first, last = candidates(texts.tokens, wanted, self.vocabulary.roles)
        scores = self._scores(texts, first, last, casing)
        likely = np.flatnonzero(scores.max(axis=1, initial=-np.inf) > -1.5)
        first, last, (odds, types) = first[likely], last[likely], _softmax(scores[likely])
        # Whole numbers add up exactly, so no text's choice depends on the others.
        chosen = best_disjoint(first, last, np.rint(odds / WEIGHT_UNIT))
        return complete(texts, first[chosen], last[chosen], types[chosen], self.vocabulary)

    def classify(self, texts: Texts, first: Array, last: Array, casing: Array) -> Array:
        """How likely each type is, for runs of tokens that are known to be names."""
        types, worded = np.zeros((len(first), len(TYPES)), np.float32), first <= last
        types[:, OTHER] = 1
        types[worded] = _softmax(self._scores(texts, first[worded], last[worded], casing))[1]
        return types

    def _scores(self, texts: Texts, first: Array, last: Array, casing: Array) -> Array:
        chunks = chunked_cues(texts, first, last, self.lexicon, casing)
        scores = [_add_rows(self.weights, *chunk) for chunk in chunks]
        return np.concatenate([np.empty((0, len(TYPES)), np.float32), *scores])


def chunked_cues(
    texts: Texts, first: Array, last: Array, lexicon: Lexicon, casing: Array
) -> Iterator[tuple[Array, Array]]:
    spans = texts.spans_of(first, last, np.empty(0))
    stop, size = texts.bytes_at(spans.doc, spans.end), spans.end - spans.start
    ending = np.zeros(len(first), np.int64)
    for back in range(1, 5):
        ending = ending << 8 | texts.data[np.maximum(stop - back, 0)] * (size >= back)
    for at in range(0, len(first), _CHUNK):
        chunk = slice(at, at + _CHUNK)
        yield cues(texts.tokens, first[chunk], last[chunk], ending[chunk], lexicon, casing)


@cache
def shipped_tagger() -> BuiltinTagger:
    tables = []
    for name in Lexicon._fields:
        with np.load(WEIGHTS / f"{name}.npz") as stored:
            steps, values = stored["planes"].T.copy().view("<u4").T
        tables.append(table_of(np.cumsum(steps), values))
    with np.load(WEIGHTS / "tagger.npz") as stored:
        return BuiltinTagger(stored["weights"], Lexicon(*tables), vocabulary())


def _softmax(scores: Array) -> tuple[Array, Array]:
    """The log-odds that each span is a name at all, and how likely each type then is."""
    odds = np.exp(np.clip(scores, -80, 80))
    total = odds[:, 0] + odds[:, 1] + odds[:, 2] + odds[:, 3]
    return np.log(total), odds / total[:, None]


@kernel
def _add_rows(weights: Array, offsets: Array, rows: Array) -> Array:
    scores = np.empty((len(offsets) - 1, 4), np.float32)
    for span in range(len(scores)):
        person = organisation = place = other = 0
        for at in range(offsets[span], offsets[span + 1]):
            row = np.uint32(rows[at])
            person, organisation = person + weights[row, 0], organisation + weights[row, 1]
            place, other = place + weights[row, 2], other + weights[row, 3]
        scores[span, 0], scores[span, 1] = person * WEIGHT_UNIT, organisation * WEIGHT_UNIT
        scores[span, 2], scores[span, 3] = place * WEIGHT_UNIT, other * WEIGHT_UNIT
    return scores
