"""How common each feature is: counts that add up over batches and crawls."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from ned_ops.arrays import Array, group_offsets, numbers, ragged

# A view's features share 2**bits counters, so memory never follows the vocabulary. Each view
# but "total" and "name_occurrences" counts the documents that have a feature.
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
}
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
DOCUMENTS, NAME_OCCURRENCES = range(2)

STATISTICS = pa.schema([("view", pa.string()), ("cell", pa.uint32()), ("count", pa.int64())])


def count_features(signatures: pa.Table) -> pa.Table:
    """The STATISTICS of some documents."""
    names, occurrences = ragged(signatures["names"]), ragged(signatures["name_counts"]).values
    totals = np.array([len(signatures), occurrences.sum(dtype=np.int64)])
    sites = numbers(signatures["site"])
    return pa.concat_tables(
        [
            _view("total", np.arange(len(totals)), totals),
            _tally("name_occurrences", np.repeat(names.values, occurrences)),
            _tally("site", sites[sites > 0]),
            *(_tally(view, ragged(signatures[view]).values) for view in _SETS),
        ]
    )


def cells_of(view: str, features: Array) -> Array:
    return features >> (32 - CELL_BITS[view])


def _tally(view: str, features: Array) -> pa.Table:
    cells = np.sort(cells_of(view, features))
    bounds = group_offsets(cells)
    return _view(view, cells[bounds[:-1]], np.diff(bounds))


def _view(view: str, cells: Array, counts: Array) -> pa.Table:
    return pa.table([pa.repeat(view, len(cells)), cells, counts], schema=STATISTICS)


@dataclass
class Statistics:
    """Summed counts, ready to look up."""

    cells: dict[str, Array]  # view -> a counter for each cell

    @classmethod
    def add_up(cls, tables: Iterable[pa.Table]) -> "Statistics":
        cells: dict[str, Array] = {}
        for table in tables:
            views = table["view"].combine_chunks().dictionary_encode()
            cell, count = numbers(table["cell"]), numbers(table["count"])
            for code, view in enumerate(views.dictionary.to_pylist()):
                rows = numbers(views.indices) == code
                if view not in cells:
                    cells[view] = np.zeros(1 << CELL_BITS[view], np.int64)
                np.add.at(cells[view], cell[rows], count[rows])
        return cls(cells)

    def to_table(self) -> pa.Table:
        used = {view: np.flatnonzero(counts) for view, counts in sorted(self.cells.items())}
        views = [_view(view, cells, self.cells[view][cells]) for view, cells in used.items()]
        return pa.concat_tables([STATISTICS.empty_table(), *views])

    def total(self, cell: int) -> int:
        return int(self.cells["total"][cell])

    def counts(self, view: str, features: Array) -> Array:
        if view not in self.cells:
            return np.zeros(len(features), np.int64)
        return self.cells[view][cells_of(view, features)]
