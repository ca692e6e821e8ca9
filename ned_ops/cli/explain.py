"""The `explain` command."""

import click

from ned_ops.cli.options import json_option, lake_option, open_lake, pair_arguments, release_option
from ned_ops.cli.output import print_json, print_table, say


@click.command()
@pair_arguments
@lake_option
@release_option
@json_option
def explain(mentions: list[tuple[str, str]], lake: str, release: int | None, as_json: bool) -> None:
    """Say why two mentions are together or apart."""
    found = open_lake(lake, release).explain(*mentions)
    if as_json:
        print_json(found)
        return
    for side in found.sides:
        say(f"{side.name} in {side.doc_id}  ({side.entity_id})  {side.title or ''}".rstrip())
        say(f"  …{side.snippet}…")
    say()
    say(f"{'Together' if found.together else 'Apart'}. {found.verdict}")
    for comparison in found.comparisons:
        say()
        score = f"{comparison.score:.3g}, where {comparison.threshold:.3g} joins"
        say(f"Comparing {comparison.of} ({found.method}, {comparison.unit}): {score}")
        rows = [
            (
                f"  {r.weight:+7.2f}",
                r.feature,
                ": ".join(filter(None, (r.note, "; ".join(r.shared)))),
            )
            for r in sorted(comparison.evidence, key=lambda reason: -abs(reason.weight))
        ]
        print_table(("", "", ""), rows, widest=110)
