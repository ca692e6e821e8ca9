"""Within a document, which forms name one entity. When unsure, they stay apart."""

from typing import NamedTuple

import numpy as np

from ned_ops.arrays import Array, frozen, group_offsets, kernel
from ned_ops.names import parts as part
from ned_ops.names.acronyms import definitions
from ned_ops.names.forms import Forms
from ned_ops.names.occurrences import GIVEN, MATCHED, QUERY, Occurrences
from ned_ops.names.parts import conflict, conflicts
from ned_ops.names.types import PERSON

MOST_SENSES = 8  # of a query in one document; further ones stand under their own names
_LARGEST_FAMILY = 500  # forms: in a page with more of one family name, none are joined
_PLAUSIBLE = 0.02  # how likely the long form's type must be for the short one


class Links(NamedTuple):
    """A row for each form."""

    root: Array  # the fullest form of its entity: itself, if none is fuller
    query: Array  # the query's form, if this is a variant of it; else -1
    sense: Array
    stray: Array  # bool: neither the query nor a name that may stand beside it


def link_forms(forms: Forms, found: Occurrences, form: Array) -> Links:
    """Also notes each defined acronym in the parts of its two forms."""
    parts, size = forms.parsed.parts, len(forms.doc)
    fullness = _fullness(forms)
    root, torn = _to_long_forms(forms, fullness)
    short, long = definitions(forms, found, form)
    short, long = root[short], root[long]
    free = (forms.source[short] != QUERY) & ~np.isin(long, short)
    for rows in (short, long):
        parts[rows, part.EXPANSION] = parts[long, part.FAMILY]
        parts[rows, part.ACRONYM] = parts[short, part.FAMILY]
    root[short[free]] = long[free]
    root = root[root]

    query, sense = np.full(size, -1), np.zeros(size, np.int64)
    asked = np.flatnonzero(forms.source == QUERY)
    if not len(asked):
        return Links(root, query, sense, np.zeros(size, np.bool_))
    rows, its_query, vague = _variants(forms, asked, root, torn)
    order = np.lexsort((-fullness[rows], its_query))
    rows, its_query = rows[order], its_query[order]
    number, fullest = _senses(frozen(parts), rows, its_query)
    kept = (number < MOST_SENSES) | (rows == its_query)
    rows, number = rows[kept], np.where(number < MOST_SENSES, number, 0)[kept]
    query[rows], sense[rows] = its_query[kept], number
    query, sense, joined = query[root], sense[root], root.copy()
    joined[rows] = fullest[kept]
    stray = (query < 0) & (vague | (forms.source == MATCHED))[root] & (forms.source < GIVEN)
    return Links(joined[root], query, sense, stray)


def _fullness(forms: Forms) -> Array:
    """A rank by how much a form says. Of equals, the one that comes first ranks higher."""
    parts = forms.parsed.parts
    said = np.minimum(forms.parsed.length, 15)
    for weight, column in enumerate((part.SUFFIX, part.MIDDLE, part.INITIALS, part.GIVEN), 4):
        said += (parts[:, column] > 0).astype(np.int64) << weight
    said += (parts[:, part.INITIAL] > 0).astype(np.int64) << 8
    return (said << 32) - np.arange(len(said))


def _to_long_forms(forms: Forms, fullness: Array) -> tuple[Array, Array]:
    """Each form's root, and whether it is torn between several long forms."""
    parts = forms.parsed.parts
    # A form is filed under its family name, and under what else a person may be called.
    rows, words = [np.arange(len(parts))], [parts[:, part.FAMILY]]
    for column in (part.GIVEN, part.NICKNAME):
        rows.append(np.flatnonzero(parts[:, column]))
        words.append(parts[rows[-1], column])
    row = np.concatenate(rows)
    heading = forms.doc[row] << 32 | np.concatenate(words)
    order = np.argsort(heading)
    row, heading = row[order], heading[order]
    root, torn = _fullest_fit(
        frozen(parts),
        group_offsets(heading),
        row,
        order < len(parts),
        fullness,
        forms.kind,
        forms.types,
        forms.source == QUERY,
    )
    while ((further := root[root]) != root).any():
        root = further
    return root, torn


