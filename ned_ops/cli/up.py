"""`ned-ops up`: Airflow with our DAGs, on this machine."""

import signal
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from ned_ops.cli.output import print_table, say

FOLDER = click.Path(file_okay=False, resolve_path=True, path_type=Path)


@click.command()
@click.option(
    "--lake",
    envvar="NED_OPS_LAKE",
    show_envvar=True,
    metavar="URL",
    help="A folder or an s3:// URL. Default: HOME/lake.",
)
@click.option(
    "--inbox",
    envvar="NED_OPS_INBOX",
    show_envvar=True,
    metavar="URL",
    help="Where crawls arrive, a folder each. Default: HOME/inbox.",
)
@click.option("--port", default=8080, type=click.IntRange(0, 65535), show_default=True)
@click.option(
    "--home",
    type=FOLDER,
    default=lambda: Path.home() / ".ned-ops",
    show_default="~/.ned-ops",
    metavar="HOME",
    help="For Airflow's database and logs.",
)
def up(lake: str | None, inbox: str | None, port: int, home: Path) -> None:
    """Start Airflow with our DAGs, on loopback. Ctrl-C stops it."""
    from ned_ops.orchestration.embedded import EmbeddedAirflow

    places = {"lake": _place(lake or home / "lake"), "inbox": _place(inbox or home / "inbox")}
    airflow = EmbeddedAirflow(home, port=port, options=places)
    airflow.env.setdefault("NED_OPS_INBOX_SCHEDULE", "* * * * *")
    if "://" not in places["inbox"]:
        airflow.claim()
        Path(places["inbox"]).mkdir(parents=True, exist_ok=True)
    click.echo("Starting Airflow…", err=True)
    try:
        with interruptible(), airflow:
            say(f"Airflow is running at {airflow.url}")
            login = {"user": "admin", "password": airflow.passwords["admin"]}
            more = {"console": f"{airflow.url}/plugin/console", "logs": airflow.home / "logs"}
            print_table(["", ""], {**login, **places, **more}.items(), widest=1000)
            say("Give each crawl a folder in the inbox, and add _SUCCESS last. Ctrl-C stops.")
            while True:
                airflow.check_running()
                time.sleep(0.5)
    except KeyboardInterrupt:
        click.echo("Airflow has stopped.", err=True)


@contextmanager
def interruptible() -> Iterator[None]:
    """Take SIGTERM as Ctrl-C, and let no second signal cut short the stopping."""
    signals = (signal.SIGINT, signal.SIGTERM)

    def interrupt(*_: object) -> None:
        for number in signals:
            signal.signal(number, signal.SIG_IGN)
        raise KeyboardInterrupt

    before = {number: signal.signal(number, interrupt) for number in signals}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def _place(url: str | Path) -> str:
    """As workers in any folder will find it."""
    from ned_ops.lake.storage import Storage

    return Storage(url).url
