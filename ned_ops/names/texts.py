"""A column of texts with its tokens, and the spans that point into it."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from ned_ops.arrays import Array, Column, kernel, numbers, utf8, whole
from ned_ops.names.types import types_of
from ned_ops.text.slices import strings_between
from ned_ops.text.tokens import Tokens, tokenize


class Spans(NamedTuple):
    """Names in some texts, sorted by text and start."""

    doc: Array  # int64
    start: Array  # int64, in code points
    end: Array  # int64
    types: Array  # float32 matrix: how likely each of `types.TYPES` is; all 0 if not yet known

    def take(self, rows: Array) -> Spans:
        return Spans(*(column[rows] for column in self))


def given_spans(column: Column) -> Spans:
    """The documents' column `spans`, each typed by its label if it has one."""
    lists = whole(column)
    flat = lists.flatten()
    doc = np.repeat(np.arange(len(lists)), numbers(lists.value_lengths().fill_null(0)))
    start, end = (numbers(flat.field(name)).astype(np.int64) for name in ("start", "end"))
    return Spans(doc, start, end, types_of(flat.field("label")))


def merged(*several: Spans) -> tuple[Spans, Array]:
    """Spans put together in order, and for each the argument that it came from."""
    spans = Spans(*map(np.concatenate, zip(*several, strict=True)))
    source = np.repeat(np.arange(len(several)), [len(some.doc) for some in several])
    place = spans.doc << 32 | spans.start
    if (place[1:] >= place[:-1]).all():
        return spans, source
    order = np.argsort(place, kind="stable")
    return spans.take(order), source[order]


class Texts:
    def __init__(self, strings: Column, tokens: Tokens | None = None) -> None:
        self.strings = strings
        self.tokens = tokenize(strings) if tokens is None else tokens
        self.bounds, self.data = utf8(strings)

    @cached_property
    def _continuations(self) -> tuple[Array, Array]:
        """How many code points start before each continuation byte, and before each text."""
        at = np.flatnonzero(self.data.view(np.int8) < -64)
        return at - np.arange(len(at)), self.bounds - np.searchsorted(at, self.bounds)

    def bytes_at(self, doc: Array, position: Array) -> Array:
        """Where in `data` each code point of a text starts."""
        continuations, starts = self._continuations
        point = np.minimum(starts[doc] + position, starts[doc + 1])
        return point + np.searchsorted(continuations, point, side="right")

    def slice(self, spans: Spans) -> pa.Array:
        first, stop = self.bytes_at(spans.doc, spans.start), self.bytes_at(spans.doc, spans.end)
        return strings_between(self.data, first, stop)

    def tokens_in(self, spans: Spans) -> tuple[Array, Array]:
        """Each span's first and last token. If it has none, the last is before the first."""
        return _tokens_in(self.tokens, spans.doc, spans.start, spans.end)

    def spans_of(self, first: Array, last: Array, types: Array) -> Spans:
        doc = np.searchsorted(self.tokens.offsets, first, side="right") - 1
        start, end = self.tokens.start[first], self.tokens.end[last]
        return Spans(doc, start.astype(np.int64), end.astype(np.int64), types)


@kernel
def _tokens_in(tokens: Tokens, doc: Array, start: Array, end: Array) -> tuple[Array, Array]:
    first, last, at = np.empty(len(doc), np.int64), np.empty(len(doc), np.int64), 0
    for span in range(len(doc)):
        at, stop = max(at, tokens.offsets[doc[span]]), tokens.offsets[doc[span] + 1]
        while at < stop and tokens.end[at] <= start[span]:
            at += 1
        until = at
        while until < stop and tokens.start[until] < end[span]:
            until += 1
        first[span], last[span] = at, until - 1
    return first, last
