"""When the names themselves keep two mentions apart."""

import numpy as np
import pyarrow as pa

from ned_ops.arrays import Array, Ragged, kernel, numbers
from ned_ops.features.regions import are_apart
from ned_ops.methods.adaptive.packing import to_binary
from ned_ops.methods.adaptive.similarity import Space
from ned_ops.methods.adaptive.whereabouts import offshoots_by_region
from ned_ops.names.parts import CONFLICTS, PART_COLUMNS, conflict, parts_of

NAME, SENSE, REGION, PAGE = range(len(PART_COLUMNS), len(PART_COLUMNS) + 4)  # after the parts
REASONS = (*CONFLICTS, "one page uses the name for two entities", "the regions differ")
TWO_SENSES, TWO_REGIONS = range(len(CONFLICTS), len(REASONS))


def identity_columns(mentions: pa.Table, names: Ragged, doc: Array) -> dict[str, Array | pa.Array]:
    """`identity` is what `reason` compares. Mentions of equal `form` never conflict."""
    sums = np.concatenate(([0], np.cumsum(names.values, dtype=np.int64)))
    page = np.diff(sums[names.offsets])[doc]
    name, sense, region = (numbers(mentions[c]) for c in ("name_key", "sense", "region"))
    extra = name >> 32, sense, region, page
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
    found = conflict(identity, one, other)
    apart = are_apart(identity[one, REGION], identity[other, REGION])
    return TWO_REGIONS if apart and not found else found


@kernel
def is_final(identity: Array, one: int, other: int) -> bool:
    """A conflict between names as they are mentioned is final. One between the fuller forms that
    two pages give for the same name may be one page's slip."""
    found = reason(identity, one, other)
    as_mentioned = identity[one, NAME] != identity[other, NAME]
    return found == TWO_SENSES or (as_mentioned and found not in (0, TWO_REGIONS))


def keep_apart(space: Space, members: Ragged, mass: Array, label: Array) -> Array:
    """Split clusters between their members until no two of their names are in final conflict.

    The commonest forms stay; each other member goes to the first offshoot in which it fits. The
    new labels are the first members that have them.
    """
    identity, rows, member = space.identity, members.values, members.rows()
    form, page = space.form[rows].astype(np.int64), identity[rows, PAGE]
    of_form = np.unique(label[member] << 32 | form, return_inverse=True)[1]
    votes = np.bincount(of_form, (mass / np.diff(members.offsets))[member])[of_form]
    fewest = np.minimum.reduceat(votes, members.offsets[:-1])
    # Rows of one kind conflict with the same others.
    kind = form << 32 | page * np.isin(page, page[identity[rows, SENSE] > 0])
    order = np.lexsort((-fewest, -mass, label))
    offshoot = _offshoots(identity, members, kind, label, order)
    return part_regions(space, members, mass, first_rows(label * len(label) + offshoot))


def part_regions(space: Space, members: Ragged, mass: Array, label: Array) -> Array:
    """Take out of each cluster the members that lie elsewhere."""
    offshoot = offshoots_by_region(space.identity[members.values, REGION], members, mass, label)
    return first_rows(label << 32 | offshoot)


def first_rows(label: Array) -> Array:
    _, first, index = np.unique(label, return_index=True, return_inverse=True)
    return first[index]


@kernel
def _offshoots(identity: Array, members: Ragged, kind: Array, label: Array, order: Array) -> Array:
    offsets, rows = members
    offshoot, barred = np.zeros(len(order), np.int64), np.full(len(order) + 1, -1)
    kept, count = np.empty((len(rows), 2), np.int64), 0  # one entry of each kind in each offshoot
    for turn in range(len(order)):
        one = order[turn]
        if label[one] != label[order[turn - 1]]:
            count = 0
        for entry in range(offsets[one], offsets[one + 1]):
            for at in range(count):
                if is_final(identity, rows[entry], rows[kept[at, 0]]):
                    barred[kept[at, 1]] = one
        while barred[offshoot[one]] == one:
            offshoot[one] += 1
        for entry in range(offsets[one], offsets[one + 1]):
            fresh = True
            for at in range(count):
                fresh &= kind[kept[at, 0]] != kind[entry] or kept[at, 1] != offshoot[one]
            kept[count, 0], kept[count, 1] = entry, offshoot[one]
            count += fresh
    return offshoot
