"""What the built-in tagger sees of a span: hashed cues, each a row of its weights."""

from typing import NamedTuple

import numpy as np

from ned_ops.arrays import Array, kernel
from ned_ops.names.lookup import look_up
from ned_ops.names.taggers.candidates import COMMA, NEWLINE, SPACE, gap_before
from ned_ops.names.texts import Texts
from ned_ops.text.tokens import LOWER, Tokens

ROW_BITS = 19
_INNER_WORDS = 9  # later words of a given span go unseen, except the last
_MOST_CUES = 48 + 5 * _INNER_WORDS


class Lexicon(NamedTuple):
    """What Wikipedia shows of words and phrases, as `lookup` tables."""

    # Bits 0-3: share capitalised, in 15ths. 4-7: log2 of its count. 8-15: its use in names.
    # 16-23: its cluster, among words with like neighbours.
    words: Array
    phrases: Array  # by `phrase_key`: the type and count of a link text


@kernel
def phrase_key(words: Array, first: int, last: int) -> np.uint32:
    key = 0
    for at in range(first, last + 1):
        key = (key + words[at]) * 0x2545F4914F6CDD1D
        key ^= key >> 29
    return np.uint32(key >> 32)


@kernel
def _row(kind: int, first: int | np.int64, second: int | np.int64) -> int:
    key = ((first * 64 + kind) * 0x2545F4914F6CDD1D + second) * 0x5851F42D4C957F2D
    return int(key >> (64 - ROW_BITS) & (1 << ROW_BITS) - 1)


@kernel
def _case(entry: int, counts: int) -> int:
    """How surely a word is capitalised, from 1 to 7, by Wikipedia and the crawl. 0: unseen."""
    known = min(1 << (entry >> 4 & 15), 64) if entry else 0
    seen = known + (counts >> 15) + (counts & 0x7FFF)
    if not seen:
        return 0
    share = (known * (entry & 15) / 15 + (counts >> 15)) / seen
    return (
        1
        + (share > 0.03)
        + (share > 0.15)
        + (share > 0.35)
        + (share > 0.6)
        + (share > 0.85)
        + (share > 0.97)
    )


def cues_of(
    texts: Texts, first: Array, last: Array, lexicon: Lexicon, casing: Array
) -> tuple[Array, Array]:
    """The rows of each span's cues, as offsets and values."""
    spans = texts.spans_of(first, last, np.empty(0))
    stop = texts.bytes_at(spans.doc, spans.end)
    return _cues(texts.tokens, first, last, texts.data, stop, lexicon, casing)


@kernel
def _cues(
    tokens: Tokens,
    first: Array,
    last: Array,
    data: Array,
    stop: Array,
    lexicon: Lexicon,
    casing: Array,
) -> tuple[Array, Array]:
    _, word, start, end, shape, before = tokens
    offsets, rows = np.zeros(len(first) + 1, np.int64), np.empty(len(first) * _MOST_CUES, np.int32)
    count = 0
    for span in range(len(first)):
        i, j = first[span], last[span]
        size, opening = min(j - i + 1, 5), gap_before(tokens, i)
        closing = gap_before(tokens, j + 1) if j + 1 < len(word) else NEWLINE
        # A text starts with a line break, so no cue reaches into another text.
        left = left2 = right = right2 = left_entry = right_entry = left_look = right_look = 0
        if opening != NEWLINE:
            left, left_entry = word[i - 1], look_up(lexicon.words, word[i - 1])
            left_look = shape[i - 1] * 8 + _case(left_entry, 0)
            left2 = word[i - 2] if before[i - 1] != NEWLINE else 0
        if closing != NEWLINE:
            right, right_entry = word[j + 1], look_up(lexicon.words, word[j + 1])
            right_look = shape[j + 1] * 8 + _case(right_entry, 0)
            right2 = word[j + 2] if j + 2 < len(word) and before[j + 2] != NEWLINE else 0
        prose = 2 * (left_look >> 3 == LOWER) + (right_look >> 3 == LOWER)
        setting = prose * 2 + (opening in (SPACE, COMMA))

        looks = cases = uses = head = tail = head_look = tail_look = 0
        for step in range(min(j - i + 1, _INNER_WORDS)):
            at = j if step == _INNER_WORDS - 1 else i + step
            tail, place = look_up(lexicon.words, word[at]), 2 * (at == i) + (at == j)
            case = _case(tail, look_up(casing, word[at]))
            look = shape[at] * 8 + min(end[at] - start[at], 5)
            gap = gap_before(tokens, at) if at > i else 0
            rows[count] = _row(0, word[at], 0)
            rows[count + 1] = _row(1, tail >> 8 & 255, place)
            rows[count + 2] = _row(2, (case * 32 + shape[at]) * 4 + place, setting)
            rows[count + 3] = _row(3, look + 256 * gap, tail_look >> 3)
            rows[count + 4] = _row(4, tail >> 16, place)
            count, tail_look = count + 5, look * 8 + case
            looks, cases = (
                looks * 1021 + shape[at] + 32 * (gap + (look & 7 == 1)),
                cases * 5 + case // 2,
            )
            uses = uses * 61 + (tail >> 12 & 15)
            if at == i:
                head, head_look = tail, tail_look

        phrase = phrase_key(word, i, j)
        listed, ends = look_up(lexicon.phrases, phrase), 0
        for back in range(1, 5):  # the last four bytes
            ends = ends << 8 | (data[stop[span] - back] if back <= end[j] - start[i] else 0)
        head_use, tail_use, single = head >> 8 & 255, tail >> 8 & 255, np.int64(size == 1)
        left, right = left + (opening << 32), right + (closing << 32)
        left_look, right_look = left_look + (opening << 8), right_look + (closing << 8)
        pairs = (
            (size, setting),
            (np.int64(phrase), np.int64(shape[i])),
            (listed, size),
            (listed, setting + 8 * (head_look & 7) + 64 * single),
            (np.int64(word[i]), single),
            (np.int64(word[j]), single),
            (looks, 0),
            (cases + 7 * looks, setting),
            (uses, size),
            (ends >> 16, single),
            (ends >> 8, 0),
            (ends, 0),
            (tail_look, (tail >> 4 & 15) + 16 * single),
            (left, 0),
            (right, 0),
            (left, left2),
            (right, right2),
            (left, right),
            (left, head_use >> 4),
            (right, tail_use >> 4),
            (left_look, head_look),
            (right_look, tail_look),
            (left_look, right_look * 2 + single),
            (left_entry >> 8 & 255, opening * 32 + (left_look >> 3 & 31)),
            (right_entry >> 8 & 255, closing * 32 + (right_look >> 3 & 31)),
            (left_entry >> 16, opening * 32 + (left_look >> 3 & 31)),
            (right_entry >> 16, closing * 32 + (right_look >> 3 & 31)),
            (left_look >> 3, (left_entry >> 12 & 15) * 16 + (head_use >> 4)),
            (right_look >> 3, (right_entry >> 12 & 15) * 16 + (tail_use >> 4)),
            (left2, 0),
            (right2, 0),
        )
        for kind in range(len(pairs)):
            rows[count + kind] = _row(5 + kind, pairs[kind][0], pairs[kind][1])
        count += len(pairs)
        offsets[span + 1] = count
    return offsets, rows[:count]