@kernel
def _apart(parts: Array, i: int, j: int) -> bool:
    """On one page, "John Smith" and "John Smith Jr." are as likely father and son."""
    both_long = parts[i, part.INITIAL] != 0 and parts[j, part.INITIAL] != 0
    return (both_long and parts[i, part.SUFFIX] != parts[j, part.SUFFIX]) or conflict(
        parts, i, j
    ) > 0


@kernel
def _fullest_fit(
    parts: Array,
    bounds: Array,
    rows: Array,
    by_family: Array,
    fullness: Array,
    kind: Array,
    types: Array,
    is_query: Array,
) -> tuple[Array, Array]:
    root, torn = np.arange(len(parts)), np.zeros(len(parts), np.bool_)
    fits = np.empty(_LARGEST_FAMILY, np.int64)
    for group in range(len(bounds) - 1):
        first, stop = bounds[group], bounds[group + 1]
        for at in range(first, stop if 1 < stop - first <= _LARGEST_FAMILY else first):
            short, count, best = rows[at], 0, -1
            if not by_family[at] or is_query[short]:
                continue
            bare = not parts[short, part.INITIAL]
            for other in range(first, stop):
                long = rows[other]
                if fullness[long] <= fullness[short] or types[short, kind[long]] < _PLAUSIBLE:
                    continue
                if by_family[other]:
                    # Forms without a given name, such as "Mr. Khan" and "Khan", decide nothing.
                    vague = kind[long] == PERSON and not parts[long, part.INITIAL]
                    fit = not vague and not _apart(parts, short, long)
                    fit &= bare or not parts[short, part.INITIALS] or parts[long, part.INITIALS] > 0
                else:
                    fit = bare and kind[long] == PERSON and not parts[short, part.TITLE_GENDER]
                if fit:
                    fits[count], count = long, count + 1
                    best = long if best < 0 or fullness[long] > fullness[best] else best
            for other in range(count):
                torn[short] |= _apart(parts, fits[other], best)
            if count and not torn[short]:
                root[short] = best
    return root, torn


def _variants(forms: Forms, asked: Array, root: Array, torn: Array) -> tuple[Array, Array, Array]:
    """The roots that are variants of their document's query, and that query for each.

    Also which forms could be it or someone else, like "Smith" in a page with two Smiths.
    """
    parts, query = forms.parsed.parts, np.full(forms.doc[-1] + 1, -1)
    query[forms.doc[asked]] = asked
    rows = np.flatnonzero(query[forms.doc] >= 0)
    query = query[forms.doc[rows]]
    compatible = conflicts(frozen(parts), rows, query) == 0
    person, written = parts[query, part.INITIAL] > 0, parts[rows, part.INITIAL] > 0
    same = forms.parsed.standard_key[rows] == forms.parsed.standard_key[query]
    defined = (parts[rows, part.EXPANSION] > 0) & ~written
    sure = compatible & np.where(person, written, same | defined)
    sure &= ~torn[rows] | (parts[rows, part.GIVEN] > 0) | ~person
    sure |= forms.name_key[rows] == forms.name_key[query]
    sure |= ~person & (forms.source[rows] == MATCHED)  # the query's own words, as in "Iwo-Jima"
    vague = np.zeros(len(root), np.bool_)
    vague[rows] = person & (parts[rows, part.FAMILY] == parts[query, part.FAMILY]) & ~sure
    vague[rows] &= compatible | ~written
    sure &= root[rows] == rows
    return rows[sure], query[sure], vague


@kernel
def _senses(parts: Array, rows: Array, query: Array) -> tuple[Array, Array]:
    """Each variant, fullest first, joins the first sense in which it conflicts with none."""
    number, fullest, first = np.zeros(len(rows), np.int64), np.empty(len(rows), np.int64), 0
    for at in range(len(rows)):
        first, barred = first if query[at] == query[first] else at, 0
        for earlier in range(first, min(at, first + _LARGEST_FAMILY)):
            if parts[query[at], part.INITIAL] and conflict(parts, rows[at], rows[earlier]):
                barred |= 1 << number[earlier]
        while number[at] < MOST_SENSES and barred >> number[at] & 1:
            number[at] += 1
        fullest[at] = rows[at]
        for earlier in range(min(at, first + _LARGEST_FAMILY) - 1, first - 1, -1):
            if number[earlier] == number[at] < MOST_SENSES:
                fullest[at] = rows[earlier]
    return number, fullest
