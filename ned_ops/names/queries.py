"""Finds the name that a page was retrieved for, in any case and as a person's name may vary."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ned_ops.arrays import Array, Column, frozen, kernel, numbers
from ned_ops.names import parts as part
from ned_ops.names import vocabulary as role
from ned_ops.names.folding import fold, tidy
from ned_ops.names.lookup import look_up
from ned_ops.names.parsing import parse
from ned_ops.names.taggers.builtin import shipped_tagger
from ned_ops.names.taggers.candidates import (
    APOSTROPHE,
    BRACKET,
    CLOSING_BRACKET,
    COMMA,
    HYPHEN,
    NEWLINE,
    QUOTE,
    SPACE,
    STOP,
    gap_before,
)
from ned_ops.names.taggers.completion import with_full_stops
from ned_ops.names.texts import Spans, Texts
from ned_ops.names.types import PERSON, TYPES
from ned_ops.names.words import name_words
from ned_ops.text.tokens import CAPITAL, LOWER, Tokens

_PERSON_LIKE = 0.2  # a query of several words this likely to be a person's varies as one does


class Queries(NamedTuple):
    """A row for each document. One without a query has the empty name."""

    names: pa.Array
    tokens: Tokens
    types: Array  # how likely each type is, by the name alone
    given: Array  # uint32 word; 0 unless it is a person's name with one written out
    family: Array  # uint32 word; 0 unless it is a person's name


def read_queries(queries: Column, casing: Array) -> Queries:
    names = tidy(queries.cast(pa.large_string()).fill_null(""))
    coded = names.dictionary_encode()
    distinct, row = coded.dictionary, numbers(coded.indices)
    texts = Texts(pc.utf8_title(distinct))
    offsets = texts.tokens.offsets
    types = shipped_tagger().classify(texts, offsets[:-1].copy(), offsets[1:] - 1, casing)
    parsed = parse(fold(distinct), types[:, PERSON] > _PERSON_LIKE)
    person = parsed.parts[:, part.INITIAL] > 0
    types[person] = np.eye(len(TYPES))[PERSON]
    given, family = parsed.parts[row, part.GIVEN], (parsed.parts[:, part.FAMILY] * person)[row]
    return Queries(names, Texts(names).tokens, types[row], given, family)


def find_query(texts: Texts, queries: Queries) -> Spans:
    """Likely occurrences of each text's query. Parsing them shows which are another person's."""
    known = role.vocabulary()
    tokens, query = _unaccented(texts.tokens, Texts(queries.names, queries.tokens))
    first, last = _search(tokens, query, queries.given, queries.family, *known)
    return with_full_stops(
        texts, first, last, np.zeros((len(first), len(TYPES)), np.float32), known
    )


def _unaccented(tokens: Tokens, queries: Texts) -> tuple[Tokens, Tokens]:
    """Each text and its query, with the query's words as a parsed name has them: unaccented."""
    asked = queries.tokens
    every = np.arange(len(asked.word))
    spans = queries.spans_of(every, every, np.empty(0))
    plain = name_words(queries.slice(spans))
    rows = np.flatnonzero((np.diff(plain.offsets) == 1) & (spans.end - spans.start > 1))
    rows = rows[plain.word[plain.offsets[rows]] != asked.word[rows]]
    if not len(rows):
        return tokens, asked
    in_text, in_query = tokens.word.copy(), asked.word.copy()
    in_query[rows] = plain.word[plain.offsets[rows]]
    for row, doc in zip(rows, spans.doc[rows], strict=True):
        words = in_text[tokens.offsets[doc] : tokens.offsets[doc + 1]]
        words[words == asked.word[row]] = in_query[row]
    return tokens._replace(word=frozen(in_text)), asked._replace(word=frozen(in_query))


@kernel
def _gap(tokens: Tokens, at: int) -> int:
    """The gap before a word. One that no name can cross reads as a line break."""
    if at >= len(tokens.word) or tokens.before[at] == NEWLINE:
        return NEWLINE
    width, gap = tokens.start[at] - tokens.end[at - 1], gap_before(tokens, at)
    sentence = gap == STOP and width > 1 and tokens.end[at - 1] - tokens.start[at - 1] > 3
    return NEWLINE if sentence or (width > 3 and gap != SPACE) else gap


@kernel
def _is_initial(tokens: Tokens, at: int) -> bool:
    """One letter, that is a capital or has a full stop."""
    stopped = at + 1 < len(tokens.word) and tokens.before[at + 1] == STOP
    capital = tokens.shape[at] == CAPITAL
    return bool(tokens.end[at] - tokens.start[at] == 1 and (capital or stopped))


