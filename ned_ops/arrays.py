"""Moves between Arrow columns and the flat NumPy arrays that kernels work on."""

from collections.abc import Callable
from typing import Any, NamedTuple, cast

import numba
import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

Array = NDArray[Any]
type Column = pa.Array | pa.ChunkedArray


def kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile with Numba, once per machine.

    The cache is keyed on the kernel's own file: after editing a kernel that others call,
    delete `__pycache__`.
    """
    return cast(Function, numba.njit(cache=True, nogil=True, error_model="numpy")(function))


class Ragged(NamedTuple):
    """Rows of varying length: row i is `values[offsets[i]:offsets[i + 1]]`."""

    offsets: Array  # int64, starting at 0
    values: Array

    def to_arrow(self) -> pa.LargeListArray:
        return pa.LargeListArray.from_arrays(self.offsets, self.values)

    def rows(self) -> Array:
        """The row that each value belongs to."""
        return np.repeat(np.arange(len(self.offsets) - 1), np.diff(self.offsets))


def whole(column: Column) -> pa.Array:
    """The column as one array, copied only if it is in several chunks."""
    if isinstance(column, pa.ChunkedArray):
        return column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()
    return column


def numbers(column: Column) -> Array:
    """A column without nulls as a read-only array, so that kernels see one type."""
    return frozen(whole(column).to_numpy(zero_copy_only=False))


def frozen(array: Array) -> Array:
    """A read-only view. Numba compiles read-only and writable arguments separately."""
    view = np.ascontiguousarray(array).view()
    view.flags.writeable = False
    return view


def ragged(column: Column) -> Ragged:
    """A column of lists of numbers."""
    lists = whole(column)
    offsets = lists.offsets.to_numpy().astype(np.int64)
    return Ragged(frozen(offsets - offsets[0]), numbers(lists.flatten()))


def utf8(column: Column) -> Ragged:
    """A column of strings as their bytes. Null is the empty string."""
    strings = whole(column.cast(pa.large_string()))
    if strings.null_count:
        strings = strings.fill_null("")
    if not len(strings):
        return Ragged(frozen(np.zeros(1, np.int64)), frozen(np.zeros(0, np.uint8)))
    _, offsets, data = strings.buffers()
    bounds = np.frombuffer(offsets, np.int64)[strings.offset :][: len(strings) + 1]
    values = np.frombuffer(data or b"", np.uint8)[bounds[0] : bounds[-1]]
    return Ragged(frozen(bounds - bounds[0]), frozen(values))


def group_offsets(sorted_keys: Array) -> Array:
    """Where each run of equal keys starts, and then where the last one ends."""
    if not len(sorted_keys):
        return np.zeros(1, np.int64)
    changes = np.flatnonzero(sorted_keys[1:] != sorted_keys[:-1]) + 1
    return np.concatenate(([0], changes, [len(sorted_keys)]))


def take(table: pa.Table, rows: Array) -> pa.Table:
    """As `table.take(rows)`. Arrow copies a list item by item, but a row of bytes all at once."""
    return pa.table([_take(whole(column), rows) for column in table.columns], schema=table.schema)


def _take(column: pa.Array, rows: Array) -> pa.Array:
    item = column.type.value_type if pa.types.is_large_list(column.type) else pa.null()
    is_number = pa.types.is_integer(item) or pa.types.is_floating(item)
    if not is_number or column.null_count or column.values.null_count or not len(column.values):
        return column.take(rows)
    values = column.values.to_numpy()
    offsets = column.offsets.to_numpy() * values.itemsize
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(values)]
    _, starts, data = (
        pa.Array.from_buffers(pa.large_binary(), len(column), buffers).take(rows).buffers()
    )
    offsets = np.frombuffer(starts, np.int64, len(rows) + 1) // values.itemsize
    items = pa.Array.from_buffers(item, offsets[-1], [None, data])
    return pa.LargeListArray.from_arrays(offsets, items, column.type)


def side_by_side(*tables: pa.Table) -> pa.Table:
    return pa.table({name: table[name] for table in tables for name in table.column_names})
