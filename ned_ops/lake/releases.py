"""Releases: immutable manifests, numbered in the order that they were published."""

from datetime import datetime
from typing import Any

import msgspec

from ned_ops.errors import LakeError
from ned_ops.lake.files import Tables, join_tables
from ned_ops.lake.storage import Storage


class Timing(msgspec.Struct):
    units: int
    seconds: float  # of all units together
    longest: float


class Crawl(msgspec.Struct, kw_only=True):
    id: str
    date: datetime | None = None
    tables: Tables = {}
    counts: dict[str, int] = {}  # records, documents, "skipped: image", ...
    stamps: dict[str, str] = {}  # stage -> the version and settings that it last ran with
    content: str = ""  # a digest of what was read, whatever files it came in
    forgotten: str = ""  # a digest of the forgotten items that it is free of
    sources: str = ""  # a digest of those files' names, sizes and versions
    timings: dict[str, Timing] = {}

    def same_as(self, other: Crawl | None) -> bool:
        return other is not None and self._identity() == other._identity()

    def _identity(self) -> tuple[object, ...]:
        return self.date, self.content, self.counts, self.stamps


class Release(msgspec.Struct, kw_only=True):
    """`Release()` is the empty state before the first. Its crawls' statistics are its snapshot."""

    number: int = 0
    parent: int | None = None
    job: str = ""  # the id of the job that published it
    published: datetime | None = None
    reason: str = ""  # "added 2026-11"
    settings: dict[str, Any] = {}
    stamp: str = ""  # of all that decides the grouping, apart from crawls and corrections
    crawls: dict[str, Crawl] = {}
    tables: Tables = {}  # members, clusters and lineage: deltas, oldest first
    corrections: list[int] = []  # the ids of those in force
    counts: dict[str, int] = {}
    timings: dict[str, Timing] = {}

    def all_tables(self) -> Tables:
        return join_tables([*(crawl.tables for crawl in self.crawls.values()), self.tables])


class RaceLost(Exception):
    """Another publisher took this release's number. Resolve again, against that release."""


def release_path(number: int) -> str:
    return f"releases/{number:08d}.json"


def release_numbers(storage: Storage) -> list[int]:
    names = (entry.path.removeprefix("releases/") for entry in storage.entries("releases"))
    return [int(name[:8]) for name in names if name[:8].isdigit() and name[8:] == ".json"]


def load_release(storage: Storage, number: int) -> Release:
    release = storage.load(release_path(number), Release) if number else Release()
    if release is None:
        raise LakeError(f"There is no release {number}. `ned-ops releases` lists those kept.")
    return release


def current_number(storage: Storage) -> int:
    return max(release_numbers(storage), default=0)


def current_release(storage: Storage) -> Release:
    return load_release(storage, current_number(storage))


def publish(storage: Storage, release: Release) -> None:
    # The first test matters once vacuum has freed old numbers; the second settles races.
    late = current_number(storage) >= release.number
    if late or not storage.create(release_path(release.number), release):
        raise RaceLost
