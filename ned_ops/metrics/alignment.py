"""Lines assignments up with a gold standard, as the integers that every metric works on."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ned_ops.arrays import Array, Column, Ragged, group_offsets, numbers, whole
from ned_ops.errors import InputError
from ned_ops.names.folding import fold


class Labelling(NamedTuple):
    """Groups of gold mentions. A group belongs to one name, and a mention may be in several."""

    sets: Ragged  # each gold mention's groups, in rising order
    name: Array  # of each group
    label: pa.DictionaryArray  # what each group is called; null if it stands in for no assignment


class Alignment(NamedTuple):
    names: pa.Array  # the gold's names, folded and sorted; other fields refer to them by position
    name: Array  # of each gold mention
    gold: Labelling
    found: Labelling  # a gold mention with no assignment has a group of its own
    missing: Array  # bool for each gold mention: it has no assignment
    kept: Ragged  # `found.sets` without the missing mentions and those lost to a size cut
    kept_size: Array  # for each group of `found`: its mentions that were not cut, in gold or not

    def by_name(self, name: Array, values: Array | None = None) -> Array:
        """Sums of values, or counts, for each name."""
        return np.bincount(name, values, len(self.names))


def align(assignments: pa.Table, gold: pa.Table) -> Alignment:
    """Names are compared folded, ids and labels as text, and repeated rows count once."""
    gold = gold.select(["doc_id", "name", "entity"])
    if not gold.num_rows or any(column.null_count for column in gold.columns):
        raise InputError("Gold needs at least one row, and a doc_id, name and entity in each.")
    names = fold(_encode(gold["name"]).dictionary.cast(pa.string())).unique().sort()
    ids = gold["doc_id"], assignments["doc_id"]
    if ids[0].type != pa.int64() or ids[1].type != pa.int64():
        ids = ids[0].cast(pa.string()), ids[1].cast(pa.string())
    documents = _encode(ids[0])
    width = len(documents.dictionary)

    name = _positions(gold["name"], names)
    keys, mention = np.unique(name * width + numbers(documents.indices), return_inverse=True)
    group, group_name, label = _groups(name, gold["entity"])
    truth = Labelling(_sets(mention, group, len(keys)), group_name, label)

    name = _positions(assignments["name"], names)
    wanted = (name >= 0) & numbers(assignments["entity_id"].is_valid())
    document = _document_numbers(ids[1], documents.dictionary)
    if not wanted.all():
        assignments, name, document = assignments.filter(wanted), name[wanted], document[wanted]
    group, group_name, label = _groups(name, assignments["entity_id"])
    mention = _search(keys, np.where(document < width, name * width + document, -1))
    in_gold = mention >= 0
    uncut = np.ones(len(name), bool)
    if "cut" in assignments.column_names:
        uncut = ~numbers(assignments["cut"].cast(pa.bool_()).fill_null(False))
    kept = _sets(mention[in_gold & uncut], group[in_gold & uncut], len(keys))
    beyond = _sets(group[~in_gold & uncut], document[~in_gold & uncut], len(group_name))

    missing = np.bincount(mention[in_gold], minlength=len(keys)) == 0
    alone = np.flatnonzero(missing)
    name = keys // width
    found = Labelling(
        _sets(
            np.concatenate((mention[in_gold], alone)),
            np.concatenate((group[in_gold], len(group_name) + np.arange(len(alone)))),
            len(keys),
        ),
        np.concatenate((group_name, name[alone])),
        pa.DictionaryArray.from_arrays(
            pa.concat_arrays([label.indices, pa.nulls(len(alone), pa.int32())]), label.dictionary
        ),
    )
    kept_size = np.bincount(kept.values, minlength=len(found.name))
    kept_size[: len(group_name)] += np.diff(beyond.offsets)
    return Alignment(names, name, truth, found, missing, kept, kept_size)


def _encode(column: Column) -> pa.DictionaryArray:
    """As positions among its distinct values, which are integers or text."""
    if pa.types.is_dictionary(column.type):
        coded = whole(column)
        used = _encode(coded.indices)
        values = _encode(coded.dictionary.take(used.dictionary))
        return pa.DictionaryArray.from_arrays(values.indices.take(used.indices), values.dictionary)
    plain = column if pa.types.is_integer(column.type) else column.cast(pa.string())
    return whole(plain.dictionary_encode())


def _positions(column: Column, names: pa.Array) -> Array:
    """Where each row's name is among the folded names, or -1."""
    spellings = _encode(column)
    position = pc.index_in(fold(spellings.dictionary.cast(pa.string())), value_set=names).take(
        spellings.indices
    )
    return numbers(position.fill_null(-1)).astype(np.int64)


def _document_numbers(doc_id: Column, known: pa.Array) -> Array:
    """A known document's position; the others are numbered on from there."""
    position = pc.index_in(doc_id, value_set=known)
    number = numbers(position.fill_null(-1)).astype(np.int64)
    others = doc_id.filter(position.is_null())
    number[number < 0] = len(known) + numbers(_encode(others).indices.fill_null(0))
    return number


def _search(keys: Array, wanted: Array) -> Array:
    """Where each wanted key is among the sorted keys, or -1. Asking in order spares the cache."""
    order = np.argsort(wanted)
    position = np.empty(len(wanted), np.int64)
    position[order] = np.searchsorted(keys, wanted[order]).clip(max=len(keys) - 1)
    return np.where(keys[position] == wanted, position, -1)


def _groups(name: Array, labels: Column) -> tuple[Array, Array, pa.DictionaryArray]:
    """Each row's group, then each group's name and label."""
    coded = _encode(labels)
    width = max(len(coded.dictionary), 1)
    keys, group = np.unique(name * width + numbers(coded.indices), return_inverse=True)
    label = pa.DictionaryArray.from_arrays((keys % width).astype(np.int32), coded.dictionary)
    return group, keys // width, label


def _sets(row: Array, value: Array, rows: int) -> Ragged:
    """The distinct values of each row, in rising order."""
    pairs = np.sort(row << 32 | value)
    pairs = pairs[group_offsets(pairs)[:-1]]
    offsets = np.concatenate(([0], np.bincount(pairs >> 32, minlength=rows).cumsum()))
    return Ragged(offsets, (pairs & 0xFFFFFFFF).astype(np.int32))
