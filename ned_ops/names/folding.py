"""When two spellings are one name: NFKC, case folding and single spaces."""

import unicodedata

import pyarrow as pa
import pyarrow.compute as pc

from ned_ops.arrays import Column, whole


def tidy(names: Column) -> pa.Array:
    """Names with single spaces between their words, and none around them."""
    words = pc.utf8_split_whitespace(pc.utf8_trim_whitespace(whole(names)))
    return pc.binary_join(words, pa.scalar(" ", names.type))


def fold(names: Column) -> pa.Array:
    """Names as they are compared. Arrow cannot fold case, so Python takes those beyond ASCII."""
    names = whole(names)
    wide = pc.invert(pc.string_is_ascii(names))
    distinct = names.filter(wide).dictionary_encode()
    folded = [unicodedata.normalize("NFKC", n).casefold() for n in distinct.dictionary.to_pylist()]
    replacements = pa.array(folded, names.type).take(distinct.indices)
    return tidy(pc.replace_with_mask(pc.ascii_lower(names), wide, replacements))
