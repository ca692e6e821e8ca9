"""When the names themselves keep two mentions apart."""

import numpy as np
import pyarrow as pa

from ned_ops.arrays import Array, Ragged, kernel, numbers
from ned_ops.methods.adaptive.packing import to_binary
from ned_ops.names.parts import CONFLICTS, PART_COLUMNS, conflict, parts_of

NAME, SENSE, PAGE = range(len(PART_COLUMNS), len(PART_COLUMNS) + 3)  # columns after the parts
REASONS = (*CONFLICTS, "one page uses the name for two entities")
TWO_SENSES = len(CONFLICTS)


def identity_columns(mentions: pa.Table, names: Ragged, doc: Array) -> dict[str, Array | pa.Array]:
    """`identity` is what `reason` compares. Mentions of equal `form` never conflict."""
    sums = np.concatenate(([0], np.cumsum(names.values, dtype=np.int64)))
    page = np.diff(sums[names.offsets])[doc]
    extra = numbers(mentions["name_key"]) >> 32, numbers(mentions["sense"]), page
    identity = np.column_stack((parts_of(mentions), *(e.astype(np.uint32) for e in extra)))
    form = np.zeros(len(mentions), np.uint32)
    for column in range(PAGE):
        form = (form + identity[:, column]) * np.uint32(0x9E3779B1)
    return {"identity": to_binary(identity), "form": form}


@kernel
def reason(identity: Array, one: int, other: int) -> int:
    """0 if two rows can be one entity's, else an index into REASONS."""
    if (
        identity[one, SENSE] != identity[other, SENSE]
        and identity[one, NAME] == identity[other, NAME]
        and identity[one, PAGE] == identity[other, PAGE]
    ):
        return TWO_SENSES
    return conflict(identity, one, other)


@kernel
def is_final(identity: Array, one: int, other: int) -> bool:
    """A conflict between names as they are mentioned is final. One between the fuller forms that
    two pages give for the same name may be one page's slip."""
    found = reason(identity, one, other)
    return found == TWO_SENSES or (found != 0 and identity[one, NAME] != identity[other, NAME])
