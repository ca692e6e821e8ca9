"""Where things go in the report's plots. The template draws them as SVG."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

Row = dict[str, Any]
WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM = 460, 290, 62, 26, 12, 44  # pixels


class Axis(NamedTuple):
    label: str
    ticks: list[tuple[float, str]]  # pixel and text
    place: Callable[[float], float]


class Point(NamedTuple):
    x: float
    y: float
    note: str


class Plot(NamedTuple):
    title: str
    x: Axis
    y: Axis
    lines: dict[str, list[Point]]


def linear_axis(label: str, values: Sequence[float], start: float, end: float) -> Axis:
    """Between round numbers that hold the values."""
    low, high = min(values, default=0), max(values, default=0)
    if high - low <= high * 1e-3:
        low, high = 0, high or 1
    unit = 10 ** math.floor(math.log10((high - low) / 5))
    step = next(size * unit for size in (1, 2, 5, 10) if size * unit * 6 >= high - low)
    first, last = math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9)

    def place(value: float) -> float:
        return round(start + (end - start) * (value / step - first) / (last - first), 1)

    ticks = [n * step for n in range(first, last + 1)]
    return Axis(label, [(place(tick), f"{tick:.5g}") for tick in ticks], place)


def share_axis(label: str, shares: Sequence[float], start: float, end: float) -> Axis:
    """Logarithmic, with a tick for each share. There are at least two."""
    low, high = math.log(min(shares)), math.log(max(shares))

    def place(share: float) -> float:
        return round(start + (end - start) * (math.log(share) - low) / (high - low), 1)

    return Axis(label, [(place(share), percent(share)) for share in sorted(set(shares))], place)


def line_plot(
    title: str, rows: list[Row], x: tuple[str, str], y: tuple[str, str], line: Callable[[Row], str]
) -> Plot:
    """`x` and `y` are each a column and its label. Rows are joined in the order given."""
    rows = [row for row in rows if row[y[0]] is not None]
    xs = [row[x[0]] for row in rows]
    by_share = x[0] == "sample" and len(set(xs)) > 1
    across = (share_axis if by_share else linear_axis)(x[1], xs, LEFT, WIDTH - RIGHT)
    up = linear_axis(y[1], [row[y[0]] for row in rows], HEIGHT - BOTTOM, TOP)
    lines = defaultdict(list)
    for row in rows:
        note = f"{label_of(row)} on {percent(row['sample'])}: {y[1]} {row[y[0]]:.4g}"
        lines[line(row)].append(Point(across.place(row[x[0]]), up.place(row[y[0]]), note))
    return Plot(title, across, up, lines)


def label_of(row: Row) -> str:
    return f"{row['method']} {row['variant']}".strip()


def percent(share: float) -> str:
    return f"{share * 100:.4g}%"
