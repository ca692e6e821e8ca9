"""The `gold` command."""

from typing import TYPE_CHECKING

import click

from ned_ops.cli.evaluate import print_parts
from ned_ops.cli.options import json_option, lake_option, settings_options
from ned_ops.cli.output import print_json, print_table, say
from ned_ops.text.plural import plural

if TYPE_CHECKING:
    from ned_ops.queries.gold import GoldReport
    from ned_ops.settings import Settings

_DIRECTIONS = {"seed": "is the seed", "in": "links to a seed", "out": "a seed links to it"}


@click.command()
@click.argument("dumps", nargs=-1, metavar="[DUMP]...")
@lake_option
@click.option(
    "-o", "--output", metavar="FILE", help="Also write a gold file: tsv, csv, jsonl or parquet."
)
@json_option
@settings_options
def gold(
    dumps: tuple[str, ...], lake: str, output: str | None, as_json: bool, settings: Settings
) -> None:
    """Build a gold standard from Wikipedia and the lake's crawls.

    The dumps replace those given before, which serve if none is given. From then on each release
    refreshes the gold, and is scored against it before it is published.
    """
    from ned_ops.api import Lake
    from ned_ops.cli.bars import Bars

    with Bars() as bars:
        report = Lake(lake, progress=bars).gold(dumps, output, settings=settings)
    if as_json:
        print_json(report)
    else:
        print_report(report)


def print_report(report: GoldReport) -> None:
    print_table(("", ""), report.dump.items())
    if report.crawls:
        say()
        header = ("crawl", "documents beyond the dump", "links", "links to the wiki")
        print_table(header, (crawl.values() for crawl in report.crawls))
    say()
    steps = [
        (s["source"], _DIRECTIONS[s["direction"]], *list(s.values())[2:]) for s in report.steps
    ]
    print_table(("source", "page", "neighbours", "mention the name", "one seed", "kept"), steps)
    say()
    classes = [(row["entropy"], row["names"], f"{row['share']:6.1%}") for row in report.entropy]
    print_table(("entropy", "names", " share"), classes)
    if report.scores:
        say()
        print_parts(report.scores)
    say()
    say(
        f"Gold: {plural(report.mentions, 'mention')} of "
        f"{plural(report.entities, 'entity', 'entities')} under {plural(report.names, 'name')}."
    )
