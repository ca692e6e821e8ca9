"""Tables that are read by row or by key in constant time, however large they are."""

import mmap
from collections.abc import Iterable, Sequence
from itertools import pairwise
from tempfile import TemporaryFile
from typing import IO

import numpy as np
import pyarrow as pa

from ned_ops.arrays import Array


class Shelf:
    """Arrow batches in a file without a name, mapped into memory. No other user can open it, and
    it is gone once nothing refers to it, even if the process is killed.

    If there is a `key`, the rows come in order of that integer column.
    """

    def __init__(
        self, schema: pa.Schema, batches: Iterable[pa.RecordBatch], key: str | None = None
    ) -> None:
        with TemporaryFile() as rows, TemporaryFile() as keys:
            with pa.ipc.new_stream(rows, schema) as writer:
                for batch in batches:
                    writer.write_batch(batch)
                    if key:
                        keys.write(batch[key].to_numpy().astype(np.int64).tobytes())
            self.table: pa.Table = pa.ipc.open_stream(pa.py_buffer(_mapped(rows))).read_all()
            self._keys = np.frombuffer(_mapped(keys), np.int64)
        self._batches = self.table.to_batches()
        self._starts = np.cumsum([0, *map(len, self._batches)])

    def take(self, rows: Array, columns: Sequence[str] | None = None) -> pa.Table:
        """Batch by batch, as `Table.take` would first copy all of them into one."""
        columns = list(columns or self.table.column_names)
        order = np.argsort(rows, kind="stable")
        wanted = rows[order]
        pieces = [
            batch.select(columns).take(wanted[first:last] - start)
            for batch, start, (first, last) in zip(
                self._batches,
                self._starts,
                pairwise(np.searchsorted(wanted, self._starts)),
                strict=False,
            )
            if last > first
        ]
        taken = pa.Table.from_batches(pieces, self.table.select(columns).schema)
        return taken.combine_chunks().take(np.argsort(order, kind="stable"))

    def having(self, keys: Array | Sequence[int], columns: Sequence[str] | None = None) -> pa.Table:
        """The rows of each key in turn."""
        first, counts = np.searchsorted(self._keys, np.asarray(keys, np.int64)), self.count(keys)
        before = np.cumsum(counts) - counts
        return self.take(np.repeat(first - before, counts) + np.arange(counts.sum()), columns)

    def count(self, keys: Array | Sequence[int]) -> Array:
        keys = np.asarray(keys, np.int64)
        return np.searchsorted(self._keys, keys, "right") - np.searchsorted(self._keys, keys)


def _mapped(file: IO[bytes]) -> mmap.mmap | bytes:
    file.flush()
    return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) if file.tell() else b""
