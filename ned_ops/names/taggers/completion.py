"""Completes found names by conventions that training text shows too seldom to be learnt."""

import numpy as np

from ned_ops.arrays import Array, kernel
from ned_ops.names import vocabulary as role
from ned_ops.names.lookup import look_up
from ned_ops.names.taggers.candidates import (
    BRACKET,
    CLOSING_BRACKET,
    COMMA,
    NEWLINE,
    QUOTE,
    SPACE,
    STOP,
    gap_before,
)
from ned_ops.names.texts import Spans, Texts
from ned_ops.names.types import ORGANISATION, PERSON, TYPES
from ned_ops.text.tokens import CAPITAL, LOWER, UPPER, Tokens

_NO_CHANGE, _SWALLOWED = -1, -2


def complete(
    texts: Texts, first: Array, last: Array, types: Array, vocabulary: role.Vocabulary
) -> Spans:
    """Spans that take in nicknames, suffixes and "KHAN, Abdul", but leave out "Dr."."""
    tokens = texts.tokens
    last, kind = _extend(tokens, first, last, types.argmax(axis=1), vocabulary.roles)
    types[kind >= 0] = np.eye(len(TYPES))[kind[kind >= 0]]
    kept = kind != _SWALLOWED
    first, last, types = first[kept], last[kept], types[kept]
    titled = vocabulary.roles_of(tokens.word[first]) & role.HONORIFIC > 0
    first += titled & (first < last) & (types[:, PERSON] > 0.5)
    return with_full_stops(texts, first, last, types, vocabulary)


def with_full_stops(
    texts: Texts, first: Array, last: Array, types: Array, vocabulary: role.Vocabulary
) -> Spans:
    """Runs of tokens as spans. One that ends in an abbreviation keeps its full stop."""
    tokens, spans = texts.tokens, texts.spans_of(first, last, types)
    letter = (tokens.end[last] - tokens.start[last] == 1) & (last > first)
    inverted = tokens.before[np.minimum(first + 1, last)] == COMMA
    short = letter & (inverted | (tokens.before[last] == STOP))
    rows = np.flatnonzero(short | (vocabulary.roles_of(tokens.word[last]) & role.ABBREVIATION > 0))
    after = texts.bytes_at(spans.doc[rows], spans.end[rows])
    inside = after < texts.bounds[spans.doc[rows] + 1]
    spans.end[rows[inside]] += texts.data[after[inside]] == STOP
    return spans


@kernel
def _capital_after(tokens: Tokens, at: int) -> int:
    """The gap before a capitalised word that closely follows this one. Else 0."""
    if at + 1 == len(tokens.word) or not tokens.shape[at + 1] & CAPITAL:
        return 0
    return gap_before(tokens, at + 1) if tokens.start[at + 1] - tokens.end[at] <= 3 else 0


@kernel
def _inverted(tokens: Tokens, at: int, until: int, person: bool, roles: Array) -> int:
    """The last token of "KHAN, Abdul Q." if `at` is its first, else -1.

    `until` ends the name that was found after the comma.
    """
    _, word, start, end, shape, before = tokens
    own = look_up(roles, word[at])
    runs_on = until + 1 < len(word) and before[until + 1] == SPACE
    if end[at + 1] - start[at + 1] == 1:
        fits = person and (until > at + 1 or not runs_on)
    else:
        # Capitals or the head of a line mark a family name. Else it must be no part of a list.
        alone = not runs_on and _capital_after(tokens, until) != COMMA and not own & role.GIVEN
        fits = shape[at] == CAPITAL | UPPER or (person and (alone or before[at] == NEWLINE))
        fits &= look_up(roles, word[at + 1]) & (role.GIVEN | role.PLACE) == role.GIVEN
    forenames = until == at + 1 or end[until] - start[until] == 1
    forenames |= until == at + 2 and look_up(roles, word[until]) & role.GIVEN != 0
    if not fits or not forenames or own & role.NOT_FAMILY:
        return -1
    while _capital_after(tokens, until) in (SPACE, STOP) and end[until + 1] - start[until + 1] == 1:
        until += 1
    return until


@kernel
def _extend(
    tokens: Tokens, first: Array, last: Array, kind: Array, roles: Array
) -> tuple[Array, Array]:
    """Each span's new last token, and the type that this shows it to have."""
    _, word, start, end, shape, _ = tokens
    lasts, kinds, reached = np.empty(len(first), np.int64), np.empty(len(first), np.int64), -1
    for span in range(len(first)):
        at, shown, person = last[span], _NO_CHANGE, kind[span] == PERSON
        if first[span] <= reached:
            lasts[span], kinds[span] = at, _SWALLOWED
            continue
        gap = _capital_after(tokens, at)
        if gap == COMMA and at == first[span]:
            follows = span + 1 < len(first) and first[span + 1] == at + 1
            until = _inverted(tokens, at, last[span + 1] if follows else at + 1, person, roles)
            if until >= 0:
                at, shown = until, PERSON
        elif gap in (QUOTE, BRACKET) and look_up(roles, word[at]) & role.GIVEN:  # a nickname
            closed = _capital_after(tokens, at + 1) == (gap if gap == QUOTE else CLOSING_BRACKET)
            if closed and shape[at + 1] & LOWER and start[at + 2] - end[at + 1] > 1:
                at, shown = at + 2, PERSON
        if _capital_after(tokens, at) in (SPACE, COMMA):
            suffix, short = look_up(roles, word[at + 1]), end[at + 1] - start[at + 1] <= 3
            if suffix & role.GENERATION and short and (person or shown == PERSON):
                at += 1
            elif suffix & role.LEGAL and suffix & role.ABBREVIATION and shape[at + 1] & LOWER:
                at, shown = at + 1, ORGANISATION
        swallowed = span + 1
        while swallowed < len(first) and first[swallowed] <= at:
            at, swallowed = max(at, last[swallowed]), swallowed + 1
        lasts[span], kinds[span], reached = at, shown, at
    return lasts, kinds
