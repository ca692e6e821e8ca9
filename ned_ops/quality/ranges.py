"""What is ordinary for a measure, given its recent values.

Medians, so that one bad crawl in the history does not excuse the next. A range widens with the
history's own scatter, so that a feed which always varies does not always warn.
"""

import math
from collections.abc import Sequence
from statistics import median
from typing import NamedTuple

DEVIATIONS = 3  # median absolute ones


class Range(NamedTuple):
    usual: float
    low: float
    high: float


def by_ratio(recent: Sequence[float], low: float, high: float) -> Range:
    """From `low` to `high` times the usual amount, at least."""
    usual = median(recent)
    if not usual:
        return Range(0, 0, math.inf)
    scatter = math.exp(_scatter([math.log(value) for value in recent if value]))
    return Range(usual, usual * min(low, 1 / scatter), usual * max(high, scatter))


def by_rise(recent: Sequence[float], rise: float) -> Range:
    """Any share up to `rise` above the usual one, at least."""
    usual = median(recent)
    return Range(usual, 0, min(1, usual + max(rise, _scatter(recent))))


def _scatter(values: Sequence[float]) -> float:
    middle = median(values)
    return DEVIATIONS * median(abs(value - middle) for value in values)
