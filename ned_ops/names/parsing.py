"""Parses names into their parts, and derives the keys of their blocks."""

from typing import NamedTuple

import numpy as np

from ned_ops.arrays import Array, Column, kernel
from ned_ops.names import parts as part
from ned_ops.names import vocabulary as role
from ned_ops.names.words import (
    AFTER_COMMA,
    INITIALS,
    NUMBER,
    QUOTED,
    Words,
    folded_words,
    sound,
    soundex_of,
)
from ned_ops.text.hashing import keys_of, mix

_WIDTH = len(part.PART_COLUMNS)
_MOST_WORDS = 5  # before a person's family name, titles aside
_UNFIT, _CONCEIVABLE, _EVIDENT = range(3)  # as a person's name


class Parsed(NamedTuple):
    """A row for each name. Only `parts` depends on more than the folded name."""

    parts: Array  # uint32 matrix, with the columns of `parts`
    standard_key: Array  # int64
    family_key: Array  # int64
    personal: Array  # bool: its words alone show it to be a person's
    length: Array  # int64: how many words it has


def parse(folded: Column, is_person: Array) -> Parsed:
    """Parse folded names. Those marked `is_person` get a person's parts if they can."""
    words, known = folded_words(folded), role.vocabulary()
    roles, standard = known.roles_of(words.word), known.standardise(words.word)
    parts, standard_key, family_key, personal = _parse(words, roles, standard, is_person)
    length = np.diff(words.offsets)
    if len(wordless := np.flatnonzero(length == 0)):  # "!!!"
        standard_key[wordless] = family_key[wordless] = keys_of(folded.take(wordless))
        for column in (part.FAMILY, part.FAMILY_SOUNDEX, part.LONG):
            parts[wordless, column] = standard_key[wordless] >> 32
    parts[:, part.STANDARD] = standard_key >> 32
    return Parsed(parts, standard_key, family_key, personal, length)


@kernel
def _then(key: int, word: int) -> int:
    """The key of a sequence of words, with one more."""
    return int(np.int64(mix(np.uint64(key) + np.uint64(word))))


@kernel
def _core(roles: Array, first: int, stop: int) -> tuple[int, int]:
    """The words of a name without its legal suffixes and, if enough is left, its article."""
    whole = stop
    while stop - first > 1 and roles[stop - 1] & role.LEGAL:
        stop -= 1
    if stop < whole and stop - first > 1 and roles[stop - 1] & role.LINK:  # "& Co."
        stop -= 1
    if roles[stop - 1] & role.LINK:  # "The Limited"
        return first, whole
    return first + (roles[first] & role.ARTICLE != 0 and whole - first > 2), stop


@kernel
def _layout(form: Array, roles: Array, first: int, stop: int) -> tuple[int, int, int, int, int]:
    """Read as a person's: where the given and middle names start and stop, the family name,
    the suffix or -1, and how well the words bear that reading out.
    """
    suffix, titles, likely = -1, 0, False
    if roles[stop - 1] & role.LEGAL:
        return first, first, first, suffix, _UNFIT
    while roles[stop - 1] & (role.GENERATION | role.DEGREE):
        if stop - first <= (1 if roles[stop - 1] & role.ABBREVIATION else 2):  # "Henry II"
            break
        stop -= 1
        suffix = stop if roles[stop] & role.GENERATION else suffix
    comma = first + 1
    while comma < stop and not form[comma] & AFTER_COMMA:
        comma += 1
    given, until, family, possible = first, stop - 1, stop - 1, True
    if comma < stop:
        forename = roles[comma] & (role.GIVEN | role.HONORIFIC) or form[comma] & INITIALS
        placed = roles[comma] & role.PLACE or (
            roles[comma - 1] & role.PLACE and not roles[comma] & role.GIVEN
        )
        surname = comma == first + 1 or roles[first] & role.PARTICLE
        if not placed and (surname or (forename and not roles[first] & role.GIVEN)):
            given, until, family, likely = comma, stop, comma - 1, bool(forename)
            likely |= stop - first == 2
        else:
            until, family, possible = comma - 1, comma - 1, False
    while given < until and roles[given] & role.TITLE and not form[given] & INITIALS:
        titles, given = titles | roles[given], given + 1
    likely |= titles & role.HONORIFIC != 0 and (given < until or not roles[family] & role.PLACE)
    for at in range(given, until):
        likely |= form[at] & INITIALS != 0 and (at > given or not roles[family] & role.PLACE)
        if form[at] & NUMBER or roles[at] & role.LINK:  # "Joan of Arc" has no family name
            return given, until, family, suffix, _UNFIT
    likely |= given < until and roles[given] & role.GIVEN != 0
    remark = form[family] & QUOTED and given < family and not form[family - 1] & QUOTED
    if remark or form[family] & NUMBER or roles[family] & role.LINK or until - given > _MOST_WORDS:
        return given, until, family, suffix, _UNFIT
    if roles[family] & role.NOT_FAMILY:  # "Sarah J. Park", not "Sarah Lee Park"
        marked = titles & role.HONORIFIC or family < given
        possible &= given < until and roles[given] & role.GIVEN != 0
        possible &= bool(marked if until - given == 1 else form[until - 1] & INITIALS)
    return given, until, family, suffix, _EVIDENT if likely and possible else _CONCEIVABLE


