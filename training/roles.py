"""Learns which words are given names, of which gender, and which are no family names."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from ned_ops.arrays import Array, numbers
from ned_ops.names import vocabulary as role
from ned_ops.names.texts import Spans, Texts
from ned_ops.names.types import PERSON, PLACE
from ned_ops.names.words import INITIALS, name_words
from ned_ops.text.tokens import tokenize

_PRONOUN_REACH = 20  # words after a name


def learn_roles(files: Sequence[Texts], names: Sequence[Spans]) -> tuple[Array, Array]:
    """Words and their `vocabulary` flags, from the names found in some texts."""
    found = [texts.slice(spans) for texts, spans in zip(files, names, strict=True)]
    coded = pa.concat_arrays(found).dictionary_encode()
    name, words = numbers(coded.indices), name_words(coded.dictionary)
    types = np.concatenate([spans.types for spans in names])
    pronoun = np.concatenate(list(map(_next_pronoun, files, names, strict=True)))

    length = np.diff(words.offsets)
    owner = np.repeat(np.arange(len(length)), length)
    distinct, word = np.unique(words.word, return_inverse=True)
    place = np.arange(len(owner)) - words.offsets[owner]
    opens = (place == 0) & (length[owner] > 1) & (words.form & INITIALS == 0)
    closes = (place == length[owner] - 1) & (place > 0)

    def total(by_name: Array, where: Array | bool = True) -> Array:
        return np.bincount(word, by_name[owner] * where, len(distinct))

    count = np.bincount(name)
    person = np.bincount(name, types[:, PERSON]) / count
    # The square root keeps one famous bearer from deciding a word, yet lets "Barack" count.
    weight, once = np.sqrt(count), np.ones(len(count))
    as_given = total(person * weight, opens)
    given = (as_given >= 3) & (as_given >= 0.3 * total(weight, opens))
    given &= as_given >= 0.15 * total(weight)
    as_last = total(once, closes)
    not_family = (as_last >= 8) & (total(person, closes) < 0.08 * as_last)
    placed = (total(count) >= 10) & (total(np.bincount(name, types[:, PLACE])) > 0.6 * total(count))
    votes = (np.bincount(name, pronoun == gender) for gender in (role.MALE, role.FEMALE))
    lead = np.subtract(*votes)  # each bearer has one vote, however often named
    he, she = total(lead > 0, opens), total(lead < 0, opens)
    # Most people in the text are men, so stray pronouns are mostly "he".
    male = given & (he >= 4) & (she <= 0.2 * (he + she))
    female = given & (she >= 3) & (she >= 0.55 * (he + she))

    flags = (role.GIVEN, role.NOT_FAMILY, role.PLACE, role.MALE, role.FEMALE)
    roles = np.column_stack((given, not_family, placed, male, female)) @ flags
    return distinct[roles > 0], roles[roles > 0].astype(np.uint8)


def _next_pronoun(texts: Texts, names: Spans) -> Array:
    """For each person's name, the gender of a pronoun that comes before the next person."""
    pronouns = tokenize(pa.array(["he his him she her"])).word
    word = texts.tokens.word
    at = np.flatnonzero(np.isin(word, pronouns))
    people = np.flatnonzero(names.types[:, PERSON] > 0.5)
    first, last = texts.tokens_in(names.take(people))
    following = at[np.minimum(np.searchsorted(at, last), len(at) - 1)]
    limit = np.minimum(np.append(first[1:], len(word)), last + _PRONOUN_REACH)
    gender = np.zeros(len(names.doc), np.int64)
    said = np.where(np.isin(word[following], pronouns[:3]), role.MALE, role.FEMALE)
    gender[people] = said * ((last < following) & (following < limit))
    return gender
