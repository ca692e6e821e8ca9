"""Commands that correct the entities."""

from collections.abc import Callable
from typing import Any

import click

from ned_ops.cli.options import json_option, lake_option, open_lake, pair_arguments
from ned_ops.cli.output import print_json, print_table
from ned_ops.cli.publish import publishing


def _signed(command: Callable[..., None]) -> Callable[..., None]:
    author = click.option("--author", help="Who says so. Default: your login name.")
    reason = click.option("--reason", required=True, help="Why, for whoever reads it later.")
    return lake_option(reason(author(json_option(command))))


@click.group()
def correct() -> None:
    """Overrule the method, in this release and all later ones."""


@correct.command()
@pair_arguments
@_signed
def same(mentions: list[tuple[str, str]], lake: str, as_json: bool, **signature: Any) -> None:
    """NAME means the same entity in two documents."""
    publishing(lake, lambda it: it.correct("same", *mentions, **signature), as_json)


@correct.command()
@pair_arguments
@_signed
def differ(mentions: list[tuple[str, str]], lake: str, as_json: bool, **signature: Any) -> None:
    """NAME means different entities in two documents."""
    publishing(lake, lambda it: it.correct("differ", *mentions, **signature), as_json)


@correct.command("not-a-name")
@click.argument("name")
@click.argument("doc_id", required=False)
@_signed
def not_a_name(name: str, doc_id: str | None, lake: str, as_json: bool, **signature: Any) -> None:
    """NAME is not a name, in one document or in any."""
    publishing(lake, lambda it: it.correct("not-a-name", (doc_id, name), **signature), as_json)


@correct.command()
@click.argument("correction", type=int)
@_signed
def undo(correction: int, lake: str, as_json: bool, **signature: Any) -> None:
    """Take back a correction, by its number."""
    publishing(lake, lambda it: it.undo(correction, **signature), as_json)


@click.command()
@lake_option
@json_option
def corrections(lake: str, as_json: bool) -> None:
    """List the corrections, and who made them."""
    found = open_lake(lake).table("corrections").to_pylist()
    if as_json:
        print_json(found)
        return
    rows = [
        (
            c["id"],
            c["kind"],
            "; ".join(f"{m['name']} in {m['doc_id'] or 'any document'}" for m in c["mentions"]),
            c["author"],
            c["reason"],
            c["undone"] and c["undone"]["author"],
        )
        for c in found
    ]
    print_table(("id", "kind", "mentions", "author", "reason", "undone by"), rows)
