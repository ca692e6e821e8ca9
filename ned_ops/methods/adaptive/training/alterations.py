"""Altered copies of labelled documents, so that a model meets more kinds of text than it is given.

Each change takes and gives pages: DOCUMENTS whose `query` is the name that is labelled.
"""

import codecs
import re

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


def pages_of(documents: pa.Table, mentions: pa.Table, reach: int | None = None) -> pa.Table:
    """A page for each mention: its document, or `reach` characters on each side of its name."""
    rows = pc.index_in(mentions["doc_id"], documents["doc_id"].combine_chunks())
    pages = documents.drop_columns(["text", "spans"]).take(rows)
    texts, cut = documents["text"], []
    places = (mentions[column].to_pylist() for column in ("starts", "ends"))
    for row, starts, ends in zip(rows.to_pylist(), *places, strict=True):
        start, end = (starts[0], ends[0]) if starts else (0, 0)
        cut.append(_excerpt(texts[row].as_py(), start, end, reach))
    pages = pages.append_column("text", pa.array(cut, pa.large_string()))
    pages = pages.append_column("spans", pa.nulls(len(pages), documents["spans"].type))
    return _with(pages, query=mentions["name"], **({"links": None} if reach else {}))


def _excerpt(text: str, start: int, end: int, reach: int | None) -> str:
    """Cut between words."""
    if reach is None:
        return text
    first = max(text.find(" ", start - reach, start) + 1, start - reach) if start > reach else 0
    last = text.rfind(" ", end, end + reach) if end + reach < len(text) else len(text)
    return text[first : max(last, end)]


def lower_cased(pages: pa.Table) -> pa.Table:
    return _with(pages, text=pc.utf8_lower(pages["text"]), title=pc.utf8_lower(pages["title"]))


def text_only(pages: pa.Table) -> pa.Table:
    return without_addresses(_with(pages, title=None))


def without_addresses(pages: pa.Table) -> pa.Table:
    return _with(pages, url=None, site=None, links=None)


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


def title_in_text(pages: pa.Table) -> pa.Table:
    """Nothing is left but the text, whose first line is the title."""
    rows = pages.select(["title", "text"]).to_pylist()
    return text_only(_with(pages, text=[f"{row['title'] or ''}\n{row['text']}" for row in rows]))


def enciphered(pages: pa.Table) -> pa.Table:
    """As if in a language that the lexicon lacks. Only the name stays as it is."""

    def hide(text: str | None, name: str) -> str | None:
        words = "|".join(map(re.escape, name.split()))
        pieces = re.split(rf"(?i)((?<!\w)(?:{words})(?!\w))", text or "")
        pieces[::2] = [codecs.encode(piece, "rot13") for piece in pieces[::2]]
        return text and "".join(pieces)

    names = pages["query"].to_pylist()
    hidden = {
        c: list(map(hide, pages[c].to_pylist(), names, strict=True)) for c in ("text", "title")
    }
    return _with(pages, **hidden)
