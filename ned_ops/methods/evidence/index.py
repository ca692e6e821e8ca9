"""An inverted index of one block, so that comparing costs only the items that entities share."""

from typing import NamedTuple

import numpy as np

from ned_ops.arrays import Array, kernel
from ned_ops.methods.evidence.context import KINDS, OWN_LIST

_KINDS = len(KINDS)


class Contexts(NamedTuple):
    """Items are int32, numbered from 0."""

    offsets: Array  # for each document, into the next three
    item: Array
    kind: Array
    weight: Array
    doc: Array  # for each mention, as are the rest
    own_name: Array
    own_offsets: Array  # into `own_words`
    own_words: Array
    own_list: Array  # -1 if none
    own_list_weight: Array


class Index(NamedTuple):
    """An entry for each item of each entity, chained to the item's previous entry."""

    item: Array
    kind: Array
    value: Array  # this entity's half of the item's weight
    holder: Array  # the entity's place in the block
    previous: Array
    pages: Array  # the entity's mentions that have the item
    sizes: Array  # for each entity: ln(1 + items a page) of each kind


@kernel
def new_index(contexts: Contexts, member: Array, roots: Array) -> Index:
    room = 0
    for root in roots:
        row = root
        while True:
            doc, row = contexts.doc[row], member[row]
            room += contexts.offsets[doc + 1] - contexts.offsets[doc] + 1
            if row == root:
                break
    return Index(
        np.empty(room, np.int32),
        np.empty(room, np.uint8),
        np.empty(room, np.float32),
        np.empty(room, np.int32),
        np.empty(room, np.int32),
        np.empty(room, np.int32),
        np.zeros((len(roots), _KINDS)),
    )


@kernel
def enter(
    contexts: Contexts, member: Array, root: int, first: int, index: Index, last: Array, own: Array
) -> int:
    """Adds an entity's items from entry `first` on, and returns where they stop.

    For each item, `last` is its latest entry, and `own` the latest mention whose name it is.
    """
    items, kinds, values, _, previous, pages, _ = index
    row, stop = root, first
    while True:
        own[contexts.own_name[row]] = row
        for at in range(contexts.own_offsets[row], contexts.own_offsets[row + 1]):
            own[contexts.own_words[at]] = row
        start, end = contexts.offsets[contexts.doc[row]], contexts.offsets[contexts.doc[row] + 1]
        for at in range(start, end + (contexts.own_list[row] >= 0)):
            item = contexts.item[at] if at < end else contexts.own_list[row]
            if own[item] == row:
                continue
            if last[item] < first:
                items[stop], previous[stop], pages[stop] = item, last[item], 0
                kinds[stop] = contexts.kind[at] if at < end else OWN_LIST
                values[stop] = contexts.weight[at] if at < end else contexts.own_list_weight[row]
                last[item], stop = stop, stop + 1
            pages[last[item]] += 1
        row = member[row]
        if row == root:
            return stop


@kernel
def settle(index: Index, here: int, first: int, stop: int, size: int, dilution: float) -> None:
    """Turns the counts of an entity with `size` mentions into its values and sizes."""
    _, kinds, values, holder, _, pages, sizes = index
    for entry in range(first, stop):
        faded = dilution * np.log(size / pages[entry]) if pages[entry] < size else 0.0
        values[entry], holder[entry] = values[entry] / 2 - faded, here
        sizes[here, kinds[entry]] += pages[entry]
    for kind in range(_KINDS):
        sizes[here, kind] = np.log1p(sizes[here, kind] / size)
