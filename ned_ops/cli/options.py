"""Options that several commands share."""

import functools
import json
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from ned_ops.api import Lake

lake_option = click.option(
    "--lake",
    required=True,
    envvar="NED_OPS_LAKE",
    show_envvar=True,
    metavar="URL",
    help="The lake: a folder or an s3:// URL.",
)
release_option = click.option(
    "--release", type=click.IntRange(1), metavar="N", help="Read this release, not the current one."
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def open_lake(url: str, release: int | None = None) -> Lake:
    from ned_ops.api import Lake

    return Lake(url, release)


def settings_options(command: Callable[..., None]) -> Callable[..., None]:
    """Gives the command `settings`, from the file, the environment and these flags."""

    @click.option("--method", metavar="M", help="adaptive, evidence or linkgraph.")
    @click.option("--workers", type=int, metavar="N", help="Processes. Default: one a core.")
    @click.option("--memory-mb", type=int, metavar="N", help="A cap on all processes together.")
    @click.option("--shards", type=int, metavar="N", help="Clustering tasks. Default: by size.")
    @click.option("--config", metavar="FILE", help="A TOML file of settings.")
    @click.option("--set", "pairs", multiple=True, metavar="KEY=VALUE", help="Any setting.")
    @functools.wraps(command)
    def with_settings(config: str | None, pairs: tuple[str, ...], **arguments: Any) -> None:
        from ned_ops.settings import load_settings

        flags = {name: arguments.pop(name) for name in ("method", "workers", "memory_mb", "shards")}
        given = {name: value for name, value in flags.items() if value is not None}
        command(settings=load_settings(config, dict(map(_pair, pairs)) | given), **arguments)

    return with_settings


def _pair(text: str) -> tuple[str, Any]:
    key, equals, value = text.partition("=")
    if not equals:
        raise click.BadParameter(f"write {text!r} as KEY=VALUE.", param_hint="--set")
    try:
        return key.strip(), json.loads(value) if value[:1] in "[{" or value == "null" else value
    except ValueError:
        return key.strip(), value


def pair_arguments(command: Callable[..., None]) -> Callable[..., None]:
    """Gives the command two `mentions`, each a document's id and a name."""

    @click.argument("name")
    @click.argument("doc_id")
    @click.argument("other_doc_id")
    @click.option("--other-name", metavar="NAME", help="If the second page spells it otherwise.")
    @functools.wraps(command)
    def with_pair(
        name: str, doc_id: str, other_doc_id: str, other_name: str | None, **rest: Any
    ) -> None:
        command(mentions=[(doc_id, name), (other_doc_id, other_name or name)], **rest)

    return with_pair
