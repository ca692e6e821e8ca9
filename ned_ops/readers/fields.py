"""Turns a record with named fields into a document. Shared by JSON, Parquet and CSV."""

import ast
import re
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from typing import Any

import msgspec
from w3lib.encoding import html_to_unicode

from ned_ops.document import Document, Record, RecordError, Skip
from ned_ops.errors import InputError
from ned_ops.readers.dates import AmbiguousDateError, date_or_none, parse_date
from ned_ops.readers.html import fill_from_html
from ned_ops.readers.language import standard_language
from ned_ops.readers.spans import LONGEST_NAME, span_array, take_exported
from ned_ops.settings.read import ReadSettings

# Where well-known corpora keep each field: Dolma, C4, RedPajama, the Pile and our own exports.
_ELSEWHERE = {
    "id": ("doc_id",),
    "text": ("raw_content",),
    "html": (),
    "url": ("metadata.url", "meta.url"),
    "title": ("metadata.title", "meta.title"),
    "links": (),
    "date": ("timestamp", "created", "date_download", "metadata.date_download", "meta.timestamp"),
    "language": ("lang", "metadata.language", "meta.language"),
    "spans": (),
    "query": (),
}
_VISIBLE = re.compile(r"[^\s\x00-\x1f\xad\u200b-\u200f\u2060\ufeff]")


def column_key(name: str) -> str:
    """Column names match whatever their case and spacing."""
    return re.sub(r"[\s_-]+", "_", name.strip(" \t\"'\ufeff\xa0").casefold())


def find_column(field: str, names: Iterable[str], settings: ReadSettings) -> str | None:
    """Which of a table's columns holds a field, or the object that the field is in."""
    places = _layout(tuple(names), tuple(settings.columns.items()))
    return places[field][0][0] if field in places else None


def has_content(names: Iterable[str], settings: ReadSettings) -> bool:
    return any(find_column(field, names, settings) for field in ("text", "html"))


def no_content(names: Iterable[str], settings: ReadSettings) -> RecordError:
    wanted = settings.columns.get("text") or settings.columns.get("html") or "text or html"
    present = ", ".join(name[:30] for name in list(names)[:12]) or "none"
    return RecordError(
        "no text",
        f"no field {wanted} among: {present}; set read.columns.text to the one with the text",
    )


def to_record(fields: dict[str, Any], position: str, settings: ReadSettings) -> Record:
    """The document that the fields describe. `fields` becomes its `extra`."""
    try:
        if fields.get("answer") in ("reject", "ignore") and "_task_hash" in fields:
            return Skip("annotation not accepted")  # by Prodigy's user
        return _document(fields, position, settings)
    except RecordError as error:
        return error.at(position)
    except AmbiguousDateError as error:
        raise InputError(
            f"{position}: the date {error} may have the day or the month first. "
            "Set read.date_order to dmy or mdy."
        ) from None


@lru_cache(maxsize=256)
def _layout(
    names: tuple[str, ...], chosen: tuple[tuple[str, str], ...]
) -> dict[str, list[tuple[str, ...]]]:
    """For each field, the paths at which a record with these names may hold it, best first."""
    by_key = {column_key(name): name for name in reversed(names)}
    taken = {column_key(place) for _, place in chosen}
    layout: dict[str, list[tuple[str, ...]]] = {}
    for field, elsewhere in _ELSEWHERE.items():
        usual = [place for place in (field, *elsewhere) if place not in taken]
        for place in [dict(chosen)[field]] if field in dict(chosen) else usual:
            head, *inner = place.split(".")
            if place in names or column_key(place) in by_key:
                path = (place if place in names else by_key[column_key(place)],)
            elif column_key(head) in by_key:
                path = (by_key[column_key(head)], *inner)  # type: ignore[assignment]
            else:
                continue
            layout.setdefault(field, []).append(path)
    return layout


