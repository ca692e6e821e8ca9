"""How common each feature is: counts that add up over batches and crawls."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pyarrow as pa

from ned_ops.arrays import Array, group_offsets, numbers, ragged
from ned_ops.features.signatures import TYPES

# A view's features share 2**bits counters, so memory never follows the vocabulary. Each view
# counts the documents that have a feature, except "total", "name_occurrences" and the last two.
CELL_BITS = {
    "total": 4,
    "names": 24,
    "name_occurrences": 24,
    "words": 22,
    "title_words": 20,
    "title_stems": 20,
    "title_prefixes": 20,
    "site": 20,
    "links": 22,
    "emails": 20,
    "lists": 22,
    "name_tokens": 22,  # the persons mentioned who bear it
    "company": 22,  # the persons mentioned in the documents that have it; see `company_of`
}
_COMPANY = ("name_standards", "title_words", "title_stems", "title_prefixes", "lists", "site")
_SETS = (
    "names",
    "words",
    "title_words",
    "title_stems",
    "title_prefixes",
    "links",
    "emails",
    "lists",
)

# The view "total" holds sums over the whole corpus, in these cells.
DOCUMENTS, NAME_OCCURRENCES, PERSONS = range(3)

_PENDING = 300_000  # counts of one view that may wait to be added

STATISTICS = pa.schema([("view", pa.string()), ("cell", pa.uint32()), ("count", pa.int64())])


def count_features(signatures: pa.Table) -> pa.Table:
    """The STATISTICS of some documents."""
    names, occurrences = ragged(signatures["names"]), ragged(signatures["name_counts"]).values
    types = ragged(signatures["name_types"])
    persons = types.rows()[types.values == TYPES.index("person")]
    persons = np.bincount(persons, minlength=len(signatures)).clip(1)  # so that every page counts
    totals = np.array([len(signatures), occurrences.sum(dtype=np.int64), persons.sum()])
    sites = numbers(signatures["site"])
    return pa.concat_tables(
        [
            _view("total", np.arange(len(totals)), totals),
            _tally("name_occurrences", np.repeat(names.values, occurrences)),
            _tally("site", sites[sites > 0]),
            *(_tally(view, ragged(signatures[view]).values) for view in _SETS),
            _tally("name_tokens", ragged(signatures["name_tokens"]).values),
            _company(signatures, persons),
        ]
    )


def company_of(column: str, features: Array) -> Array:
    """The features of one column of the signatures, as the view "company" knows them."""
    return features ^ np.uint32(_COMPANY.index(column) << 28)


def _company(signatures: pa.Table, persons: Array) -> pa.Table:
    sites = numbers(signatures["site"])
    features, weights = [company_of("site", sites[sites > 0])], [persons[sites > 0]]
    for column in _COMPANY[:-1]:
        rows = ragged(signatures[column])
        features.append(company_of(column, rows.values))
        weights.append(persons[rows.rows()])
    cells = cells_of("company", np.concatenate(features)).astype(np.int64)
    pairs = np.sort(cells << 32 | np.concatenate(weights))
    starts = group_offsets(pairs >> 32)[:-1]
    return _view("company", pairs[starts] >> 32, np.add.reduceat(pairs & 0xFFFFFFFF, starts))


def cells_of(view: str, features: Array) -> Array:
    return features >> (32 - CELL_BITS[view])


def _tally(view: str, features: Array) -> pa.Table:
    cells = np.sort(cells_of(view, features))
    bounds = group_offsets(cells)
    return _view(view, cells[bounds[:-1]], np.diff(bounds))


def _view(view: str, cells: Array, counts: Array) -> pa.Table:
    return pa.table([pa.repeat(view, len(cells)), cells, counts], schema=STATISTICS)


def sum_counts(tables: Iterable[pa.Table], wanted: Container[str] = CELL_BITS) -> pa.Table:
    """Several tables of STATISTICS as one, in order. Memory follows the counters in use."""
    pending: dict[str, list[tuple[Array, Array]]] = defaultdict(list)
    for view, cells, counts in _runs(tables, wanted):
        pending[view].append((cells.copy(), counts.copy()))  # or each would keep its whole table
        summed, *waiting = (len(cells) for cells, _ in pending[view])
        if sum(waiting) > max(_PENDING, summed // 2):
            pending[view] = [_summed(pending[view])]
    views = [_view(view, *_summed(runs)) for view, runs in sorted(pending.items())]
    return pa.concat_tables([STATISTICS.empty_table(), *views])


def _runs(tables: Iterable[pa.Table], wanted: Container[str]) -> Iterator[tuple[str, Array, Array]]:
    for table in tables:
        views = table["view"].combine_chunks().dictionary_encode()
        cell, count = numbers(table["cell"]), numbers(table["count"])
        for first, last in pairwise(group_offsets(numbers(views.indices))):
            if (view := views[first].as_py()) in wanted:
                yield view, cell[first:last], count[first:last]


def _summed(runs: list[tuple[Array, Array]]) -> tuple[Array, Array]:
    cells, counts = map(np.concatenate, zip(*runs, strict=True))
    order = np.argsort(cells, kind="stable")  # quick, as each run is in order already
    starts = group_offsets(cells := cells[order])[:-1]
    totals = np.add.reduceat(counts[order], starts)
    return cells[starts][totals > 0], totals[totals > 0]


@dataclass
class Statistics:
    """Summed counts, ready to look up."""

    cells: dict[str, Array]  # view -> a counter for each cell

    @classmethod
    def add_up(cls, tables: Iterable[pa.Table], wanted: Container[str] = CELL_BITS) -> Statistics:
        """Counters are as narrow as they can be, so that more of them stay in the cache."""
        cells: dict[str, Array] = {}
        most: Counter[str] = Counter()
        for view, used, counts in _runs(tables, wanted):
            distinct = (used[1:] > used[:-1]).all()
            most[view] += int(np.abs(counts).max() if distinct else np.abs(counts).sum())
            kind = np.min_scalar_type(-most[view] - 1)
            if view not in cells:
                cells[view] = np.zeros(1 << CELL_BITS[view], kind)
            cells[view] = cells[view].astype(kind, copy=False)
            np.add.at(cells[view], used.astype(np.intp), counts.astype(kind))
        return cls(cells)

    def total(self, cell: int) -> int:
        return int(self.cells["total"][cell])

    def least(self, view: str) -> int:
        """The count of the view's rarest feature; 0 if it has none."""
        cells = self.cells.get(view, np.zeros(0, np.int64))
        return int(cells[cells > 0].min()) if cells.any() else 0

    def counts(self, view: str, features: Array) -> Array:
        if view not in self.cells:
            return np.zeros(features.shape, np.int64)
        return self.cells[view].take(cells_of(view, features)).astype(np.int64)
