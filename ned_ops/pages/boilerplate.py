"""Paragraphs that a site repeats from page to page, which say nothing about any one of them.

`paragraphs` describes each page, sql/survey/boilerplate.sql finds the repeats in a whole crawl,
and `blank` takes them out of the evidence.
"""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ned_ops.arrays import Array, numbers, whole
from ned_ops.pages.query import query_pattern
from ned_ops.text.hashing import combine, keys_of

PARAGRAPHS = pa.schema(
    [
        ("doc_id", pa.string()),
        ("content_hash", pa.int64()),
        ("site_key", pa.int64()),
        ("title_key", pa.int64()),
        ("keys", pa.list_(pa.int64())),  # of the site and each paragraph that is not blank
        ("lengths", pa.list_(pa.int32())),  # of the same paragraphs, in code points
    ]
)
BOILERPLATE = pa.schema([("site_key", pa.int64()), ("paragraph", pa.int64())])


class _Lines(NamedTuple):
    offsets: Array  # document i has the lines offsets[i]:offsets[i + 1]
    row: Array
    text: pa.Array
    key: Array
    filled: Array  # the length without white space at either end


def paragraphs(documents: pa.Table) -> pa.Table:
    """One row for each document that has a site."""
    documents = documents.filter(pc.is_valid(documents["site"]))
    if not len(documents):
        return PARAGRAPHS.empty_table()
    lines = _lines(documents)
    kept = lines.filled > 0
    offsets = np.searchsorted(lines.row[kept], np.arange(len(documents) + 1)).astype(np.int32)
    columns = [documents[name] for name in ("doc_id", "content_hash")]
    columns += [keys_of(documents[name]) for name in ("site", "title")]
    columns.append(pa.ListArray.from_arrays(offsets, lines.key[kept]))
    columns.append(pa.ListArray.from_arrays(offsets, lines.filled[kept].astype(np.int32)))
    return pa.table(columns, schema=PARAGRAPHS)


def blank(documents: pa.Table, boilerplate: pa.Table) -> pa.Table:
    """The documents with spaces in place of boilerplate, so that offsets stay as they were.

    A paragraph stays if a given span touches it, or if it names the page's query.
    """
    affected = pc.is_in(pa.array(keys_of(documents["site"])), whole(boilerplate["site_key"]))
    if not pc.any(affected).as_py():
        return documents
    some = documents.filter(affected)
    lines = _lines(some)
    lengths = numbers(pc.utf8_length(lines.text))
    repeated = numbers(pc.is_in(pa.array(lines.key), whole(boilerplate["paragraph"])))
    chosen = repeated & ~_under_spans(lines, lengths, whole(some["spans"]))
    for row, query in enumerate(some["query"].to_pylist()):
        if pattern := query_pattern(query):
            first, last = lines.offsets[row : row + 2]
            at = first + np.flatnonzero(chosen[first:last])
            chosen[at] = [not pattern.search(line) for line in lines.text.take(at).to_pylist()]
    spaces = pc.binary_repeat(pa.scalar(" ", pa.large_string()), pa.array(lengths * chosen))
    blanked = pa.LargeListArray.from_arrays(lines.offsets, pc.if_else(chosen, spaces, lines.text))
    joined = pc.binary_join(blanked, pa.scalar("\n", pa.large_string()))
    text = whole(documents["text"])
    text = pc.replace_with_mask(text, affected, joined.cast(text.type))
    index = documents.schema.get_field_index("text")
    return documents.set_column(index, documents.schema.field(index), text)


def _lines(documents: pa.Table) -> _Lines:
    split = pc.split_pattern(whole(documents["text"]).cast(pa.large_string()), "\n")
    offsets, text = split.offsets.to_numpy().astype(np.int64), split.flatten()
    row = np.repeat(np.arange(len(documents)), np.diff(offsets))
    trimmed = pc.utf8_trim_whitespace(text)
    key = combine(keys_of(documents["site"])[row], keys_of(trimmed))
    return _Lines(offsets, row, text, key, numbers(pc.utf8_length(trimmed)))


def _under_spans(lines: _Lines, lengths: Array, spans: pa.Array) -> Array:
    """Which lines a span touches. Places are counted through all the texts, end to end."""
    starts = np.concatenate(([0], np.cumsum(lengths + 1)))
    origin = starts[lines.offsets[numbers(pc.list_parent_indices(spans))]]
    flat = spans.flatten()
    first = np.searchsorted(starts, origin + numbers(flat.field("start")), "right") - 1
    after = np.searchsorted(starts, origin + numbers(flat.field("end")), "left")
    opened, closed = (np.bincount(at, minlength=len(starts)) for at in (first, after))
    return np.cumsum(opened - closed)[:-1] > 0
