"""The `ned-ops` command. Results go to stdout and progress to stderr."""

import os
import sys
from importlib import import_module

import click

from ned_ops.errors import NedOpsError, UsageError
from ned_ops.garbage import collect_garbage_rarely

# Each command's module, which imports nothing slow until the command runs.
COMMANDS = {
    "run": "publish",
    "status": "read",
    "lookup": "lookup",
    "explain": "explain",
    "export": "read",
    "sql": "read",
    "gold": "gold",
    "evaluate": "evaluate",
    "approve": "evaluate",
    "experiment": "experiment",
    "releases": "read",
    "train": "train",
    "rebuild": "publish",
    "rollback": "publish",
    "remove": "publish",
    "correct": "correct",
    "corrections": "correct",
    "forget": "upkeep",
    "vacuum": "upkeep",
    "verify": "upkeep",
    "settings": "settings",
    "up": "up",
    "demo": "demo",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module = import_module(f"ned_ops.cli.{COMMANDS[cmd_name]}")
        return getattr(module, cmd_name.replace("-", "_"))

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:  # the reader, such as `head`, has seen enough
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return None
        except (NedOpsError, OSError) as error:
            from ned_ops.cli.output import printable

            click.echo(f"Error: {printable(str(error), lines=True)}", err=True)
            ctx.exit(2 if isinstance(error, UsageError) else 1)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="ned-ops")
def main() -> None:
    """Turn web crawls into entities."""
    collect_garbage_rarely()
