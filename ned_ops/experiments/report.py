"""An experiment's report: one HTML file that loads nothing and runs no script."""

from datetime import datetime
from typing import Any

import jinja2

from ned_ops.experiments import plots
from ned_ops.experiments.design import Design
from ned_ops.experiments.matching import over_seeds
from ned_ops.experiments.plots import Plot, Row, label_of, line_plot, percent


def render(
    design: Design,
    release: int,
    made: datetime,
    runs: list[Row],
    matches: list[Row],
    information: list[Row],
) -> str:
    means = over_seeds(runs)
    golds = {
        gold: _section(
            [r for r in means if r["gold"] == gold], [m for m in matches if m["gold"] == gold]
        )
        for gold in dict.fromkeys(run["gold"] for run in runs)
    }
    loader = jinja2.PackageLoader("ned_ops.experiments", "")
    environment = jinja2.Environment(
        loader=loader, autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True
    )
    environment.filters |= {"percent": percent, "label": label_of, "number": _number}
    return environment.get_template("report.html").render(
        design=design,
        release=release,
        made=made,
        golds=golds,
        frame=plots,
        types={row["entity_type"]: row["entities"] for row in information},
        contexts=list(dict.fromkeys(row["context"] for row in information)),
        information={(row["context"], row["entity_type"]): row for row in information},
        most_information=max((row["information"] for row in information), default=0) or 1,
    )


def _section(runs: list[Row], matches: list[Row]) -> dict[str, Any]:
    largest = max(run["sample"] for run in runs)
    widest = [run for run in runs if run["sample"] == largest]
    figures: list[Plot] = []
    if len(widest) > 1:
        figures += [
            line_plot(
                f"Precision and recall, on {percent(largest)} of the documents",
                widest,
                ("bcubed_recall", "B-cubed recall"),
                ("bcubed_precision", "B-cubed precision"),
                lambda run: run["method"],
            ),
            line_plot(
                "Mixed clusters against split entities",
                runs,
                ("e_g", "E_g"),
                ("e_t", "E_t"),
                lambda run: f"{run['method']} on {percent(run['sample'])}",
            ),
        ]
    if len(widest) < len(runs):
        figures += [
            line_plot(
                f"{title} as the sample grows",
                runs,
                ("sample", "Share of the documents"),
                y,
                label_of,
            )
            for title, y in (
                ("Mention recall", ("r_m", "R_m")),
                ("Entity recall", ("r_e", "R_e")),
                ("Clusters for each entity", ("c_rat", "C_rat")),
                ("F on the mentions sampled", ("found_bcubed_f", "B-cubed F")),
            )
        ]
    return {"runs": runs, "widest": widest, "figures": figures, "matches": matches}


def _number(value: float | None, digits: int = 3) -> str:
    return "–" if value is None else f"{value:,.{digits}f}"
