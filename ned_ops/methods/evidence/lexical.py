"""Sections 2.4 and 3.1.1: what two names say by themselves, and the threshold. All in nats."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ned_ops.arrays import Array, kernel, numbers
from ned_ops.features.statistics import PERSONS, Statistics
from ned_ops.names import parts as part
from ned_ops.names.parts import SOUNDS_ALIKE, conflict

# The columns of a matrix of information, which has a row for each name.
OF_GIVEN, OF_FAMILY, OF_RAREST = range(3)
INFORMATION = ("given_information", "family_information", "rarest_information")

# How often a name is mentioned says little of how many firms or places bear it. So their names
# have fixed multiples of the rarest token's information; the threshold is 2.
ONE_WORD, SEVERAL_WORDS = 1.5, 3.0

INITIAL = 2.5  # about one name in twelve starts with a given letter
MISSPELLING = 5.0  # about one spelling in 150 is another of the same sound
DETAILS = (
    (part.INITIALS, INITIAL),
    (part.MIDDLE, 2.5),
    (part.SUFFIX, 3.0),
    (part.NICKNAME, 1.0),
    (part.TITLE, 1.0),
)
_DETAIL_PARTS, _DETAIL_WORTH = (np.array(column) for column in zip(*DETAILS, strict=True))
GENDER = float(np.log(2))

PERSONAL = len(part.PART_COLUMNS)  # one more column of the parts: 1 for a person's name
NEVER = -np.inf


def name_information(mentions: pa.Table, statistics: Statistics) -> dict[str, Array]:
    """The `INFORMATION` of each mention's name, and whether it is a person's."""
    given, initial, family, long = (
        numbers(mentions[f"name_{name}"]) for name in ("given", "initial", "family", "long")
    )

    def information(count: Array) -> Array:
        # Of meeting a token again, so the mention itself is left out.
        return np.log((statistics.total(PERSONS) + 1) / (count - 1).clip(1)).clip(0)

    rarest = information(np.array([statistics.least("name_tokens")]))[0]
    of_given, of_family = (
        information(statistics.counts("name_tokens", tokens)).clip(max=rarest)
        for tokens in (given, family)
    )
    phrase = long == family
    personal = (initial > 0) | (numbers(pc.equal(mentions["type"], "person")) & ~phrase)
    columns = (
        np.where(given > 0, of_given, min(INITIAL, rarest) * (initial > 0)),
        np.where(personal, of_family, rarest * np.where(phrase, SEVERAL_WORDS, ONE_WORD)),
        np.full(len(mentions), rarest),
    )
    return dict(zip(INFORMATION, columns, strict=True)) | {"personal": personal.astype(np.uint32)}


@kernel
def token_score(parts: Array, information: Array, i: int, j: int) -> float:
    """The information of the given and family names in common, or NEVER if the names conflict."""
    reason = conflict(parts, i, j)
    if 0 < reason < SOUNDS_ALIKE:
        return NEVER
    given = min(information[i, OF_GIVEN], information[j, OF_GIVEN])
    family = min(information[i, OF_FAMILY], information[j, OF_FAMILY])
    if parts[i, PERSONAL] and parts[j, PERSONAL]:
        spelt_out = parts[i, part.GIVEN] != 0 and parts[j, part.GIVEN] != 0
        if not reason:
            return float(family + (given if spelt_out else min(given, INITIAL)))
        # One token may be misspelt if the other is the same.
        if spelt_out and (
            parts[i, part.GIVEN] == parts[j, part.GIVEN]
            or parts[i, part.FAMILY] == parts[j, part.FAMILY]
        ):
            return float(family + given - MISSPELLING)
        return NEVER
    # One name, though pages may differ on its type, or one of the two is its acronym.
    defined = parts[i, part.EXPANSION] != 0 and parts[j, part.EXPANSION] != 0
    if defined or parts[i, part.STANDARD] == parts[j, part.STANDARD]:
        whole = information[i, OF_GIVEN] + information[i, OF_FAMILY]
        return float(max(whole, information[j, OF_GIVEN] + information[j, OF_FAMILY]))
    if reason or parts[i, part.INITIAL] or parts[j, part.INITIAL]:
        return NEVER  # "Austria" is not "Australia", nor the city "George Washington"
    return float(family)


@kernel
def detail_score(parts: Array, i: int, j: int) -> float:
    """What the lesser parts of two compatible names add, where both have them."""
    score = 0.0
    for detail in range(len(_DETAIL_PARTS)):
        value = parts[i, _DETAIL_PARTS[detail]]
        if value and value == parts[j, _DETAIL_PARTS[detail]]:
            score += _DETAIL_WORTH[detail]
    gender = parts[i, part.TITLE_GENDER] or parts[i, part.GENDER]
    implied = parts[i, part.GIVEN] != 0 and parts[j, part.GIVEN] != 0
    if gender and not implied and gender == (parts[j, part.TITLE_GENDER] or parts[j, part.GENDER]):
        score += GENDER
    return score


@kernel
def absorb(parts: Array, information: Array, kept: int, other: int) -> None:
    """An entity's name has every part of its mentions' names, so a conflict with any one counts."""
    if not parts[kept, part.GIVEN] and parts[other, part.INITIAL]:
        information[kept, OF_GIVEN] = information[other, OF_GIVEN]
    # If the pages differ on its type, the person's reading has more parts to check.
    replace = parts[other, part.INITIAL] != 0 and not parts[kept, PERSONAL]
    bare = not parts[kept, part.INITIAL] and not parts[other, PERSONAL]
    if replace or bare:
        information[kept, OF_FAMILY] = information[other, OF_FAMILY]
        parts[kept, PERSONAL] = parts[other, PERSONAL]
    initials = parts[kept, part.INITIALS] | parts[other, part.INITIALS]
    for column in range(PERSONAL):
        if parts[other, column] and (replace or not parts[kept, column]):
            parts[kept, column] = parts[other, column]
    parts[kept, part.INITIALS] = initials
