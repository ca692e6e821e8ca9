"""Whether a page mentions a name: as whole words, capitalised, and not inside a longer name."""

import numpy as np

from ned_ops.arrays import Array, Column, frozen, kernel
from ned_ops.text.tokens import CAPITAL, LOWER, tokenize

_WITHIN, _OPENING, _LOWER_CASE = 1, 2, 4  # ways in which a name's words were seen
_NEWLINE, _SPACE, _HYPHEN, _STOP, _BANG, _QUESTION, _COLON, _QUOTE = b'\n -.!?:"'


def mentioned(texts: Column, names: Column, row: Array, name: Array) -> Array:
    """For each i, whether `texts[row[i]]` mentions `names[name[i]]`.

    A capital that opens a sentence counts only if the page never has the words in lower case.
    """
    text, words = tokenize(texts), tokenize(names)
    has_words = np.flatnonzero(np.diff(words.offsets)[name] > 0)
    first = words.word[words.offsets[name[has_words]]]
    order = np.lexsort((first, row[has_words]))
    asked = has_words[order]
    bounds = np.searchsorted(row[asked], np.arange(len(texts) + 1))
    queries = map(frozen, (bounds, first[order], name[asked].astype(np.int64)))
    seen = np.zeros(len(row), np.uint8)
    seen[asked] = _sightings(
        text.offsets,
        text.word,
        text.shape,
        text.before,
        words.offsets,
        words.word,
        words.shape,
        *queries,
    )
    return (seen & _WITHIN > 0) | (seen == _OPENING)


@kernel
def _opens_sentence(gap: int) -> bool:
    return gap in (_NEWLINE, _STOP, _BANG, _QUESTION, _COLON, _QUOTE)


@kernel
def _sightings(
    offsets: Array,
    word: Array,
    shape: Array,
    before: Array,
    name_offsets: Array,
    name_word: Array,
    name_shape: Array,
    bounds: Array,
    first: Array,
    name: Array,
) -> Array:
    """Text t is asked for the names `name[bounds[t]:bounds[t + 1]]`, sorted by `first` word."""
    seen = np.zeros(len(name), np.uint8)
    for text in range(len(offsets) - 1):
        start, stop = offsets[text], offsets[text + 1]
        for at in range(start, stop):
            query, high = bounds[text], bounds[text + 1]
            while query < high:
                middle = (query + high) // 2
                query, high = (middle + 1, high) if first[middle] < word[at] else (query, middle)
            while query < bounds[text + 1] and first[query] == word[at]:
                own, own_stop = name_offsets[name[query]], name_offsets[name[query] + 1]
                end, lowered = at, False
                while own < own_stop and end < stop and word[end] == name_word[own]:
                    if end > at and before[end] == _NEWLINE:
                        break
                    lowered |= name_shape[own] & CAPITAL > 0 and shape[end] == LOWER
                    own, end = own + 1, end + 1
                joined = (
                    at > start and before[at] in (_SPACE, _HYPHEN) and shape[at - 1] & CAPITAL > 0
                )
                joined = joined and not _opens_sentence(before[at - 1])
                joined |= (
                    end < stop and before[end] in (_SPACE, _HYPHEN) and shape[end] & CAPITAL > 0
                )
                if own == own_stop and lowered:
                    seen[query] |= _LOWER_CASE
                elif own == own_stop and not joined:
                    opening = end == at + 1 and _opens_sentence(before[at])
                    seen[query] |= _OPENING if opening else _WITHIN
                query += 1
    return seen
