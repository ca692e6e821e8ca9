"""The worst names of a scoring, each with its wrong merges and splits."""

from collections import defaultdict
from typing import Any

from ned_ops.metrics.evaluate import Scores, worst_rows

MOST = 5  # merges and splits for each name, and parts for each of them
_SHOWN = ("name", "mentions", "missing", "bcubed_f", "bcubed_precision", "bcubed_recall")


def worst_names(scores: Scores) -> list[dict[str, Any]]:
    """A merge is an `entity_id` that holds several gold entities; a split, the reverse."""
    cells = defaultdict(list)
    for cell in scores.confusion.to_pylist():
        if cell["entity_id"] is not None:
            cells[cell["name"]].append(cell)
    return [
        row
        | {
            "merges": _divided(cells[row["name"]], "entity_id", "entity"),
            "splits": _divided(cells[row["name"]], "entity", "entity_id"),
        }
        for row in scores.names.select(_SHOWN).take(worst_rows(scores.names)).to_pylist()
    ]


def _divided(cells: list[dict[str, Any]], whole: str, part: str) -> list[dict[str, Any]]:
    """The groups with several parts, those with most mentions outside their largest first."""
    groups = defaultdict(list)
    for cell in sorted(cells, key=lambda cell: -cell["mentions"]):
        groups[cell[whole]].append((cell[part], cell["mentions"]))
    divided = [(label, parts) for label, parts in groups.items() if len(parts) > 1]
    divided.sort(key=lambda group: -sum(count for _, count in group[1][1:]))
    return [
        {whole: label, "parts": len(parts), "largest": dict(parts[:MOST])}
        for label, parts in divided[:MOST]
    ]
