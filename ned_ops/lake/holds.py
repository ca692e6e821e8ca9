"""Releases that evaluation has stopped, kept so that a person can let them through."""

from datetime import datetime
from typing import Any

import msgspec

from ned_ops.errors import UsageError
from ned_ops.lake.jobs import Change
from ned_ops.lake.releases import current_number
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


def approve_hold(storage: Storage, hold_id: str | None, author: str, reason: str) -> Hold:
    """Only a hold on the current release can be approved: the others were compared with another."""
    current, holds = current_number(storage), load_holds(storage)
    waiting = [hold for hold in holds if hold.parent == current]
    chosen = [hold for hold in waiting if hold_id in (None, hold.id)]
    if not waiting:
        advice = " A release has been published since the last was stopped: run that again."
        overtaken = bool(holds) and not holds[-1].approved_by
        raise UsageError("No release is waiting for approval." + advice * overtaken)
    if len(chosen) != 1:
        choices = "; ".join(f"{hold.id} ({_describe(hold)})" for hold in waiting)
        raise UsageError(f"Say which release to approve: {choices}.")
    hold = msgspec.structs.replace(chosen[0], approved_by=author, reason=reason)
    save_hold(storage, hold)
    return hold


def _describe(hold: Hold) -> str:
    what = ", ".join(f"adds {crawl.id}" for crawl in hold.change.add) or "rebuilds"
    return f"{what} with {hold.settings['method']}, stopped {hold.stopped:%Y-%m-%d %H:%M:%S} UTC"
