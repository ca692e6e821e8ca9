"""Altered copies of labelled documents, so that a model meets more kinds of text than it is given.

Each takes `pages`, DOCUMENTS with one row for each labelled name, which is its `query`.
"""

import re
from collections.abc import Callable

import pyarrow as pa
import pyarrow.compute as pc


def _with(pages: pa.Table, **columns: pa.Array | list[str] | None) -> pa.Table:
    for name, values in columns.items():
        field = pages.schema.field(name)
        column = pa.nulls(len(pages), field.type) if values is None else values
        column = pa.array(column) if isinstance(column, list) else column
        pages = pages.set_column(pages.schema.get_field_index(name), field, column.cast(field.type))
    return pages


def _pattern(name: str) -> re.Pattern[str]:
    return re.compile(r"(?<!\w)" + r"\s+".join(map(re.escape, name.split())) + r"(?!\w)", re.I)


def lower_cased(pages: pa.Table) -> pa.Table:
    return _with(pages, text=pc.utf8_lower(pages["text"]), title=pc.utf8_lower(pages["title"]))


def text_only(pages: pa.Table) -> pa.Table:
    return _with(pages, title=None, url=None, site=None, links=None)


def name_in_title(pages: pa.Table) -> pa.Table:
    """Every word of the name is struck from the text, and the name opens the title."""
    texts, titles = [], []
    for page in pages.select(["text", "title", "query"]).to_pylist():
        words = "|".join(map(re.escape, page["query"].split()))
        texts.append(re.sub(rf"(?i)\b(?:{words})\b", "", page["text"]))
        title = page["title"] or ""
        named = _pattern(page["query"]).search(title)
        titles.append(title if named else f"{page['query']} {title}")
    return _with(pages, text=texts, title=titles, spans=None)


def excerpts(reach: int) -> Callable[[pa.Table], pa.Table]:
    """Keeps `reach` characters on each side of the name's first occurrence."""

    def cut(pages: pa.Table) -> pa.Table:
        texts = []
        for page in pages.select(["text", "query", "spans"]).to_pylist():
            text = page["text"]
            if page["spans"]:
                start, end = page["spans"][0]["start"], page["spans"][0]["end"]
            else:
                found = _pattern(page["query"]).search(text)
                start, end = found.span() if found else (0, 0)
            first = text.find(" ", start - reach, start) + 1 if start > reach else 0
            first = max(first, start - reach)
            last = text.rfind(" ", end, end + reach) if end + reach < len(text) else len(text)
            texts.append(text[first : max(last, end)])
        return _with(pages, text=texts, spans=None, links=None)

    return cut
