"""Sets of features, one for each row."""

import numpy as np

from ned_ops.arrays import Array, Ragged


def sets_by_row(row: Array, features: Array, rows: int) -> Ragged:
    """Each row's distinct features, ascending."""
    pairs = np.sort((row.astype(np.int64) << 32) | features)
    pairs = pairs[np.diff(pairs, prepend=-1) != 0]
    return Ragged(np.searchsorted(pairs >> 32, np.arange(rows + 1)), pairs.astype(np.uint32))
