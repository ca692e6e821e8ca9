"""Compares samples at equal purity, as the paper's Tables 4 and 5 do."""

from collections import defaultdict
from statistics import fmean
from typing import Any

from ned_ops.metrics.tables import PAPER

Row = dict[str, Any]
_SAME_RUN = ("gold", "method", "variant", "sample")


def over_seeds(runs: list[Row]) -> list[Row]:
    """Each variant on each sample size, with the means of its seeds."""
    groups = defaultdict(list)
    for run in runs:
        groups[tuple(run[key] for key in _SAME_RUN)].append(run)
    return [
        {
            key: value if key in _SAME_RUN else _mean([run[key] for run in group])
            for key, value in group[0].items()
            if key != "seed"
        }
        for group in groups.values()
    ]


def matches(runs: list[Row], reference: float) -> list[Row]:
    """Each run beside the run of its method on the reference sample that has the closest E_t.

    Ratios are of the larger sample to the smaller, and null where the smaller recalled nothing.
    """
    runs, found = over_seeds(runs), []
    for run in runs:
        peers = [
            peer
            for peer in runs
            if (peer["gold"], peer["method"], peer["sample"])
            == (run["gold"], run["method"], reference)
        ]
        if run["sample"] == reference or not peers:
            continue
        peer = min(
            peers, key=lambda p: (abs(p["e_t"] - run["e_t"]), p["variant"] != run["variant"])
        )
        small, large = sorted((run, peer), key=lambda row: row["sample"])
        found.append(
            {key: run[key] for key in (*_SAME_RUN, *PAPER)}
            | {f"matched_{key}": peer[key] for key in ("variant", "sample", *PAPER)}
            | {
                f"{key}_ratio": round(large[key] / small[key], 4) if small[key] else None
                for key in ("sample", "r_m", "r_e")
            }
        )
    return found


def _mean(values: list[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return round(fmean(known), 6) if known else None
