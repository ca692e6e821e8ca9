"""Spans: the shapes that annotation tools export, and the checks that every span must pass."""

import re
from collections.abc import Sequence
from operator import itemgetter
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ned_ops.document import RecordError, Span
from ned_ops.names.types import is_name

# Offsets are floats until checked, since Arrow would silently cut 0.5 to an integer.
UNCHECKED = pa.struct([("start", pa.float64()), ("end", pa.float64()), ("label", pa.string())])

LONGEST_NAME = 1000  # code points

_EXPORTED = ("ents", "entities", "label", "labels", "annotations")
_BOUNDS = (("start", "end"), ("start_offset", "end_offset"), ("start_char", "end_char"))
_BLANK = r"[\s\x00-\x1f\xad\u200b-\u200f\u2060\ufeff]"
_HAS_BLANK, ALL_BLANK = re.compile(_BLANK), re.compile(_BLANK + "*")
_SHAPE = 'write each as {"start": 0, "end": 5}, in code points of the text'


def take_exported(fields: dict[str, Any]) -> list[Span] | None:
    """Remove and return the spans of a spaCy or doccano export, if the record is one."""
    for key in _EXPORTED:
        value = fields.get(key)
        if not isinstance(value, list):
            continue
        # An empty list of labels is as likely to be a classifier's.
        marks_none = key in ("ents", "entities") or "Comments" in fields
        if _is_span(value[0]) if value else marks_none:
            spans = map(_span, fields.pop(key))
            return [span for span in spans if is_name(span.get("label"))]
    return None


def span_array(spans: Any) -> pa.Array:
    """The spans as an array of `UNCHECKED`."""
    if isinstance(spans, pa.Array):
        return spans
    if isinstance(spans, dict) and all(isinstance(group, list) for group in spans.values()):
        spans = [span for group in spans.values() for span in group]  # spaCy's span groups
    if not isinstance(spans, list):
        raise RecordError("malformed spans", f"spans must be a list; {_SHAPE}")
    try:
        if not spans or (isinstance(spans[0], dict) and "start" in spans[0]):
            return pa.array(spans, UNCHECKED)
    except pa.ArrowException, OverflowError, UnicodeError:
        pass
    try:
        return pa.array(list(map(_span, spans)), UNCHECKED)
    except pa.ArrowException, OverflowError:
        raise RecordError("span outside the text", "an offset is out of range") from None


def faults(spans: pa.ListArray, texts: Sequence[str]) -> dict[int, RecordError]:
    """The rows that have a bad span, each with its first."""
    offsets, flat = spans.offsets.to_numpy(), spans.values
    start, end = (pc.fill_null(pc.struct_field(flat, i), -1).to_numpy() for i in (0, 1))
    lengths = np.repeat(np.fromiter(map(len, texts), np.int64, len(texts)), np.diff(offsets))
    found: dict[int, RecordError] = {}
    whole = (start == np.floor(start)) & (end == np.floor(end))
    inside = (start >= 0) & (start < end) & (end <= lengths)
    bad = np.flatnonzero(~(whole & inside) | (end > start + LONGEST_NAME))
    rows, firsts = np.unique(np.searchsorted(offsets, bad, "right") - 1, return_index=True)
    for row, at in zip(rows.tolist(), bad[firsts].tolist(), strict=True):
        found[row] = _fault(flat[at].as_py(), len(texts[row]))
    bounds = offsets.tolist()
    for row, text in enumerate(texts):
        if row in found or bounds[row] == bounds[row + 1]:
            continue
        starts = start[bounds[row] : bounds[row + 1]].astype(np.int64).tolist()
        for blank in _HAS_BLANK.finditer("".join(itemgetter(*starts)(text))):
            first, last = starts[blank.start()], int(end[bounds[row] + blank.start()])
            if ALL_BLANK.fullmatch(text, first, last):
                found[row] = RecordError("empty span", f"{first}..{last} holds only white space")
                break
    return found


def _fault(span: dict[str, Any] | None, length: int) -> RecordError:
    if not span or not all(span[at] is not None and span[at].is_integer() for at in _BOUNDS[0]):
        return RecordError("malformed spans", f"a span lacks a whole start or end; {_SHAPE}")
    where = f"{span['start']:.0f}..{span['end']:.0f}"
    if 0 <= span["end"] <= span["start"] <= length:
        return RecordError("empty span", f"{where} does not end after it starts")
    if 0 <= span["start"] < span["end"] <= length:
        return RecordError("name too long", f"{where} is over {LONGEST_NAME} code points")
    return RecordError("span outside the text", f"{where} in a text of {length} code points")


def _is_span(value: Any) -> bool:
    if isinstance(value, dict):
        return any(start in value and end in value for start, end in _BOUNDS)
    return isinstance(value, list) and len(value) == 3 and list(map(type, value)) == [int, int, str]


def _span(value: Any) -> Span:
    try:
        if isinstance(value, dict):
            start, end = next((value[s], value[e]) for s, e in _BOUNDS if s in value)
            label = value.get("label")
        else:
            start, end, label = (*value, None)[:3] if isinstance(value, list) else ()
        if int(start) != float(start) or int(end) != float(end):
            raise ValueError
        return {
            "start": int(start),
            "end": int(end),
            "label": None if label is None else str(label),
        }
    except StopIteration, KeyError, TypeError, ValueError, OverflowError:
        raise RecordError("malformed spans", f"{str(value)[:80]}; {_SHAPE}") from None
