"""The releases that are kept, and what changed between two."""

from collections.abc import Iterator, Mapping
from typing import Any

from fastapi import APIRouter, HTTPException, Response

from ned_ops.console.index import MEMORY_MB, THREADS, Row
from ned_ops.console.visit import PageNumber, Paging, Visit, Visiting
from ned_ops.console.watcher import NothingPublished, if_ready
from ned_ops.lake.database import Database
from ned_ops.lake.releases import Release
from ned_ops.lake.storage import Storage
from ned_ops.queries.status import status_of
from ned_ops.settings.model import OF_THE_MACHINE

router = APIRouter()

MOST_ENTITIES = 30


@router.get("/releases")
def releases(visit: Visiting, page: PageNumber = 1) -> Response:
    kept = visit.watcher.releases[::-1]
    if not kept:
        raise NothingPublished
    paging = Paging(page, len(kept))
    shown = [status_of(release) for release in kept[paging.offset :][: paging.size]]
    numbers = [release.number for release in kept]
    return visit.show("releases", {"releases": shown, "numbers": numbers, "paging": paging})


@router.get("/changes")
def changes(visit: Visiting, to: int, since: int | None = None) -> Response:
    """By default, since the last release kept before it."""
    if since is None:
        since = max((r.number for r in visit.watcher.releases if r.number < to), default=0)
    older, newer = (_kept(visit, number) for number in sorted((since, to)))
    if not newer.number:
        raise HTTPException(404, "Releases are numbered from 1.")
    storage = visit.watcher.storage
    key = older.published, newer.published
    moves = if_ready(visit.watcher.later(key, lambda: _moves(storage, older, newer)))
    before, after = (dict(_flat(release.settings)) for release in (older, newer))
    data = {
        "since": status_of(older),
        "to": status_of(newer),
        "crawls": {
            "added": sorted(newer.crawls.keys() - older.crawls.keys()),
            "removed": sorted(older.crawls.keys() - newer.crawls.keys()),
            "changed": [
                crawl.id
                for crawl in newer.crawls.values()
                if crawl.id in older.crawls and not crawl.same_as(older.crawls[crawl.id])
            ],
        },
        "corrections": {
            "applied": sorted(set(newer.corrections) - set(older.corrections)),
            "undone": sorted(set(older.corrections) - set(newer.corrections)),
        },
        "settings": {
            name: [before.get(name), value]
            for name, value in after.items()
            if before and before.get(name) != value
        },
        "moves": moves,
        "pending": moves is None,
    }
    return visit.show("changes", data)


def _kept(visit: Visit, number: int) -> Release:
    for release in (Release(), *visit.watcher.releases):
        if release.number == number:
            return release
    raise HTTPException(404, f"There is no release {number}. Vacuum may have deleted it.")


def _moves(storage: Storage, older: Release, newer: Release) -> Row:
    """Whole states are compared, which is what makes it right across rollbacks and rebuilds."""
    with Database(storage, MEMORY_MB, THREADS) as database:
        for name, release in (("older", older), ("newer", newer)):
            database.view_state(release.tables or newer.tables)  # release 0 has not even columns
            database.run("console/changes/state", published=bool(release.number)).create(name)
        database.view_table("mentions", newer.all_tables())
        totals = database.rows("console/changes/totals")[0]
        return totals | {"entities": database.rows("console/changes/entities", most=MOST_ENTITIES)}


def _flat(settings: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in settings.items():
        if not prefix and name in OF_THE_MACHINE:
            continue
        if isinstance(value, Mapping):
            yield from _flat(value, f"{prefix}{name}.")
        else:
            yield f"{prefix}{name}", value