def _document(fields: dict[str, Any], position: str, settings: ReadSettings) -> Document:
    layout = _layout(tuple(fields), tuple(settings.columns.items()))
    if "text" not in layout and "html" not in layout:
        raise no_content(fields, settings)
    own, borrowed = _take(fields, layout, settings)
    text, html = _content(own.get("text", borrowed.get("text"))), _content(own.get("html"))
    found = {key: value for key, value in borrowed.items() if isinstance(value, str)} | own
    document = Document(
        position,
        text or "",
        id=as_label(found.get("id"), "id"),
        url=as_label(found.get("url"), "url"),
        title=as_label(found.get("title"), "title"),
        query=as_label(found.get("query"), "query"),
        links=_links(own.get("links")),
        extra=fields,
    )
    if text is None and html is None and not (document.query or document.title):
        raise RecordError("no text", "the text is null")
    if len(document.query or "") > LONGEST_NAME:
        raise RecordError("name too long", f"the query is over {LONGEST_NAME} code points")
    if isinstance(language := found.get("language"), str):
        document.language = standard_language(language)
    if "date" in own:
        document.date = parse_date(own["date"], settings.date_order)
        if document.date is None and str(own["date"]).strip():
            fields["date_as_written"] = own["date"]
    elif "date" in borrowed:
        document.date = date_or_none(borrowed["date"])
    document.spans = _spans(own.get("spans"), fields)
    if html:
        if not text and document.spans is not None and len(document.spans):
            raise RecordError("span outside the text", "spans need text; this record has only html")
        fill_from_html(document, html, settings)
    return document


def _take(
    fields: dict[str, Any], layout: dict[str, list[tuple[str, ...]]], settings: ReadSettings
) -> tuple[dict[str, Any], dict[str, Any]]:
    """Values from a field's own column, which is removed, and values from a likely other one."""
    own: dict[str, Any] = {}
    borrowed: dict[str, Any] = {}
    used = []
    for field, paths in layout.items():
        for path in paths:
            value: Any = fields
            for key in path:
                value = value.get(key) if isinstance(value, dict) else None
            is_own = field in settings.columns or field in ("id", "text") or path[0] == field
            is_own = is_own or column_key(path[0]) == field
            if is_own and len(path) == 1:
                used.append(path[0])
            if value is not None:
                (own if is_own else borrowed)[field] = value
                break
    for name in used:
        fields.pop(name, None)
    return own, borrowed


def _content(value: Any) -> str | None:
    if isinstance(value, bytes):
        return html_to_unicode(None, value)[1]
    if value is None or isinstance(value, str):
        return value
    raise RecordError("wrong type", f"text and html must be strings, not {type(value).__name__}")


def as_label(value: Any, field: str) -> str | None:
    """A short field as text. A blank one is missing."""
    if value is None or value != value:  # NaN is how pandas writes a missing value
        return None
    if isinstance(value, list | dict):
        raise RecordError("wrong type", f"{field} must be a string, not a {type(value).__name__}")
    if isinstance(value, bytes):
        value = value.hex() if field == "id" else value.decode(errors="replace")
    text = str(int(value) if isinstance(value, float) and value.is_integer() else value)
    text = text.strip("\0").strip()
    return text if _VISIBLE.search(text) else None


def _from_cell(value: str) -> Any:
    """A list as a CSV cell holds it: JSON, or Python's own spelling, which pandas writes."""
    with suppress(msgspec.DecodeError, RecursionError):
        return msgspec.json.decode(value)
    with suppress(ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
        return msgspec.json.decode(msgspec.json.encode(ast.literal_eval(value.strip())))
    return value


def _links(value: Any) -> list[str]:
    if isinstance(value, str):
        value = _from_cell(value) if value.lstrip().startswith("[") else value
    if isinstance(value, str):
        return [link for link in re.split(r"\s+|[,;|](?=\s|https?://|$)", value) if link]
    if value is None:
        return []
    if isinstance(value, list):
        links = [v.get("url") or v.get("href") if isinstance(v, dict) else v for v in value]
        if all(isinstance(link, str | None) for link in links):
            return [link for link in links if link]
    raise RecordError("wrong type", "links must be a list of URLs")


def _spans(value: Any, fields: dict[str, Any]) -> Any:
    if isinstance(value, str):
        value = _from_cell(value) if value.strip() else None
    if value is None or isinstance(value, dict):
        if (exported := take_exported(fields)) is not None:
            return exported
        if value is None and str(fields.get("_view_id")).startswith("ner"):
            return []  # Prodigy leaves the key out where nothing was marked
    return None if value is None else span_array(value)
