"""The distinct ways in which each document writes its names, typed and parsed."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa

from ned_ops.arrays import Array, kernel, numbers
from ned_ops.names import parts as part
from ned_ops.names import vocabulary as role
from ned_ops.names.folding import fold_tidy
from ned_ops.names.occurrences import GIVEN, Occurrences
from ned_ops.names.parsing import Parsed, parse
from ned_ops.names.types import PERSON
from ned_ops.text.hashing import combine, keys_of


class Forms(NamedTuple):
    """A row for each document and folded name, in order of first occurrence.

    "Mr. Khan" and "Mrs. Khan" are two forms, even where the tagger left out the titles.
    """

    doc: Array
    names: pa.Array  # as first written
    folded: pa.Array
    name_key: Array
    source: Array  # the strongest of its occurrences'
    occurrences: Array  # how many
    types: Array  # float32 matrix: how likely each is
    kind: Array  # the likeliest
    parsed: Parsed


def number_groups(keys: Array) -> tuple[Array, Array]:
    """A number for each distinct key, in order of appearance, and the first row of each."""
    group = numbers(pa.array(keys).dictionary_encode().indices).astype(np.int64)
    return group, np.flatnonzero(np.diff(np.maximum.accumulate(group), prepend=-1))


def gather_forms(found: Occurrences) -> tuple[Forms, Array]:
    """The forms, and the form of each occurrence."""
    folded, doc = fold_tidy(found.names), found.spans.doc
    key, titled = keys_of(folded), np.flatnonzero(found.title)
    gender = np.zeros(len(key), np.int64)
    gender[titled] = role.vocabulary().roles_of(found.title[titled]) & role.GENDER
    form, first = number_groups(combine(key, doc * 4 + gender * (found.source < GIVEN)))

    source, count, types = _totals(form, len(first), found.source, found.spans.types)
    kind, folded = types.argmax(axis=1), folded.take(first)
    parsed = parse(folded, kind == PERSON)
    for column, values in ((part.TITLE, found.title), (part.TITLE_GENDER, gender)):
        np.maximum.at(parsed.parts[:, column], form[titled], values[titled].astype(np.uint32))
    names = found.names.take(first)
    return Forms(doc[first], names, folded, key[first], source, count, types, kind, parsed), form


@kernel
def _totals(form: Array, forms: int, sources: Array, types: Array) -> tuple[Array, Array, Array]:
    source, count = np.zeros(forms, np.int64), np.zeros(forms, np.int64)
    shares = np.zeros((forms, types.shape[1]), np.float32)
    for at in range(len(form)):
        source[form[at]] = max(source[form[at]], sources[at])
        count[form[at]] += 1
        for kind in range(types.shape[1]):
            shares[form[at], kind] += types[at, kind]
    for row in range(forms):
        total = shares[row, 0] + shares[row, 1] + shares[row, 2] + shares[row, 3]
        for kind in range(types.shape[1]):
            shares[row, kind] /= total
    return source, count, shares
