"""A job's state between stages. It lives in the lake, so that tasks pass only its path."""

import secrets
from datetime import UTC, datetime
from typing import Any

import msgspec

from ned_ops.errors import LakeError
from ned_ops.lake.files import Tables
from ned_ops.lake.forgotten import Item
from ned_ops.lake.releases import Crawl, Timing
from ned_ops.lake.storage import Storage


class Unit(msgspec.Struct):
    """A piece of work that fits in memory and leaves one receipt."""

    label: str
    spec: dict[str, Any] = {}
    crawl: str | None = None  # the crawl that its output belongs to, if to one
    key: str = ""  # of its receipt


class Change(msgspec.Struct, kw_only=True):
    """What a resolve is asked to do. It also takes up new corrections and settings."""

    add: list[Crawl] = []
    remove: list[str] = []
    rebuild: bool = False
    rollback: int | None = None  # build on this release, not on the current one
    reason: str = ""  # for the release, if the rest does not say it


class Job(msgspec.Struct, kw_only=True):
    id: str = msgspec.field(default_factory=lambda: secrets.token_hex(8))
    flow: str
    settings: dict[str, Any]
    crawls: dict[str, Crawl] = {}
    request: dict[str, Any] = {}  # whatever the flow was asked for: sources, a Change
    adding: list[str] = []  # the crawls that it is for, to label its gate results
    forgotten: list[Item] = []
    began: datetime = msgspec.field(default_factory=lambda: datetime.now(UTC))
    gates_bind: bool = True  # no gate may stand in the way of forgetting
    parent: int = 0  # the release that was current when the job began
    tables: Tables = {}  # those that belong to no one crawl
    counts: dict[str, int] = {}
    timings: dict[str, Timing] = {}
    warnings: list[str] = []
    notes: list[str] = []  # worth saying, though nothing is wrong
    done: list[str] = []  # stages whose gate has passed
    stage: str | None = None  # the stage that is planned and not yet gated
    units: list[Unit] = []
    receipts: list[str] = []  # keys of the units so far


def save_job(storage: Storage, job: Job) -> str:
    """Each step has a path of its own, so a task that is retried finds what it was given."""
    path = f"jobs/{job.id}/{len(job.done):02d}-{job.stage or 'done'}.json"
    storage.put(path, job)
    return path


def load_job(storage: Storage, path: str) -> Job:
    job = storage.load(path, Job)
    if job is None:
        raise LakeError(f"The job at {path} has finished or was vacuumed. Start a new run.")
    return job
