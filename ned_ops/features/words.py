"""A text as its distinct content words and the order in which they come."""

from functools import cache
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import Stemmer

from ned_ops.arrays import Array, Column, Ragged, frozen, kernel, whole
from ned_ops.text.tokens import Tokens, tokenize

MOST_WORDS = 0xFFFF  # distinct words of one text; any that first appear later are left out

# Left out to keep signatures small. Those of other languages are kept, and weigh next to nothing.
STOP_WORDS = """
a about after all also an and any are as at be been before being between both but by can could did
do does during each for from had has have he her here him his how however i if in into is it its
many may me more most much my no not of on one only or other our out over s she should since so some
such t than that the their them then there these they this those through to too under until up very
was we were what when where which while who whom will with would you your
"""


class Words(NamedTuple):
    distinct: Ragged  # uint32 features, in order of first appearance
    sequence: Ragged  # uint16: each content word, as its index in its text's `distinct`
    position: Array  # int32 for each token: the content words before it in its text


@cache
def features_of_words(text: str) -> Array:
    return frozen(tokenize(pa.array([text])).word.copy())


@cache
def _stop_table() -> Array:
    """Each stop word at the index of its top 16 bits, which no two of them share."""
    words, table = features_of_words(STOP_WORDS), np.zeros(1 << 16, np.uint32)
    table[words >> 16] = words
    return table


def index_words(tokens: Tokens) -> Words:
    *rows, position = _index(tokens.offsets, tokens.word, _stop_table())
    return Words(Ragged(*rows[:2]), Ragged(*rows[2:]), position)


def title_forms(titles: Column) -> tuple[Ragged, Ragged, Ragged]:
    """Each title's distinct content words: as written, stemmed, and cut to four letters."""
    titles = whole(titles).fill_null("")
    lists = pc.split_pattern_regex(pc.utf8_lower(titles), r"[^\pL\pN\pM]+")
    words = lists.flatten().dictionary_encode()
    stop = pc.is_in(words.dictionary, pa.array(STOP_WORDS.split()))
    kept = pc.if_else(stop, "", words.dictionary)
    stems = pa.array(Stemmer.Stemmer("english").stemWords(kept.to_pylist()), pa.string())

    def distinct(forms: pa.Array) -> Ragged:
        rows = pa.ListArray.from_arrays(lists.offsets, forms.take(words.indices))
        return index_words(tokenize(pc.binary_join(rows, " "))).distinct

    written = index_words(tokenize(titles)).distinct
    return written, distinct(stems), distinct(pc.utf8_slice_codeunits(kept, 0, 4))


@kernel
def _index(bounds: Array, word: Array, stop: Array) -> tuple[Array, Array, Array, Array, Array]:
    distinct_offsets, offsets = np.zeros(len(bounds), np.int64), np.zeros(len(bounds), np.int64)
    distinct, sequence = np.empty(len(word), np.uint32), np.empty(len(word), np.uint16)
    position = np.empty(len(word), np.int32)
    table = np.zeros(2 * (MOST_WORDS + 1), np.int64)  # 1 + an index into `distinct`
    found = written = 0
    for text in range(len(bounds) - 1):
        first, mask = found, 15
        while mask < 2 * min(bounds[text + 1] - bounds[text], MOST_WORDS):
            mask = 2 * mask + 1
        for token in range(bounds[text], bounds[text + 1]):
            feature = word[token]
            position[token] = written - offsets[text]
            if stop[feature >> 16] == feature:
                continue
            slot = feature & mask
            while table[slot] > first and distinct[table[slot] - 1] != feature:
                slot = (slot + 1) & mask
            if table[slot] <= first:  # empty, or left by an earlier text
                if found - first == MOST_WORDS:
                    continue
                distinct[found] = feature
                found += 1
                table[slot] = found
            sequence[written] = table[slot] - 1 - first
            written += 1
        distinct_offsets[text + 1], offsets[text + 1] = found, written
    return distinct_offsets, distinct[:found], offsets, sequence[:written], position
