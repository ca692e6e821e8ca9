"""`ned-ops demo`: the real DAGs on embedded Airflow, over the bundled sample."""

import shlex
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ned_ops.cli.options import open_lake
from ned_ops.cli.output import print_table, say
from ned_ops.cli.up import FOLDER, interruptible
from ned_ops.text.plural import plural

if TYPE_CHECKING:
    from ned_ops.api import Lake
    from ned_ops.queries.evaluation import Evaluation

_ENTITIES_SHOWN = 4


@click.command()
@click.option(
    "--home",
    type=FOLDER,
    default=lambda: Path.home() / ".ned-ops-demo",
    show_default="~/.ned-ops-demo",
    metavar="HOME",
    help="For Airflow's database, the sample's inbox and its lake.",
)
def demo(home: Path) -> None:
    """Run the DAGs over two invented crawls, and show the entities."""
    from ned_ops import sample
    from ned_ops.orchestration.embedded.demo import run_demo

    inbox, url = home / "sample-inbox", home / "sample-lake"
    with interruptible():
        run_demo(home, inbox, url, report=lambda line: click.echo(line, err=True))
    lake = open_lake(str(url))
    status, scores = lake.status(), lake.evaluate(sample.GOLD)
    say()
    say(
        f"Release {status.release}: {plural(status.documents, 'invented page')} in "
        f"{plural(len(status.crawls), 'crawl')}, {plural(status.mentions, 'mention')}, "
        f"{plural(status.entities, 'entity', 'entities')}. Method: {status.method}."
    )
    for name in sample.NAMES:
        _print_entities(lake, name)
    _print_scores(scores)

    program = sys.argv[0] if Path(sys.argv[0]).name == "ned-ops" else "ned-ops"
    say()
    say("To see these runs in Airflow's UI, and the entities in its console:")
    say(
        "  "
        + shlex.join(map(str, [program, "up", "--home", home, "--lake", url, "--inbox", inbox]))
    )
    say("To look up a name:")
    say("  " + shlex.join([program, "lookup", sample.NAMES[0], "--lake", str(url)]))


def _print_entities(lake: Lake, name: str) -> None:
    entities = lake.lookup(name, _ENTITIES_SHOWN).to_pylist()
    total = entities[0]["entities"] if entities else 0
    say()
    say(f"{name}: {plural(total, 'entity', 'entities')}")
    for entity in entities:
        size, features = plural(entity["documents"], "page"), "; ".join(entity["features"][:4])
        say(f"  {entity['entity_id']}  {size:<9} {features or entity['pages'][0]['title']}")
    if total > len(entities):
        say(f"  and {total - len(entities)} smaller")


def _print_scores(scores: Evaluation) -> None:
    columns = {
        "mentions": "mentions",
        "B-cubed F": "bcubed_f",
        "precision": "bcubed_precision",
        "recall": "bcubed_recall",
        "F, all in one": "all_in_one_bcubed_f",
        "F, all apart": "one_in_one_bcubed_f",
    }
    names = sorted(scores.names.to_pylist(), key=lambda row: row["name"])
    rows = [*names, scores.summary | {"name": "overall"}]
    say()
    say("Against the sample's gold file:")
    print_table(
        ["", *columns], ([row["name"].title(), *map(row.get, columns.values())] for row in rows)
    )
