"""How a crawl writes each word where its case is a choice: good evidence of what is a name."""

import numpy as np
import pyarrow as pa

from ned_ops.arrays import Array, group_offsets, kernel, numbers
from ned_ops.names.lookup import table_of
from ned_ops.text.tokens import CAPITAL, LOWER, Tokens

CASING = pa.schema([("word", pa.uint32()), ("lower", pa.int64()), ("capital", pa.int64())])

_REACH = 3  # words: a capital further than this from lower-case text may be in a headline


def count_casing(documents: pa.Table, tokens: Tokens) -> pa.Table:
    """The casing of each word in the documents that have no spans, sorted by word."""
    votes = _votes(tokens, numbers(documents["spans"].is_null()))
    votes.sort()
    word = (votes >> 1).astype(np.uint32)
    bounds = group_offsets(word)
    capital = np.diff(np.concatenate(([0], np.cumsum(votes & 1)))[bounds])
    return pa.table([word[bounds[:-1]], np.diff(bounds) - capital, capital], schema=CASING)


@kernel
def _votes(tokens: Tokens, counted: Array) -> Array:
    """Twice each word, plus one if capitalised, except where sentences or headlines decide."""
    votes, count = np.empty(len(tokens.word), np.int64), 0
    for doc in range(len(counted)):
        if not counted[doc]:
            continue
        first, capitals, since_lower = count, 0, _REACH
        for at in range(tokens.offsets[doc], tokens.offsets[doc + 1]):
            gap = tokens.before[at]
            since_lower = _REACH if gap == 10 else since_lower + 1
            if tokens.shape[at] == LOWER:
                votes[count], count, since_lower = 2 * np.int64(tokens.word[at]), count + 1, -1
            elif tokens.shape[at] & CAPITAL and since_lower < _REACH and (gap == 32 or gap == 44):
                votes[count], count = 2 * np.int64(tokens.word[at]) + 1, count + 1
                capitals += 1
        if not capitals:  # lower-cased text says nothing of its words
            count = first
    return votes[:count]


def casing_table(casing: pa.Table) -> Array:
    """A `lookup` table of each word's counts: capital << 15 | lower, scaled down to fit."""
    lower, capital = numbers(casing["lower"]), numbers(casing["capital"])
    divisor = 1 + ((lower + capital) >> 15)
    counts = (capital // divisor) << 15 | lower // divisor
    return table_of(numbers(casing["word"])[counts > 0], counts[counts > 0])
