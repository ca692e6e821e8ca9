"""The `settings` command."""

import json
from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from ned_ops.cli.options import json_option, settings_options
from ned_ops.cli.output import print_json

if TYPE_CHECKING:
    from pydantic import BaseModel

    from ned_ops.settings import Settings


@click.command()
@json_option
@settings_options
def settings(as_json: bool, settings: Settings) -> None:
    """Print every setting, as a TOML file to start from."""
    if as_json:
        print_json(settings.model_dump(mode="json"))
    else:
        click.echo("\n".join(as_toml(settings)))


def as_toml(section: BaseModel) -> Iterator[str]:
    from pydantic import BaseModel

    values, fields = section.model_dump(mode="json"), type(section).model_fields
    inner = {name: value for name, value in section if isinstance(value, BaseModel)}
    for name in (name for name in fields if name not in inner):
        yield from (f"# {line}".rstrip() for line in (fields[name].description or "").splitlines())
        yield f"# {name} =" if values[name] is None else f"{name} = {_toml(values[name])}"
    for name, value in inner.items():
        yield f"\n[{name}]"
        yield from as_toml(value)


def _toml(value: object) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{json.dumps(k)} = {_toml(v)}" for k, v in value.items()) + "}"
    return json.dumps(value, ensure_ascii=False)
