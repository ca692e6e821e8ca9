"""What a chart shows. static/charts.js draws it, and templates/parts.html tabulates it."""

from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import TYPE_CHECKING, Any, Literal

if TYPE_CHECKING:
    from ned_ops.queries.explain import Comparison

Chart = dict[str, Any]


def chart(
    kind: Literal["line", "bars"],
    title: str,
    note: str,
    labels: Sequence[str],
    series: Mapping[str, Sequence[float | None]],
    *,
    share: bool = False,
    dashed: Sequence[str] = (),
) -> Chart:
    """Bars are stacked. A series without a single value is left out."""
    return {
        "kind": kind,
        "title": title,
        "note": note,
        "labels": list(labels),
        "share": share,
        "series": [
            {"name": name, "points": list(points), "dashed": name in dashed}
            for name, points in series.items()
            if any(point is not None for point in points)
        ],
    }


def waterfall(comparison: Comparison) -> Chart:
    """Each kind of evidence moves the score on from where the last left it, strongest first."""
    evidence = sorted(comparison.evidence, key=lambda reason: -abs(reason.weight))
    start = comparison.score - sum(reason.weight for reason in evidence)
    steps = [
        {"label": e.feature, "weight": e.weight, "note": e.note, "shared": e.shared, "total": False}
        for e in evidence
    ]
    blank: Chart = {"note": "", "shared": [], "total": True}
    if abs(start) > 1e-3:
        steps.insert(0, {"label": "before any evidence", "weight": start, **blank})
    ends = list(accumulate(step["weight"] for step in steps))
    steps = [
        step | {"span": span}
        for step, span in zip(steps, zip([0, *ends], ends, strict=False), strict=True)
    ]
    score = {"label": "score", "weight": comparison.score, "span": (0, comparison.score), **blank}
    return {
        "kind": "waterfall",
        "title": f"Evidence from {comparison.of}",
        "unit": comparison.unit,
        "score": comparison.score,
        "threshold": comparison.threshold,
        "steps": [*steps, score],
    }
