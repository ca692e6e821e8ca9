"""The parts of a parsed name, and whether two names can be one entity's."""

import numpy as np
import pyarrow as pa

from ned_ops.arrays import Array, frozen, kernel, numbers

# Columns of MENTIONS, all uint32, in which 0 means absent. Words are in their standard spelling.
PART_COLUMNS = [
    "name_title",
    "name_title_gender",  # 1 male, 2 female
    "name_gender",  # the same, from the given name
    "name_given",  # absent if only its initial is known
    "name_initial",
    "name_middle",  # the first middle name that is written out
    "name_initials",  # of up to four middle names, a byte each, lowest first
    "name_nickname",
    "name_family",  # without particles; if the name is no person's, its whole standard form
    "name_suffix",  # of a generation: Jr., III
    "name_given_soundex",
    "name_family_soundex",
    "name_long",  # all the words but titles, degrees and legal suffixes
    "name_standard",  # of the words that `standard_key` keeps
    "name_expansion",  # where the page defines an acronym: `name_family` of the long form
    "name_acronym",  # and that of the acronym
]
(
    TITLE,
    TITLE_GENDER,
    GENDER,
    GIVEN,
    INITIAL,
    MIDDLE,
    INITIALS,
    NICKNAME,
    FAMILY,
    SUFFIX,
    GIVEN_SOUNDEX,
    FAMILY_SOUNDEX,
    LONG,
    STANDARD,
    EXPANSION,
    ACRONYM,
) = range(len(PART_COLUMNS))

# What `conflict` returns, in words. From `SOUNDS_ALIKE` on, the cause may be a misspelling.
CONFLICTS = (
    "the names are compatible",
    "the acronym stands for different names",
    "the names differ",
    "the given names differ",
    "the middle names differ",
    "the suffixes differ",
    "the genders differ",
    "the given names differ, but sound alike",
    "the family names differ, but sound alike",
)
SOUNDS_ALIKE = 7


def parts_of(mentions: pa.Table) -> Array:
    """The `PART_COLUMNS` as a matrix, with a row for each mention."""
    return frozen(np.column_stack([numbers(mentions[column]) for column in PART_COLUMNS]))


@kernel
def _differ(first: int, second: int) -> bool:
    return first != 0 and second != 0 and first != second


@kernel
def conflict(parts: Array, i: int, j: int) -> int:
    """0 if rows i and j can name one entity, else the reason, as an index into `CONFLICTS`.

    A part that one name lacks never conflicts, so being compatible is not transitive.
    """
    if _differ(parts[i, EXPANSION], parts[j, EXPANSION]):
        return 1
    if parts[i, EXPANSION] or parts[j, EXPANSION]:
        defined, other = (i, j) if parts[i, EXPANSION] else (j, i)
        family = parts[other, FAMILY]
        if parts[other, EXPANSION] or family == parts[defined, EXPANSION]:
            return 0
        if family == parts[defined, ACRONYM]:
            return 0
    # One page may take a name for a person's, and another page the same name for a firm's.
    same_family = parts[i, FAMILY] == parts[j, FAMILY] or parts[i, STANDARD] == parts[j, STANDARD]
    if not same_family and parts[i, FAMILY_SOUNDEX] != parts[j, FAMILY_SOUNDEX]:
        return 2
    nicknamed = (parts[i, NICKNAME] != 0 and parts[i, NICKNAME] == parts[j, GIVEN]) or (
        parts[j, NICKNAME] != 0 and parts[j, NICKNAME] == parts[i, GIVEN]
    )
    same_given = nicknamed or not _differ(parts[i, GIVEN], parts[j, GIVEN])
    if not nicknamed and _differ(parts[i, INITIAL], parts[j, INITIAL]):
        return 3
    if not same_given and parts[i, GIVEN_SOUNDEX] != parts[j, GIVEN_SOUNDEX]:
        return 3
    for shift in range(0, 32, 8):
        if _differ(parts[i, INITIALS] >> shift & 255, parts[j, INITIALS] >> shift & 255):
            return 4
    if _differ(parts[i, MIDDLE], parts[j, MIDDLE]):
        return 4
    if _differ(parts[i, SUFFIX], parts[j, SUFFIX]):
        return 5
    if _differ(parts[i, TITLE_GENDER], parts[j, TITLE_GENDER]):
        return 6
    # A title overrules the guess from a given name, so guesses count only where those differ.
    if parts[i, GIVEN] != parts[j, GIVEN] and _differ(
        parts[i, TITLE_GENDER] or parts[i, GENDER], parts[j, TITLE_GENDER] or parts[j, GENDER]
    ):
        return 6
    return SOUNDS_ALIKE if not same_given else 0 if same_family else SOUNDS_ALIKE + 1


@kernel
def conflicts(parts: Array, first: Array, second: Array) -> Array:
    """`conflict` for pairs of rows."""
    reasons = np.empty(len(first), np.int8)
    for pair in range(len(first)):
        reasons[pair] = conflict(parts, first[pair], second[pair])
    return reasons
