"""Releases that evaluation has stopped, kept so that a person can let them through."""

from datetime import datetime
from typing import Any

import msgspec

from ned_ops.lake.jobs import Change
from ned_ops.lake.storage import Storage


class Hold(msgspec.Struct, kw_only=True):
    id: str  # follows from the parent, the crawls, the settings and the corrections
    stopped: datetime
    parent: int
    change: Change
    settings: dict[str, Any]
    approved_by: str | None = None
    reason: str = ""


def hold_path(hold_id: str) -> str:
    return f"holds/{hold_id}.json"


def load_hold(storage: Storage, hold_id: str) -> Hold | None:
    return storage.load(hold_path(hold_id), Hold)


def load_holds(storage: Storage) -> list[Hold]:
    """Oldest first."""
    holds = (storage.load(entry.path, Hold) for entry in storage.entries("holds"))
    return sorted((hold for hold in holds if hold), key=lambda hold: hold.stopped)


def save_hold(storage: Storage, hold: Hold) -> None:
    storage.put(hold_path(hold.id), hold)
