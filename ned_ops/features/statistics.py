"""How common each feature is: counts that add up over batches and crawls."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from ned_ops.arrays import Array, numbers, ragged

CELL_BITS = 24  # features share 2**24 counters a view, so memory never follows the vocabulary

# The view "total" holds sums over the whole corpus, in these cells.
DOCUMENTS, NAME_OCCURRENCES = range(2)

STATISTICS = pa.schema([("view", pa.string()), ("cell", pa.uint32()), ("count", pa.int64())])


def count_features(signatures: pa.Table) -> pa.Table:
    """The STATISTICS of some documents."""
    names, occurrences = ragged(signatures["names"]), ragged(signatures["name_counts"]).values
    totals = np.array([len(signatures), occurrences.sum(dtype=np.int64)])
    return pa.concat_tables(
        [
            _view("total", np.arange(len(totals)), totals),
            _tally("names", names.values, np.ones(len(occurrences))),
            _tally("name_occurrences", names.values, occurrences),
        ]
    )


def _tally(view: str, features: Array, counts: Array) -> pa.Table:
    cells, index = np.unique(features >> (32 - CELL_BITS), return_inverse=True)
    return _view(view, cells, np.bincount(index, counts, len(cells)).astype(np.int64))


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
                    cells[view] = np.zeros(1 << CELL_BITS, np.int64)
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
        return self.cells[view][features >> (32 - CELL_BITS)]
