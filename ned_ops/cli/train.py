"""The `train` command."""

from pathlib import Path

import click

from ned_ops.cli.output import print_table


@click.command()
@click.option(
    "--lake",
    "lakes",
    required=True,
    multiple=True,
    metavar="URL",
    help="A lake that holds labelled documents. Give one for each kind of corpus.",
)
@click.option("--gold", required=True, multiple=True, metavar="FILE", help="A gold file.")
@click.option(
    "-o",
    "--output",
    required=True,
    type=click.Path(dir_okay=False, writable=True, path_type=Path),
    help="Where to write the model.",
)
@click.option(
    "--trial/--no-trial",
    default=True,
    help="First compare with the shipped model, on names that are held out.",
)
def train(lakes: tuple[str, ...], gold: tuple[str, ...], output: Path, trial: bool) -> None:
    """Train a model for the adaptive method."""
    from ned_ops import training

    if not output.parent.is_dir():
        raise click.BadParameter(f"there is no folder {output.parent}.", param_hint="--output")
    click.echo("Reading the lakes and making altered copies.", err=True)
    corpora = training.load_corpora(lakes, gold)
    if trial:
        click.echo("Training without a fifth of the names, to score those.", err=True)
        trials = zip(lakes, training.try_out(corpora), strict=True)
        rows = [(lake, t.names, f"{t.trained:.3f}", f"{t.shipped:.3f}") for lake, t in trials if t]
        print_table(
            ("lake", "held-out names", "F of this training", "F of the shipped model"), rows
        )
    click.echo("Training on all names.", err=True)
    output.write_text(training.train(corpora).to_json(), encoding="utf-8")
    click.echo(f"Wrote {output}. Use it with --set adaptive.model={output}", err=True)
