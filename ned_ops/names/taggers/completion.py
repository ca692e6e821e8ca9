"""Completes found names by conventions that training text shows too seldom to be learnt."""

import numpy as np

from ned_ops.arrays import Array, kernel
from ned_ops.names import vocabulary as role
from ned_ops.names.lookup import look_up
from ned_ops.names.taggers.candidates import BRACKET, COMMA, NEWLINE, QUOTE, SPACE, STOP, gap_before
from ned_ops.names.texts import Spans, Texts
from ned_ops.names.types import ORGANISATION, PERSON, TYPES
from ned_ops.text.tokens import CAPITAL, LOWER, UPPER, Tokens

_NO_CHANGE, _SWALLOWED = -1, -2


def complete(
    texts: Texts, first: Array, last: Array, types: Array, vocabulary: role.Vocabulary
) -> Spans:
    """Spans that take in nicknames, suffixes, "KHAN, Abdul" and an abbreviation's full stop."""
    tokens = texts.tokens
    last, kind = _extend(tokens, first, last, types.argmax(axis=1), vocabulary.roles)
    types[kind >= 0] = np.eye(len(TYPES))[kind[kind >= 0]]
    kept = kind != _SWALLOWED
    first, last = first[kept], last[kept]
    spans = texts.spans_of(first, last, types[kept])

    letter = (tokens.end[last] - tokens.start[last] == 1) & (last > first)
    short = letter & np.isin(tokens.before[last], (STOP, COMMA))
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
def _extend(
    tokens: Tokens, first: Array, last: Array, kind: Array, roles: Array
) -> tuple[Array, Array]:
    """Each span's new last token, and the type that this shows it to have."""
    _, word, start, end, shape, before = tokens
    lasts, kinds, reached = np.empty(len(first), np.int64), np.empty(len(first), np.int64), -1
    for span in range(len(first)):
        at, shown = last[span], _NO_CHANGE
        if first[span] <= reached:
            lasts[span], kinds[span] = at, _SWALLOWED
            continue
        gap, own = _capital_after(tokens, at), look_up(roles, word[at])
        following = span + 1 < len(first) and first[span + 1] == at + 1
        if gap == COMMA and at == first[span]:
            # A family name in capitals, or at the head of a line, or before initials.
            until = last[span + 1] if following else at + 1
            given = look_up(roles, word[at + 1]) & (role.GIVEN | role.PLACE) == role.GIVEN
            initials = end[at + 1] - start[at + 1] == 1 and kind[span] == PERSON
            initials &= at + 2 == len(word) or before[at + 2] != SPACE
            marked = shape[at] == CAPITAL | UPPER or (
                before[at] == NEWLINE and kind[span] == PERSON
            )
            bare = until == at + 1 or end[until] - start[until] == 1
            bare |= until == at + 2 and look_up(roles, word[until]) & role.GIVEN != 0
            if bare and (initials or (given and marked)) and not own & role.NOT_FAMILY:
                at, shown = until, PERSON
                while (
                    _capital_after(tokens, at) in (SPACE, STOP) and end[at + 1] - start[at + 1] == 1
                ):
                    at += 1
        elif gap in (QUOTE, BRACKET) and own & role.GIVEN:
            closed = _capital_after(tokens, at + 1) == (gap if gap == QUOTE else gap + 1)
            if closed and shape[at + 1] & LOWER and start[at + 2] - end[at + 1] > 1:
                at, shown = at + 2, PERSON
        if _capital_after(tokens, at) in (SPACE, COMMA):
            suffix = look_up(roles, word[at + 1])
            person = shown == PERSON or kind[span] == PERSON
            if suffix & role.GENERATION and person and end[at + 1] - start[at + 1] <= 3:
                at += 1
            elif suffix & role.LEGAL and suffix & role.ABBREVIATION and shape[at + 1] & LOWER:
                at, shown = at + 1, ORGANISATION
        swallowed = span + 1
        while swallowed < len(first) and first[swallowed] <= at:
            at, swallowed = max(at, last[swallowed]), swallowed + 1
        lasts[span], kinds[span], reached = at, shown, at
    return lasts, kinds
