"""What the lake keeps of the last dump, and which gold goes with a release."""

from datetime import datetime
from typing import Any

import msgspec

from ned_ops.lake.files import Tables
from ned_ops.lake.releases import Release
from ned_ops.lake.storage import Storage

PATH = "gold/wikipedia.json"


class Wikipedia(msgspec.Struct, kw_only=True):
    """The outcome of the last gold job. A resolve ties its own crawls to the same seeds."""

    built: datetime
    sources: str  # a digest of the dumps' files and of the code that read them
    dumps: list[str]
    wikis: list[Any]  # each a `gold.titles.Wiki`
    release: int  # whose crawls its `gold` and `scores` are of
    tables: Tables
    counts: dict[str, int]


def load_wikipedia(storage: Storage) -> Wikipedia | None:
    return storage.load(PATH, Wikipedia)


def latest_gold(storage: Storage, release: Release) -> Release | Wikipedia:
    """Whichever has the newer `gold` table and scores for this release."""
    wikipedia = load_wikipedia(storage)
    return wikipedia if wikipedia and wikipedia.release == release.number else release


def score_files(storage: Storage, release: Release) -> Tables:
    """The scores of all releases up to this one, with those that a gold job has added since."""
    files = [
        *release.tables.get("scores", []),
        *latest_gold(storage, release).tables.get("scores", []),
    ]
    return {"scores": list(dict.fromkeys(files))}
