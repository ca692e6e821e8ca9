"""When two spellings are one name: NFKC, case folding and single spaces."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ned_ops.arrays import Column, numbers, utf8, whole
from ned_ops.names.spelling import fold_name


def tidy(names: Column) -> pa.Array:
    """Names with single spaces between their words, and none around them."""
    names = whole(names)
    bounds, data = utf8(names)
    # Few names need it: those beyond ASCII, or with a blank that is not a lone, inner space.
    blank = np.flatnonzero(data <= 32)
    edges = np.zeros(len(data) + 1, np.bool_)
    edges[bounds] = True
    odd = blank[(data[blank] < 32) | edges[blank] | edges[blank + 1] | (data[blank - 1] <= 32)]
    untidy = numbers(pc.invert(pc.string_is_ascii(names)).fill_null(False)).copy()
    untidy[np.searchsorted(bounds, odd, side="right") - 1] = True
    words = pc.utf8_split_whitespace(pc.utf8_trim_whitespace(names.filter(untidy)))
    return pc.replace_with_mask(names, untidy, pc.binary_join(words, pa.scalar(" ", names.type)))


def fold(names: Column) -> pa.Array:
    """Names as they are compared."""
    return fold_tidy(tidy(names))


def fold_tidy(names: pa.Array) -> pa.Array:
    """`fold`, for tidy names. Arrow cannot fold case, so Python takes those beyond ASCII."""
    wide = pc.invert(pc.string_is_ascii(names))
    distinct = names.filter(wide).dictionary_encode()
    folded = list(map(fold_name, distinct.dictionary.to_pylist()))
    replacements = pa.array(folded, names.type).take(distinct.indices)
    return pc.replace_with_mask(pc.ascii_lower(names), wide, replacements)
