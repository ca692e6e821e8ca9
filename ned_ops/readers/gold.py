"""Gold files: tables of `doc_id`, `name` and `entity`, and the keys of the WePS campaigns."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import pyarrow as pa

from ned_ops.document import RecordError
from ned_ops.errors import InputError
from ned_ops.readers import cells, jsonl, weps
from ned_ops.readers.fields import as_label, column_key, has_content
from ned_ops.readers.files import find_files
from ned_ops.readers.formats import format_of, plain_name
from ned_ops.readers.parquet import open_parquet
from ned_ops.readers.source import Source
from ned_ops.readers.streams import Stream, open_stream
from ned_ops.settings.read import ReadSettings

GOLD = pa.schema([(name, pa.string()) for name in ("doc_id", "name", "entity")])
_SPELLINGS = (("doc_id", "docid", "document_id", "id"), ("name",), ("entity", "entity_id"))
_SETTINGS = ReadSettings()


def read_gold(paths: str | Path | Sequence[str | Path]) -> pa.Table:
    """The distinct rows of gold files, or of folders or globs of them, in order."""
    given = [str(paths)] if isinstance(paths, str | Path) else list(map(str, paths))
    found: set[tuple[str, ...]] = set()
    for source in find_files(given, _SETTINGS):
        with open_stream(source.url) as stream:
            try:
                rows = set(_rows(stream, source))
            except RecordError as error:
                raise InputError(f"{source.url}: {error.reason} ({error.detail}).") from None
        if not rows and source.named:
            raise InputError(f"{source.url} has no gold rows. Give rows of doc_id, name, entity.")
        found |= rows
    if not found:
        raise InputError(f"No gold rows in {', '.join(given)}. Give rows of doc_id, name, entity.")
    return pa.table(list(map(list, zip(*sorted(found), strict=True))), schema=GOLD)


def gold_columns(names: Iterable[str]) -> list[str] | None:
    """The columns that hold `doc_id`, `name` and `entity`, if all three are there."""
    return _gold_columns(tuple(names))


@lru_cache(maxsize=64)
def _gold_columns(names: tuple[str, ...]) -> list[str] | None:
    by_key = {column_key(name): name for name in reversed(names)}
    columns = [next((by_key[s] for s in spellings if s in by_key), "") for spellings in _SPELLINGS]
    return columns if all(columns) else None


def _rows(stream: Stream, source: Source) -> Iterator[tuple[str, ...]]:
    if plain_name(source.url).endswith(".xml"):
        yield from weps.key_rows(source.url, stream.read())
        return
    known = format_of(source.url, stream.head)
    module = known.module if known else None
    if not source.named and module not in ("parquet", "jsonl", "delimited"):
        return
    try:
        for position, fields in _records(stream, source.url, module):
            if isinstance(fields, RecordError):
                raise InputError(f"{source.url}, {position}: {fields.reason} ({fields.detail}).")
            columns = gold_columns(names := tuple(fields))
            if not columns and has_content(names, _SETTINGS) and module == "jsonl":
                raise cells.NoHeaderError(names)
            row = [as_label(fields[name], name) for name in columns or ()]
            if not row or None in row:
                raise InputError(
                    f"{source.url}, {position}: doc_id, name or entity is missing. "
                    "Fill it in, or remove the row."
                )
            yield tuple(filter(None, row))
    except cells.NoHeaderError as error:
        if source.named or not has_content(error.names, _SETTINGS):  # else documents, beside gold
            present = ", ".join(repr(name[:30]) for name in error.names[:8]) or "nothing"
            raise InputError(
                f"{source.url} needs a header with doc_id, name and entity. It has {present}."
            ) from None


def _records(
    stream: Stream, url: str, module: str | None
) -> Iterator[tuple[str, dict[str, Any] | RecordError]]:
    if module == "jsonl":
        yield from jsonl.objects(stream, _SETTINGS)
    elif module == "parquet":
        with open_parquet(stream, url) as file:
            if not (columns := gold_columns(file.schema_arrow.names)):
                raise cells.NoHeaderError(file.schema_arrow.names)
            try:
                table = file.read(columns, use_threads=False)
            except (pa.ArrowException, OSError) as error:
                raise RecordError("damaged", str(error).strip()) from None
        for number, fields in enumerate(table.to_pylist(), 1):
            yield f"row {number}", fields
    else:
        rows = cells.rows(stream, lambda row: bool(gold_columns(row)), _SETTINGS.max_record_bytes)
        yield from cells.with_whole_ids(rows, lambda row: (gold_columns(row) or [""])[0])
