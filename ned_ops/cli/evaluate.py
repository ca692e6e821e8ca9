"""The `evaluate` command."""

import click

from ned_ops.cli.options import json_option, lake_option, open_lake, release_option
from ned_ops.cli.output import print_json, print_table


@click.command()
@lake_option
@click.option("--gold", required=True, multiple=True, metavar="FILE", help="A gold file.")
@release_option
@json_option
def evaluate(lake: str, gold: tuple[str, ...], release: int | None, as_json: bool) -> None:
    """Score the release against a gold file."""
    summary = open_lake(lake, release).evaluate(gold).summary
    if as_json:
        print_json(summary)
    else:
        print_table(("metric", "value"), summary.items())
