"""Commands that make a release."""

from collections.abc import Callable
from datetime import datetime
from typing import TYPE_CHECKING

import click

from ned_ops.cli.options import json_option, lake_option, settings_options
from ned_ops.cli.output import print_json, say
from ned_ops.text.plural import plural

if TYPE_CHECKING:
    from ned_ops.api import Lake, Outcome
    from ned_ops.settings import Settings


@click.command()
@click.argument("inputs", nargs=-1, required=True, metavar="INPUT...")
@lake_option
@click.option("--crawl", metavar="ID", help="The crawl's id. Default: made from the inputs' paths.")
@click.option("--date", type=click.DateTime(["%Y-%m-%d"]), help="Its date, if the id has none.")
@json_option
@settings_options
def run(
    inputs: tuple[str, ...],
    lake: str,
    crawl: str | None,
    date: datetime | None,
    as_json: bool,
    settings: Settings,
) -> None:
    """Add files, folders or globs as one crawl, and publish.

    An existing crawl id is replaced. An unchanged rerun does nothing, and an interrupted one
    resumes.
    """
    publishing(lake, lambda it: it.run(inputs, crawl, date=date, settings=settings), as_json)


@click.command()
@lake_option
@json_option
@settings_options
def rebuild(lake: str, as_json: bool, settings: Settings) -> None:
    """Cluster every crawl afresh, keeping ids."""
    publishing(lake, lambda it: it.rebuild(settings), as_json)


@click.command()
@click.argument("release", type=click.IntRange(1))
@lake_option
@json_option
def rollback(release: int, lake: str, as_json: bool) -> None:
    """Publish an earlier release again."""
    publishing(lake, lambda it: it.rollback(release), as_json)


@click.command()
@click.argument("crawl")
@lake_option
@json_option
def remove(crawl: str, lake: str, as_json: bool) -> None:
    """Publish a release without a crawl."""
    publishing(lake, lambda it: it.remove(crawl), as_json)


def publishing(url: str, action: Callable[[Lake], Outcome], as_json: bool = False) -> None:
    from ned_ops.api import Lake
    from ned_ops.cli.bars import Bars

    with Bars() as bars:
        outcome = action(Lake(url, progress=bars))
    if as_json:
        print_json(outcome)
        return
    status = outcome.status
    if crawl := outcome.crawl:
        fates = [
            plural(crawl["documents"], "document"),
            *[plural(crawl["repeats"], "repeated id")] * bool(crawl["repeats"]),
            *(f"{count:,} skipped ({why})" for why, count in crawl["skipped"].items()),
            f"{crawl['rejected']:,} rejected",
        ]
        say(f"Crawl {crawl['crawl']}: {plural(crawl['records'], 'record')}; {', '.join(fates)}.")
    totals = [
        plural(len(status.crawls), "crawl"),
        plural(status.documents, "document"),
        plural(status.mentions, "mention"),
        plural(status.entities, "entity", "entities"),
    ]
    if outcome.published:
        say(f"Published release {status.release} ({status.reason}): {', '.join(totals)}.")
    else:
        say(f"Nothing has changed. Release {status.release} stands: {', '.join(totals)}.")
