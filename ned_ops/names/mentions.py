"""Turns each document's names into mentions."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ned_ops.arrays import Array, group_offsets, kernel, numbers, utf8, whole
from ned_ops.names.folding import fold, tidy
from ned_ops.settings.names import NamesSettings
from ned_ops.text.hashing import keys_of
from ned_ops.text.tokens import Tokens

MENTIONS = pa.schema(
    [
        ("doc", pa.int32()),  # row of the document in its batch; rows are sorted by it
        ("name", pa.string()),
        ("sense", pa.int8()),  # 0, unless the document has several entities of this name
        ("type", pa.string()),  # person, organisation, place or other
        ("is_query", pa.bool_()),
        ("starts", pa.list_(pa.int32())),  # occurrences, in code points of the text, ascending
        ("ends", pa.list_(pa.int32())),
        # Keys that a method can block on, from specific to general. Each is a function of the
        # folded name alone, so that all mentions of one name are in one block.
        ("name_key", pa.int64()),
        ("standard_key", pa.int64()),
        ("family_key", pa.int64()),
    ]
)


def find_mentions(
    documents: pa.Table, tokens: Tokens, casing: pa.Table, settings: NamesSettings
) -> pa.Table:
    """One row for each document, folded name and sense."""
    spans = whole(documents["spans"])
    flat, doc = spans.flatten(), numbers(pc.list_parent_indices(spans)).astype(np.int64)
    start, end = numbers(flat.field("start")), numbers(flat.field("end"))
    order = np.lexsort((start, doc))
    doc, start, end = doc[order], start[order], end[order]
    offsets, data = _slice_texts(*utf8(documents["text"]), doc, start, end)
    names = pa.LargeStringArray.from_buffers(len(doc), pa.py_buffer(offsets), pa.py_buffer(data))

    queried = np.flatnonzero(numbers(documents["query"].is_valid()))
    queries = whole(documents["query"].drop_null().cast(pa.large_string()))
    names = tidy(pa.concat_arrays([queries, names]))
    doc = np.concatenate((queried, doc))
    key = keys_of(fold(names))
    order = np.lexsort((key, doc))
    bounds = group_offsets(key[order] ^ doc[order])
    first, located = order[bounds[:-1]], order >= len(queried)
    lists = np.concatenate(([0], np.cumsum(located)))[bounds].astype(np.int32)
    spots = order[located] - len(queried)
    columns = [
        doc[first],
        names.take(first),
        np.zeros(len(first), np.int8),
        pa.repeat("other", len(first)),
        first < len(queried),
        pa.ListArray.from_arrays(lists, start[spots]),
        pa.ListArray.from_arrays(lists, end[spots]),
        *[key[first]] * 3,
    ]
    return pa.table(columns, names=MENTIONS.names).cast(MENTIONS)


@kernel
def _slice_texts(
    bounds: Array, data: Array, doc: Array, start: Array, end: Array
) -> tuple[Array, Array]:
    """The bytes of spans that are given in code points and sorted by document and start."""
    first, offsets = np.empty(len(doc), np.int64), np.zeros(len(doc) + 1, np.int64)
    at = position = 0
    for span in range(len(doc)):
        if span == 0 or doc[span] != doc[span - 1]:
            at, position = bounds[doc[span]], 0
        at, position = _advance(data, at, start[span] - position), start[span]
        first[span] = at
        offsets[span + 1] = offsets[span] + _advance(data, at, end[span] - position) - at
    out = np.empty(offsets[-1], np.uint8)
    for span in range(len(doc)):
        for step in range(offsets[span + 1] - offsets[span]):
            out[offsets[span] + step] = data[first[span] + step]
    return offsets, out


@kernel
def _advance(data: Array, at: int, points: int) -> int:
    for _ in range(points):
        lead = data[at]
        at += 1 if lead < 0x80 else 2 if lead < 0xE0 else 3 if lead < 0xF0 else 4
    return at
