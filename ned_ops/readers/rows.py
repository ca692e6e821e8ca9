"""Gathers documents into a table, with the columns and checks that all formats share."""

from typing import Any

import msgspec
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from xxhash import xxh3_64

from ned_ops.document import DOCUMENTS, SPAN, Document, RecordError
from ned_ops.readers.spans import UNCHECKED, faults, span_array
from ned_ops.readers.urls import site_of
from ned_ops.settings.read import ReadSettings

MAX_JSON_NESTING = 100
_NO_SPANS = pa.array([], UNCHECKED)
_ROW_BYTES = 1024  # what a document costs in memory beside its content
_encode = msgspec.json.Encoder(enc_hook=str, order="sorted").encode


class Rows:
    """Documents on their way to a table."""

    def __init__(self, settings: ReadSettings) -> None:
        self.size = 0  # bytes, roughly
        self.documents: list[Document] = []
        self.files: list[str] = []
        self._extras: list[bytes | None] = []
        self._settings = settings

    def add(self, document: Document, file: str) -> None:
        """Raises RecordError for a document past a limit."""
        if document.spans is not None:
            document.spans = span_array(document.spans)
            if len(document.spans) > self._settings.max_spans:
                detail = f"{len(document.spans)} spans; see read.max_spans"
                raise RecordError("too many names", detail)
            self.size += 16 * len(document.spans)
        extra = _extra(document.extra)
        document.extra = {}
        self.documents.append(document)
        self.files.append(file)
        self._extras.append(extra)
        self.size += _ROW_BYTES + len(document.text) + len(document.title or "") + len(extra or "")
        self.size += sum(map(len, document.links)) + 64 * len(document.links)

    def finish(self) -> tuple[pa.Table, dict[int, RecordError]]:
        """The table of sound documents, and why each of the others was left out."""
        documents = self.documents
        spans = _span_lists([document.spans for document in documents])
        bad = faults(spans, [document.text for document in documents])
        spans = spans.cast(pa.list_(SPAN), safe=False)  # the rows that this mangles are left out
        texts = [utf8(document.text) for document in documents]
        columns: dict[str, Any] = {
            name: _column([getattr(document, name) for document in documents], name)
            for name in ("url", "title", "links", "date", "language", "query", "position")
        }
        columns["text"] = pa.array(texts, pa.large_binary()).view(pa.large_string())
        columns["spans"] = spans
        columns["extra"] = pa.array(self._extras, pa.binary()).view(pa.string())
        columns["site"] = _column([site_of(document.url) for document in documents], "site")
        columns["file"] = _column(self.files, "file")
        hashes = self._hashes(texts, spans)
        columns["content_hash"] = pa.array(np.array(hashes, np.uint64).view(np.int64))
        ids = [d.id or d.url or f"{h:016x}" for d, h in zip(documents, hashes, strict=True)]
        columns["doc_id"] = _column(ids, "doc_id")
        table = pa.table(columns).select(DOCUMENTS.names).cast(DOCUMENTS)
        if bad:
            table = table.filter(pa.array([row not in bad for row in range(len(table))]))
        return table, bad

    def _hashes(self, texts: list[bytes], spans: pa.ListArray) -> list[int]:
        flat, offsets = spans.values, spans.offsets.to_pylist()
        starts, ends = (pc.fill_null(flat.field(i), -1).to_numpy() for i in (0, 1))
        bounds = np.stack((starts, ends), axis=1).astype("<i4")
        labels = pa.ListArray.from_arrays(spans.offsets, pc.fill_null(flat.field(2), ""))
        joined = pc.binary_join(labels, "\0").to_pylist()
        hashes = []
        for row, d in enumerate(self.documents):
            about = [d.url, d.title, d.links, d.language, d.query, d.spans is None, joined[row]]
            about += [len(texts[row]), len(self._extras[row] or b"")]
            digest = xxh3_64(_json(about))
            digest.update(texts[row])
            digest.update(self._extras[row] or b"")
            digest.update(bounds[offsets[row] : offsets[row + 1]].tobytes())
            hashes.append(digest.intdigest())
        return hashes


def utf8(text: str) -> bytes:
    """Half of a surrogate pair becomes U+FFFD, which keeps offsets as they were."""
    try:
        return text.encode()
    except UnicodeEncodeError:
        return text.translate(dict.fromkeys(range(0xD800, 0xE000), 0xFFFD)).encode()


def _mended(value: Any) -> Any:
    match value:
        case str():
            return utf8(value).decode()
        case list() | tuple():
            return [_mended(item) for item in value]
        case dict():
            return {_mended(str(key)): _mended(item) for key, item in value.items()}
    return value


def _json(value: Any) -> bytes:
    try:
        return _encode(value)
    except UnicodeEncodeError, TypeError:
        return _encode(_mended(value))


def _column(values: list[Any], name: str) -> pa.Array:
    try:
        return pa.array(values, DOCUMENTS.field(name).type)
    except UnicodeEncodeError:
        return pa.array(_mended(values), DOCUMENTS.field(name).type)


def _extra(fields: dict[str, Any]) -> bytes | None:
    """Null fields are left out, so a record hashes the same in JSON and in Parquet."""
    fields = {key: value for key, value in fields.items() if value is not None}
    level: list[Any] = [fields]
    for _ in range(MAX_JSON_NESTING):
        inner = (v for held in level for v in (held.values() if isinstance(held, dict) else held))
        if not (level := [value for value in inner if isinstance(value, dict | list)]):
            return _json(fields) if fields else None
    raise RecordError("nested too deeply", f"JSON may nest {MAX_JSON_NESTING} deep")


def _span_lists(rows: list[Any]) -> pa.ListArray:
    arrays = [_NO_SPANS if spans is None else spans for spans in rows]
    offsets = np.cumsum([0, *map(len, arrays)], dtype=np.int32)
    missing = pa.array([spans is None for spans in rows], pa.bool_())
    return pa.ListArray.from_arrays(offsets, pa.concat_arrays([_NO_SPANS, *arrays]), mask=missing)