@kernel
def _parse(
    words: Words, roles: Array, standard: Array, is_person: Array
) -> tuple[Array, Array, Array, Array]:
    offsets, word, soundex, letters, form = words
    parts = np.zeros((len(is_person), _WIDTH), np.uint32)
    standard_key, family_key = np.empty(len(parts), np.int64), np.empty(len(parts), np.int64)
    personal = np.empty(len(parts), np.bool_)
    for name in range(len(parts)):
        first, stop, personal[name] = offsets[name], offsets[name + 1], False
        if first == stop:
            continue
        given, until, family, suffix, reading = _layout(form, roles, first, stop)
        personal[name] = reading == _EVIDENT
        forename = 0
        if given < until:
            forename = letters[given] & 255 if form[given] & INITIALS else standard[given]

        low, high = _core(roles, first, stop)
        plain = initials = content = 0
        for at in range(low, high):
            plain = _then(plain, standard[at] if roles[at] & role.LINK else word[at])
            if not roles[at] & role.LINK:
                initials, content = sound(initials, letters[at] & 255), content + 1
        key, size, last = plain, high - low, high - 1
        if personal[name]:
            key = _then(_then(0, forename) if forename else 0, word[family])
            size, last = 2 if forename else 1, family
        # The family key follows from the standard key's words alone, so its block holds them all.
        standard_key[name] = family_key[name] = key
        if size <= 2 and not roles[last] & (role.LINK | role.NOT_FAMILY * (size - 1)):
            family_key[name] = _then(1, soundex[last])
        elif size > 2 and content > 2 and initials > 0:  # with its acronym
            family_key[name] = _then(1, soundex_of(initials))

        if reading < (_CONCEIVABLE if is_person[name] else _EVIDENT):
            single = high - low == 1
            parts[name, part.FAMILY] = word[low] if single else plain >> 32
            parts[name, part.FAMILY_SOUNDEX] = soundex[low] if single else plain >> 32
            parts[name, part.LONG] = plain >> 32
        else:
            _person(parts[name], words, roles, standard, first, given, until, family, suffix)
    return parts, standard_key, family_key, personal


@kernel
def _person(
    row: Array,
    words: Words,
    roles: Array,
    standard: Array,
    first: int,
    given: int,
    until: int,
    family: int,
    suffix: int,
) -> None:
    """Fill in a row of parts, from the name's first word and its `_layout`."""
    _, word, soundex, letters, form = words
    for at in range(first, given):
        if roles[at] & role.TITLE and at != family:
            row[part.TITLE] = standard[at]
            row[part.TITLE_GENDER] |= roles[at] & role.GENDER
    long = shift = 0
    for at in range(given, until):
        initial = form[at] & INITIALS
        if at > given and form[at] & QUOTED and not row[part.NICKNAME]:
            row[part.NICKNAME] = standard[at]
            continue
        if roles[at] & role.PARTICLE and not (initial or (at == given and roles[at] & role.GIVEN)):
            continue
        rest = np.int64(letters[at] if initial else letters[at] & 255)
        if at == given:
            row[part.INITIAL], rest = rest & 255, rest >> 8
            if not initial:
                row[part.GIVEN], row[part.GENDER] = standard[at], roles[at] & role.GENDER
                row[part.GIVEN_SOUNDEX] = soundex[at]
                row[part.NICKNAME] = standard[at] if standard[at] != word[at] else 0
        elif not initial and not row[part.MIDDLE]:
            row[part.MIDDLE] = standard[at]
        while rest and shift < 32:
            row[part.INITIALS] |= (rest & 255) << shift
            rest, shift = rest >> 8, shift + 8
        long = long if initial else _then(long, standard[at])
    row[part.FAMILY], row[part.FAMILY_SOUNDEX] = word[family], soundex[family]
    row[part.SUFFIX] = standard[suffix] if suffix >= 0 else 0
    long = _then(_then(long, row[part.INITIAL]), row[part.INITIALS])
    row[part.LONG] = _then(_then(long, word[family]), row[part.SUFFIX]) >> 32
