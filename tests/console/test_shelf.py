import numpy as np
import pyarrow as pa
from hypothesis import given
from hypothesis import strategies as st

from ned_ops.console.shelf import Shelf

KEYS = st.lists(st.integers(-3, 3) | st.sampled_from([-(2**63), 2**63 - 1]), max_size=20)


@given(KEYS, KEYS, st.integers(1, 7))
def test_a_shelf_finds_what_a_scan_would(keys, wanted, batch):
    rows = [{"key": key, "text": f"row {n}"} for n, key in enumerate(sorted(keys))]
    table = pa.Table.from_pylist(rows, pa.schema({"key": pa.int64(), "text": pa.string()}))
    shelf = Shelf(table.schema, table.to_batches(batch), "key")
    assert shelf.having(wanted).to_pylist() == [r for k in wanted for r in rows if r["key"] == k]
    assert shelf.count(wanted).tolist() == [keys.count(key) for key in wanted]
    assert shelf.take(np.arange(len(rows))[::-1]).to_pylist() == rows[::-1]
