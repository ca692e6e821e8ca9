"""Splits names into words, without accents, and says how each word sounds.

Unlike running text, "Jean-Paul", "O'Brien", "Ph.D." and "I.B.M." are one word each.
"""

import unicodedata
from functools import cache
from typing import NamedTuple

import numpy as np

from ned_ops.arrays import Array, Column, kernel, utf8
from ned_ops.names.folding import fold
from ned_ops.text.hashing import FNV_PRIME, FNV_START, mix
from ned_ops.text.tokens import decode

# A word's form is the union of these flags.
AFTER_COMMA = 1
QUOTED = 2  # follows an opening quotation mark or bracket
INITIALS = 4  # "Q" or "H.W."
NUMBER = 8  # has a digit

# What a character is, if not a letter. Letters are their own code point, without accents.
_SPACE, _COMMA, _QUOTE, _STOP, _HYPHEN, _APOSTROPHE, _ACCENT = range(7)
_MARKS = {_COMMA: ",", _QUOTE: '"“„«(', _STOP: ".", _HYPHEN: "-‐‑", _APOSTROPHE: "'’‘ʻʼ`"}
_PLANE = 0x10000
_SOUNDS = np.array([int(digit) for digit in "01230127022455012623017202"])  # a to z; 7: h and w


class Words(NamedTuple):
    """The words of several names. Name i has the words `offsets[i]:offsets[i + 1]`."""

    offsets: Array  # int64
    word: Array  # uint32: a plain word's feature is the same as in `text.tokens`
    soundex: Array  # uint32: its four characters; beyond a to z, the word itself
    letters: Array  # uint32: a byte for each of the first four, lowest first
    form: Array  # uint8 flags


def name_words(names: Column) -> Words:
    return folded_words(fold(names))


def folded_words(folded: Column) -> Words:
    return Words(*_split(*utf8(folded), _characters()))


@cache
def _characters() -> Array:
    table = np.arange(_PLANE, dtype=np.int64)
    kinds = np.array([unicodedata.category(chr(point))[0] for point in range(_PLANE)])
    table[~np.isin(kinds, ["L", "M", "N"])] = _SPACE
    for point in (*range(0xC0, 0x250), *range(0x386, 0x3CF), *range(0x1E00, 0x2000)):
        if table[point]:
            table[point] = ord(unicodedata.normalize("NFD", chr(point))[0])
    table[0x300:0x370] = _ACCENT
    for letter, plain in zip("øłđıħё&+#", "oldihе&+#", strict=True):
        table[ord(letter)] = ord(plain)
    for kind, marks in _MARKS.items():
        table[[ord(mark) for mark in marks]] = kind
    return table


@kernel
def sound(state: int, letter: int) -> int:
    """Soundex, a letter at a time. The state starts at 0, and is -1 once past a to z."""
    if state < 0 or not 97 <= letter <= 122:
        return -1
    code, previous, digit = state >> 3, state & 7, _SOUNDS[letter - 97]
    if not code:
        return int((letter - 32) << 3 | digit)
    if digit == 7:
        return state
    if digit and digit != previous and code < 1 << 24:
        code = code << 8 | 48 + digit
    return int(code << 3 | digit)


@kernel
def soundex_of(state: int) -> int:
    """The four characters that `sound` has reached, filled with zeros."""
    code = state >> 3
    while 0 < code < 1 << 24:
        code = code << 8 | 48
    return code


@kernel
def _split(bounds: Array, data: Array, kinds: Array) -> tuple[Array, Array, Array, Array, Array]:
    offsets, word = np.zeros(len(bounds), np.int64), np.empty(len(data), np.uint32)
    soundex, letters = np.empty(len(data), np.uint32), np.empty(len(data), np.uint32)
    forms, count = np.empty(len(data), np.uint8), 0
    for name in range(len(bounds) - 1):
        at, stop = bounds[name], bounds[name + 1]
        state, sounds, first, length, stops, form = FNV_START, 0, 0, 0, 0, 0
        while at <= stop:
            point, size = decode(data, at) if at < stop else (32, 1)
            kind, at = kinds[point] if point < _PLANE else point, at + size
            if kind > _ACCENT:
                state = (state ^ np.uint64(kind)) * FNV_PRIME
                sounds = sound(sounds, kind)
                first |= (1 + (kind - 1) % 255) << 8 * length if length < 4 else 0
                form, length = form | NUMBER * (48 <= kind <= 57), length + 1
                continue
            if kind == _ACCENT or (length and kind >= _HYPHEN):
                continue
            lone = at < stop and data[at] >= 97 and (at + 1 == stop or data[at + 1] < 48)
            if length and kind == _STOP and lone:
                stops += 1
                continue
            if length:
                word[count] = first if length == 1 and sounds > 0 else mix(state) >> np.uint64(32)
                soundex[count] = soundex_of(sounds) if sounds > 0 else word[count]
                form |= INITIALS * (length == stops + 1 and not form & NUMBER)
                letters[count], forms[count], count = first, form, count + 1
                state, sounds, first, length, stops, form = FNV_START, 0, 0, 0, 0, 0
            if kind == _COMMA:
                form |= AFTER_COMMA
            elif kind in (_QUOTE, _APOSTROPHE):
                form |= QUOTED
        offsets[name + 1] = count
    return offsets, word[:count], soundex[:count], letters[:count], forms[:count]
