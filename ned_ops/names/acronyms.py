"""Acronyms that a page defines: "World Health Organization (WHO)", or the other way round."""

import numpy as np
import pyarrow.compute as pc

from ned_ops.arrays import Array, kernel, numbers, utf8
from ned_ops.names.forms import Forms
from ned_ops.names.occurrences import Occurrences
from ned_ops.names.types import PERSON

_WIDEST_GAP = 4  # characters, as in '. ("'


def definitions(forms: Forms, found: Occurrences, form: Array) -> tuple[Array, Array]:
    """The acronym's form and the long form. An acronym with two definitions has none."""
    doc, start, end, _ = found.spans
    gap, single = start[1:] - end[:-1], forms.parsed.length[form] == 1
    beside = (doc[1:] == doc[:-1]) & (start[:-1] >= 0) & (gap > 1) & (gap <= _WIDEST_GAP)
    at = np.flatnonzero(beside & (single[1:] != single[:-1]))
    short, long = form[at + single[at + 1]], form[at + single[at]]
    capitals = pc.match_substring_regex(forms.names.take(short), r"^\p{Lu}.{0,4}\p{Lu}.{0,9}$")
    likely = numbers(capitals) & (forms.kind[long] != PERSON)
    short, long = short[likely], long[likely]
    spelt = _abbreviates(*utf8(forms.folded.take(short)), *utf8(forms.folded.take(long)))
    short, long = np.divmod(np.unique(short[spelt] << 32 | long[spelt]), 1 << 32)
    once = ~np.isin(short, short[1:][short[1:] == short[:-1]])
    return short[once], long[once]


@kernel
def _abbreviates(shorts: Array, short: Array, longs: Array, long: Array) -> Array:
    """Whether each acronym's letters are in its long form, in order, and half start a word.

    It works on UTF-8, where the bytes of a letter beyond ASCII match one after the other.
    """
    result = np.zeros(len(shorts) - 1, np.bool_)
    for pair in range(len(result)):
        # For each prefix of the acronym, the most word starts among which it has been matched.
        best, letters = np.full(shorts[pair + 1] - shorts[pair] + 1, -99), 0
        for at in range(longs[pair], longs[pair + 1]):
            best[0] = 0 if at == longs[pair] else -99
            opens, size = at == longs[pair] or long[at - 1] < 48, 0
            carried = best[0]
            for letter in short[shorts[pair] : shorts[pair + 1]]:
                if letter >= 48:
                    size, reached = size + 1, carried + opens
                    carried = best[size]
                    if letter == long[at]:
                        best[size] = max(best[size], reached)
        size = 0
        for letter in short[shorts[pair] : shorts[pair + 1]]:
            size, letters = size + (letter >= 48), letters + (letter >= 48 and letter >> 6 != 2)
        result[pair] = best[size] >= 2 and 2 * best[size] >= letters
    return result
