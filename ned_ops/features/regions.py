"""The region in which a page puts a place, by writing it after the name: "Portland, Maine"."""

from functools import cache

import numpy as np
import pyarrow as pa

from ned_ops.arrays import Array, kernel
from ned_ops.features.gazetteer import ANYWHERE, ZONE_BITS, regions
from ned_ops.features.occurrences import Occurrences
from ned_ops.names.lookup import look_up, table_of
from ned_ops.text.tokens import CAPITAL, DIGIT, Tokens, tokenize

LONGEST = 4  # words in a region's name
COMMA, SPACE = map(ord, ", ")
CLOSERS = tuple(map(ord, ',.;:!?()|"”–—\n'))
# The words that can follow a region where its closing comma is left out.
CONJUNCTION, PREPOSITION = 1, 2
_FOLLOWERS = {
    CONJUNCTION: "and or",
    PREPOSITION: "after as at before by during for from in on to until where which with",
}


@kernel
def are_apart(one: int, other: int) -> bool:
    """Whether no place lies in both regions. An unknown one, 0, could be anywhere."""
    first, second = one >> ZONE_BITS, other >> ZONE_BITS
    if one == 0 or other == 0:
        return False
    return one & other & ANYWHERE == 0 or (first != 0 and second != 0 and first != second)


def find_regions(tokens: Tokens, occurrences: Occurrences, is_place: Array) -> Array:
    """Each mention's region, or 0 if its page gives none, or two that are apart."""
    return _find(tokens, occurrences, np.flatnonzero(is_place), len(is_place), *_tables())


@cache
def _tables() -> tuple[Array, Array]:
    named = dict(regions())
    names = tokenize(pa.array(named))
    keys = [_key(names.word, *names.offsets[at : at + 2]) for at in range(len(named))]
    followers = tokenize(pa.array(_FOLLOWERS.values()))
    return (
        table_of(np.array(keys), np.array([*named.values()])),
        table_of(followers.word, np.repeat([*_FOLLOWERS], np.diff(followers.offsets))),
    )


@kernel
def _key(words: Array, first: int, stop: int) -> np.uint32:
    key = np.uint32(0)
    for at in range(first, stop):
        key = np.uint32(31 * key + words[at])
    return key


@kernel
def _find(
    tokens: Tokens,
    occurrences: Occurrences,
    places: Array,
    mentions: int,
    table: Array,
    followers: Array,
) -> Array:
    found = np.zeros(mentions, np.uint32)
    for mention in places:
        for at in range(occurrences.offsets[mention], occurrences.offsets[mention + 1]):
            first, stop = occurrences.first[at], occurrences.stop[at]
            end = tokens.offsets[occurrences.doc[at] + 1]
            if stop == end or tokens.before[stop] != COMMA:
                continue
            if look_up(table, _key(tokens.word, first, stop)):
                break  # "Alabama, Georgia" is a list
            region = _after(tokens, stop, end, table, followers)
            if are_apart(found[mention], region):
                found[mention] = 0
                break
            found[mention] = max(found[mention], region)  # a division, if either is one
    return found


@kernel
def _after(tokens: Tokens, first: int, end: int, table: Array, followers: Array) -> int:
    """The region after a comma, unless it goes on a list, or opens a name or a clause."""
    region, stop = _region_at(tokens, first, end, table)
    if not region or stop == end:
        return region
    gap, follower = tokens.before[stop], look_up(followers, tokens.word[stop])
    if follower == CONJUNCTION and gap in (COMMA, SPACE):
        return region if stop + 1 < end and not tokens.shape[stop + 1] & CAPITAL else 0
    if gap == COMMA and tokens.shape[stop] & CAPITAL:  # "Portland, Maine, United States"
        wider = _region_at(tokens, stop, end, table)[0]
        return region if wider and not are_apart(region, wider) and wider < region else 0
    if gap == SPACE:
        is_zip_code = tokens.shape[stop] == DIGIT and tokens.end[stop] - tokens.start[stop] == 5
        return region if follower or is_zip_code else 0
    return region if gap in CLOSERS else 0


@kernel
def _region_at(tokens: Tokens, first: int, end: int, table: Array) -> tuple[int, int]:
    """The region with the longest name that starts at a token, and the token after that name."""
    stop = min(first + LONGEST, end) if tokens.shape[first] & CAPITAL else first
    while stop > first and not look_up(table, _key(tokens.word, first, stop)):
        stop -= 1
    return look_up(table, _key(tokens.word, first, stop)), stop
