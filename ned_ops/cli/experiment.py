"""The `experiment` command."""

from typing import TYPE_CHECKING, Any

import click

from ned_ops.cli.options import json_option, lake_option, release_option
from ned_ops.cli.output import print_json, print_table, say

if TYPE_CHECKING:
    from ned_ops.stages.experiment.job import Results


def _listed(_: click.Context, __: click.Parameter, given: tuple[str, ...]) -> list[str]:
    return [item.strip() for text in given for item in text.split(",") if item.strip()]


def _number(text: str, option: str, kind: type = float) -> Any:
    try:
        return float(text[:-1]) / 100 if kind is float and text.endswith("%") else kind(text)
    except ValueError:
        raise click.BadParameter(f"{text!r} is not a number.", param_hint=option) from None


@click.command()
@lake_option
@click.option(
    "--gold", multiple=True, metavar="FILE", help="Each is scored apart. Default: the lake's."
)
@click.option("--preset", metavar="NAME", help="sarmento: the paper's own settings and samples.")
@click.option(
    "--method", "methods", multiple=True, callback=_listed, metavar="M,...", help="Default: all."
)
@click.option(
    "--sweep", multiple=True, metavar="KEY=V,...", help="As in linkgraph.s_min=0.01,0.05."
)
@click.option(
    "--sample",
    "samples",
    multiple=True,
    callback=_listed,
    metavar="S,...",
    help="As in 10%,50%,100%.",
)
@click.option(
    "--seed",
    "seeds",
    multiple=True,
    callback=_listed,
    metavar="N,...",
    help="Of the samples. Default: 0.",
)
@click.option("--reference", metavar="S", help="The sample that the others are matched with.")
@click.option("--information/--no-information", default=True, help="Measure what contexts say.")
@click.option("-o", "--output", metavar="FOLDER", help="Default: under experiments/ in the lake.")
@click.option("--workers", type=int, metavar="N", help="Processes. Default: one a core.")
@click.option("--config", metavar="FILE", help="A TOML file of settings.")
@release_option
@json_option
def experiment(
    lake: str,
    sweep: tuple[str, ...],
    samples: list[str],
    seeds: list[str],
    reference: str | None,
    workers: int | None,
    config: str | None,
    release: int | None,
    as_json: bool,
    **arguments: Any,
) -> None:
    """Try methods, settings and samples. Nothing is published."""
    from ned_ops.api import Lake
    from ned_ops.cli.bars import Bars
    from ned_ops.settings import load_settings

    swept: dict[str, list[str]] = {}
    for key, _, values in (text.partition("=") for text in sweep):
        swept.setdefault(key.strip(), []).extend(filter(None, map(str.strip, values.split(","))))
    with Bars() as bars:
        results = Lake(lake, release, progress=bars).experiment(
            sweep=swept,
            samples=[_number(share, "--sample") for share in samples],
            seeds=[_number(seed, "--seed", int) for seed in seeds],
            reference=_number(reference, "--reference") if reference else None,
            settings=load_settings(config, {} if workers is None else {"workers": workers}),
            **arguments,
        )
    if as_json:
        tables = {
            name: getattr(results, name).to_pylist() for name in ("runs", "matches", "information")
        }
        print_json(tables | {"report": results.report})
    else:
        print_results(results)


def print_results(results: Results) -> None:
    from ned_ops.experiments.matching import over_seeds

    scores = {
        "F": "bcubed_f",
        "all in one": "all_in_one_bcubed_f",
        "one in one": "one_in_one_bcubed_f",
        "combined": "combined_bcubed_f",
        "E_t": "e_t",
        "E_g": "e_g",
        "R_m": "r_m",
        "R_e": "r_e",
        "C_rat": "c_rat",
    }
    _print_runs(over_seeds(results.runs.to_pylist()), scores)
    if len(results.matches):
        say()
        ratios = {"size ratio": "sample_ratio", "R_m ratio": "r_m_ratio", "R_e ratio": "r_e_ratio"}
        matched = {"matched with": "matched_variant", "E_t": "e_t", "its E_t": "matched_e_t"}
        _print_runs(results.matches.to_pylist(), matched | ratios)
    if len(results.information):
        say()
        rows = (row.values() for row in results.information.to_pylist())
        print_table(("entity type", "context", "names", "values", "information", "by chance"), rows)
    say()
    say(f"The report is {results.report}, with its tables beside it.")


def _print_runs(runs: list[dict[str, Any]], columns: dict[str, str]) -> None:
    from ned_ops.experiments.plots import label_of, percent

    rows = [
        (run["gold"], label_of(run), percent(run["sample"]), *map(run.get, columns.values()))
        for run in runs
    ]
    print_table(("gold", "variant", "sample", *columns), rows)
