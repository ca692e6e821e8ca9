"""Turns web crawls into entities. Start with `Lake`."""

from typing import TYPE_CHECKING, Any

from ned_ops.errors import GateError, InputError, LakeError, NedOpsError, UsageError

if TYPE_CHECKING:
    from ned_ops.api import Lake
    from ned_ops.settings import Settings

__all__ = ["GateError", "InputError", "Lake", "LakeError", "NedOpsError", "Settings", "UsageError"]


def __getattr__(name: str) -> Any:
    # On first use, so that `ned-ops --help` and the parsing of DAG files stay quick.
    from importlib import import_module

    if name not in ("Lake", "Settings"):
        raise AttributeError(f"module 'ned_ops' has no attribute {name!r}")
    return getattr(import_module("ned_ops.api" if name == "Lake" else "ned_ops.settings"), name)
