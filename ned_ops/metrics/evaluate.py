"""Scores assignments against a gold standard: every metric for each name, and their means."""

from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ned_ops.arrays import Array, numbers
from ned_ops.metrics.alignment import Alignment, align
from ned_ops.metrics.bcubed import bcubed
from ned_ops.metrics.bootstrap import intervals
from ned_ops.metrics.entropy import entropy_and_recall
from ned_ops.metrics.purity import purity
from ned_ops.metrics.sets import Cells, cells
from ned_ops.metrics.tables import COUNTS, NAMES, WITH_INTERVALS

WORST_NAMES = 20
DIGITS = 6


class Scores(NamedTuple):
    names: pa.Table  # a row for each gold name, in order of name
    summary: dict[str, Any]  # counts, means over names, and `_low` and `_high` 95% bounds
    confusion: pa.Table  # for the worst names: name, entity_id (null if missing), entity, mentions


class Change(NamedTuple):
    """A difference in B-cubed F, with its paired 95% interval."""

    difference: float
    low: float
    high: float


def score(assignments: pa.Table, gold: pa.Table) -> Scores:
    """Score (doc_id, name, entity_id, and optionally cut) against (doc_id, name, entity).

    For B-cubed and purity, a gold mention with no assignment is a cluster of its own.
    """
    alignment = align(assignments, gold)
    lost = np.diff(alignment.kept.offsets) == 0
    columns = {
        "mentions": alignment.by_name(alignment.name),
        "missing": alignment.by_name(alignment.name[alignment.missing]),
        "cut": alignment.by_name(alignment.name[lost & ~alignment.missing]),
        **entropy_and_recall(alignment),
    }
    for prefix, pair in bcubed(alignment).items():
        columns[f"{prefix}bcubed_f"] = pair.f
        columns[f"{prefix}bcubed_precision"], columns[f"{prefix}bcubed_recall"] = pair
    matrix = cells(alignment.found.sets, alignment.gold.sets)
    for prefix, pair in purity(alignment, matrix).items():
        columns[f"{prefix}purity_f"] = pair.f
        columns[f"{prefix}purity"], columns[f"{prefix}inverse_purity"] = pair
    # The order of rows changes the order of sums, and so their last bits.
    names = pa.table({"name": alignment.names, **{k: v.round(10) for k, v in columns.items()}})
    names = names.select(NAMES.names).cast(NAMES)
    return Scores(names, summarise(names), _confusion(alignment, matrix, worst_rows(names)))


def summarise(names: pa.Table) -> dict[str, Any]:
    """The flat summary of a table like `Scores.names`."""
    summary: dict[str, Any] = {"names": names.num_rows}
    for column in names.column_names[1:]:
        values = numbers(names[column])
        summary[column] = int(values.sum()) if column in COUNTS else _plain(values.mean())
    bounds = intervals(np.array([numbers(names[column]) for column in WITH_INTERVALS]))
    for column, (low, high) in zip(WITH_INTERVALS, bounds, strict=True):
        summary[f"{column}_low"], summary[f"{column}_high"] = _plain(low), _plain(high)
    return summary


def compare(before: Scores, after: Scores) -> Change:
    """The change between two scorings against the same gold, resampling names in pairs."""
    if not before.names.select(["name", "mentions"]).equals(
        after.names.select(["name", "mentions"])
    ):
        raise ValueError("Paired scores must come from the same gold mentions.")
    change = numbers(after.names["bcubed_f"]) - numbers(before.names["bcubed_f"])
    return Change(_plain(change.mean()), *map(_plain, intervals(change[None])[0]))


def worst_rows(names: pa.Table) -> Array:
    """The rows with the lowest F, worst first. A perfect name is never among them."""
    f = numbers(names["bcubed_f"])
    order = np.lexsort((-numbers(names["mentions"]), f))[:WORST_NAMES]
    return order[f[order] < 1]


def _confusion(alignment: Alignment, matrix: Cells, rows: Array) -> pa.Table:
    name = alignment.gold.name[matrix.second]
    wanted = np.isin(name, rows)
    table = pa.table(
        {
            "name": alignment.names.take(name[wanted]),
            "entity_id": _labels(alignment.found.label, matrix.first[wanted]),
            "entity": _labels(alignment.gold.label, matrix.second[wanted]),
            "mentions": matrix.rows[wanted],
        }
    )
    keys = table.column_names[:3]
    summed = table.group_by(keys).aggregate([("mentions", "sum")])  # the missing become one row
    summed = summed.select([*keys, "mentions_sum"]).rename_columns(table.column_names)
    return summed.sort_by([(key, "ascending") for key in keys])


def _labels(labels: pa.DictionaryArray, groups: Array) -> pa.Array:
    return pc.cast(labels.take(groups).dictionary_decode(), pa.string())


def _plain(value: Any) -> float:
    return round(float(value), DIGITS)
