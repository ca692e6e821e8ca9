"""What the lake keeps of the last dump, and which gold goes with a release."""

from datetime import datetime
from typing import Any

import msgspec

from ned_ops.lake.files import File, Tables, files_of
from ned_ops.lake.releases import Release
from ned_ops.lake.storage import Storage

PATH = "gold/wikipedia.json"


class Wikipedia(msgspec.Struct, kw_only=True):
    """The outcome of the last gold job. A resolve ties its own crawls to the same seeds."""

    built: datetime
    sources: str  # a digest of the dumps' files and of the code that read them
    dumps: list[str]
    wikis: list[Any]  # each a `gold.titles.Wiki`
    forgotten: str  # a digest of the forgotten items that it is free of
    release: int  # whose crawls its `gold` and `scores` are of
    tables: Tables
    counts: dict[str, int]


def load_wikipedia(storage: Storage) -> Wikipedia | None:
    return storage.load(PATH, Wikipedia)


def gold_tables(storage: Storage, release: Release) -> Tables:
    """A release's gold and scores: its own, unless a gold job has made newer ones for it."""
    wikipedia = load_wikipedia(storage)
    if wikipedia and wikipedia.release == release.number:
        return release.tables | wikipedia.tables
    return release.tables


def gold_files(storage: Storage) -> list[File]:
    wikipedia = load_wikipedia(storage)
    return files_of(wikipedia.tables) if wikipedia else []