@kernel
def _verbatim(tokens: Tokens, at: int, query: Tokens, first: int, stop: int) -> int:
    """The last token of the query's own words, if they start here. Else -1."""
    for step in range(stop - first):
        if step:
            gap = _gap(tokens, at + step)
            if at + step == len(tokens.word) or tokens.before[at + step] == NEWLINE:
                return -1
            if gap in (NEWLINE, COMMA) and query.before[first + step] == SPACE:
                return -1
        if tokens.word[at + step] != query.word[first + step]:
            return -1
    return at + stop - first - 1


@kernel
def _to_family(tokens: Tokens, at: int, family: int, roles: Array) -> int:
    """From a given name or initial, across middle names, to the family name. Else -1."""
    spare = 0 if _is_initial(tokens, at) else 1  # middle names that may be written out
    for following in range(at + 1, at + 5):
        gap = _gap(tokens, following)
        if gap not in (SPACE, STOP, HYPHEN, APOSTROPHE, QUOTE, BRACKET, CLOSING_BRACKET):
            break
        if tokens.word[following] == family:
            return following
        flags = look_up(roles, tokens.word[following])
        if not (_is_initial(tokens, following) or flags & role.PARTICLE):
            named = tokens.shape[following] & CAPITAL or flags & role.GIVEN
            if not spare or not named or flags & role.LINK:
                break
            spare -= gap in (SPACE, STOP)
    return -1


@kernel
def _search(
    tokens: Tokens,
    query: Tokens,
    givens: Array,
    families: Array,
    roles: Array,
    spellings: Array,
    standard: Array,
) -> tuple[Array, Array]:
    offsets, word, start, end, shape, _ = tokens
    firsts, lasts, count = np.empty(len(word), np.int64), np.empty(len(word), np.int64), 0
    for doc in range(len(givens)):
        low, high = query.offsets[doc], query.offsets[doc + 1]
        if low == high:
            continue
        given, family, cased, reached = givens[doc], families[doc], False, -1
        for at in range(offsets[doc], offsets[doc + 1]):
            cased |= shape[at] & CAPITAL != 0
        for at in range(offsets[doc], offsets[doc + 1]):
            if at <= reached:
                continue
            last = _verbatim(tokens, at, query, low, high) if word[at] == query.word[low] else -1
            if family and last < 0:
                row = look_up(spellings, word[at])
                if given and given in (word[at], standard[row]):
                    last = _to_family(tokens, at, family, roles)
                elif word[at] == family or end[at] - start[at] == 1:
                    last = _short_form(tokens, at, given, family, cased, roles)
            if last < 0:
                continue
            if family and _gap(tokens, last + 1) in (SPACE, COMMA, STOP):
                suffix = look_up(roles, word[last + 1]) & role.GENERATION
                last += suffix != 0 and end[last + 1] - start[last + 1] <= 3
            firsts[count], lasts[count], count, reached = at, last, count + 1, last
    return firsts[:count], lasts[:count]


@kernel
def _short_form(tokens: Tokens, at: int, given: int, family: int, cased: bool, roles: Array) -> int:
    """The last token of "J. Smith", "Smith, John" or "Smith", unless it ends another's name."""
    word, shape, gap = tokens.word, tokens.shape, _gap(tokens, at)
    if gap in (SPACE, STOP, HYPHEN):
        flags = look_up(roles, word[at - 1])
        forename = flags & role.GIVEN and (shape[at - 1] & CAPITAL or not cased)
        inner = shape[at - 1] & CAPITAL and _gap(tokens, at - 1) in (SPACE, COMMA)
        if not flags & role.TITLE and (forename or inner or _is_initial(tokens, at - 1)):
            return -1
    if word[at] != family:
        return _to_family(tokens, at, family, roles) if _is_initial(tokens, at) else -1
    last, gap = at, _gap(tokens, at + 1)
    if gap == COMMA:
        last += word[at + 1] == given
        while _gap(tokens, last + 1) in ((COMMA, COMMA) if last == at else (SPACE, STOP)):
            if not _is_initial(tokens, last + 1) or _gap(tokens, last + 2) in (SPACE, APOSTROPHE):
                break  # "A" and "I" are words too
            last += 1
        if last > at:
            return last
    if gap == COMMA and look_up(roles, word[at + 1]) & role.GIVEN:  # perhaps "Smith, Mary"
        return -1
    runs_on = gap in (SPACE, HYPHEN) and shape[at + 1] & CAPITAL
    return -1 if runs_on or (cased and shape[at] == LOWER) else at
