"""Which runs of words could be names, and the choice among those that overlap."""

from collections.abc import Iterator

import numpy as np

from ned_ops.arrays import Array, kernel
from ned_ops.names import vocabulary as role
from ned_ops.names.lookup import look_up
from ned_ops.text.tokens import CAPITAL, DIGIT, LOWER, UPPER, Tokens

NEWLINE, SPACE, QUOTE, AMPERSAND, APOSTROPHE = b"\n \"&'"
BRACKET, CLOSING_BRACKET, COMMA, HYPHEN, STOP = b"(),-."
_CURLY_APOSTROPHE, _OPENING_QUOTE, _CLOSING_QUOTE = map(ord, "’“”")
_MOST_WORDS = 9
_CHUNK = 16384  # tokens
_ABBREVIATED = 4  # letters: the full stop after a longer word ends a sentence


@kernel
def gap_before(tokens: Tokens, at: int) -> int:
    """`tokens.before`, with typeset marks made plain."""
    gap = np.int64(tokens.before[at])
    if 0x2010 <= gap <= 0x2013:  # typeset hyphens and the en dash
        return HYPHEN
    if gap == _CURLY_APOSTROPHE:
        return APOSTROPHE
    return QUOTE if gap in (_OPENING_QUOTE, _CLOSING_QUOTE) else int(gap)


def candidates(tokens: Tokens, wanted: Array, roles: Array) -> Iterator[tuple[Array, Array]]:
    """The first and last token of each candidate, sorted by both, in chunks of bounded size."""
    edges = tokens.offsets[np.flatnonzero(np.diff(wanted, prepend=False, append=False))].tolist()
    for low, high in zip(edges[::2], edges[1::2], strict=True):
        for at in range(low, high, _CHUNK):
            yield _candidates(tokens, at, min(at + _CHUNK, high), roles)


@kernel
def _candidates(tokens: Tokens, low: int, high: int, roles: Array) -> tuple[Array, Array]:
    """Those that start in a range. None leaves its text, since the next opens with a line break."""
    _, word, start, end, shape, _ = tokens
    most, count = _MOST_WORDS * (high - low), 0
    firsts, lasts = np.empty(most, np.int64), np.empty(most, np.int64)
    for first in range(low, high):
        if not shape[first] & (CAPITAL | UPPER):  # "van Gogh", "20th Century Fox"
            if first + 1 == len(word) or not shape[first + 1] & CAPITAL:
                continue
            if not (shape[first] & DIGIT or look_up(roles, word[first]) & role.PARTICLE):
                continue
        links = 0
        for last in range(first, min(len(word), first + _MOST_WORDS)):
            capital = shape[last] & (CAPITAL | UPPER) != 0
            if last > first:
                gap, width = gap_before(tokens, last), start[last] - end[last - 1]
                attached = width == 1 and gap in (HYPHEN, STOP)  # "Ki-moon", "Amazon.com"
                if gap == COMMA:
                    joined = look_up(roles, word[last]) & (role.LEGAL | role.GENERATION) != 0
                elif gap == STOP:
                    short = end[last - 1] - start[last - 1] <= _ABBREVIATED
                    joined = attached or (short and width == 2 and shape[last - 1] & CAPITAL != 0)
                else:
                    joined = attached or gap in (SPACE, APOSTROPHE, AMPERSAND)
                if not joined or width > 3:
                    break
                links = 0 if capital or shape[last] & DIGIT or attached else links + 1
                if links and gap != APOSTROPHE and end[last] - start[last] > 1:
                    linking = look_up(roles, word[last]) & (role.LINK | role.PARTICLE)
                    if links > 2 or not linking or shape[last] != LOWER:
                        break
            if capital or (last > first and not links):
                firsts[count], lasts[count], count = first, last, count + 1
    return firsts[:count], lasts[:count]


@kernel
def best_disjoint(first: Array, last: Array, score: Array) -> Array:
    """Which candidates make up the set without overlaps that has the greatest total score."""
    total, after = np.zeros(len(first) + 1, np.float64), np.empty(len(first), np.int64)
    for span in range(len(first) - 1, -1, -1):
        following = span + 1
        while following < len(first) and first[following] <= last[span]:
            following += 1
        taken = score[span] + total[following] > total[span + 1]
        total[span] = score[span] + total[following] if taken else total[span + 1]
        after[span] = following if taken else 0
    chosen, span = np.zeros(len(first), np.bool_), 0
    while span < len(first):
        chosen[span] = after[span] > 0
        span = max(after[span], span + 1)
    return chosen
