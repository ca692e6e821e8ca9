"""The shuffle. A writer makes one Arrow file with a part for each slice, and a reader fetches
only its own part of each file. So files follow the number of tasks, not its square."""

from collections.abc import Iterable

import numpy as np
import pyarrow as pa

from ned_ops.arrays import Array, numbers
from ned_ops.lake.files import File, checked_location
from ned_ops.lake.storage import Storage

Pair = tuple[pa.Table, pa.Table]  # documents, and mentions whose `doc` is a row of them


def select(documents: pa.Table, mentions: pa.Table, rows: Array) -> Pair:
    """Some mentions, with each document that they need once."""
    chosen = mentions.take(rows)
    needed, doc = np.unique(numbers(chosen["doc"]), return_inverse=True)
    return documents.take(needed), _with_doc(chosen, doc)


def concatenate(pairs: Iterable[Pair]) -> Pair:
    documents, mentions, before = [], [], 0
    for some_documents, some_mentions in pairs:
        documents.append(some_documents)
        mentions.append(_with_doc(some_mentions, numbers(some_mentions["doc"]) + before))
        before += len(some_documents)
    return pa.concat_tables(documents).combine_chunks(), pa.concat_tables(mentions).combine_chunks()


def write_slices(storage: Storage, path: str, slices: Iterable[Pair]) -> File:
    """Each slice is one record batch of one row, holding both of its tables as lists."""
    rows, writer = 0, None
    with storage.writing(path, durable=False) as file:
        for documents, mentions in slices:
            batch = pa.record_batch({"documents": _nest(documents), "mentions": _nest(mentions)})
            writer = writer or pa.ipc.new_file(file, batch.schema)
            writer.write_batch(batch)
            rows += len(mentions)
        assert writer, "there is always at least one slice"
        writer.close()
        size = file.tell()
    return File(path, rows, size)


def read_slice(storage: Storage, files: Iterable[File], index: int) -> Pair | None:
    pairs = []
    for file in (file for file in files if file.rows):
        location = checked_location(storage, file)
        opened = (
            pa.OSFile(location)
            if storage.is_local
            else storage.fs.open(location, cache_type="none")
        )
        with opened as source:
            batch = pa.ipc.open_file(source).get_batch(index)
        documents, mentions = (pa.Table.from_struct_array(c.flatten()) for c in batch.columns)
        if len(mentions):
            pairs.append((documents, mentions))
    return concatenate(pairs) if pairs else None


def _nest(table: pa.Table) -> pa.Array:
    columns = [column.combine_chunks() for column in table.columns]
    rows = pa.StructArray.from_arrays(columns, fields=list(table.schema))
    return pa.LargeListArray.from_arrays(np.array([0, len(table)]), rows)


def _with_doc(mentions: pa.Table, doc: Array) -> pa.Table:
    column = mentions.schema.get_field_index("doc")
    return mentions.set_column(column, "doc", pa.array(doc.astype(np.int32)))
