"""Opens a release as DuckDB tables."""

import msgspec

from ned_ops.errors import LakeError
from ned_ops.lake.corrections import load_log
from ned_ops.lake.database import Database
from ned_ops.lake.gold import gold_tables
from ned_ops.lake.releases import Release
from ned_ops.lake.storage import Storage
from ned_ops.quality.results import load_results
from ned_ops.queries.status import crawl_rows

LOGS = ("gates", "corrections")  # they belong to the lake, not to any release
GOLD = ("gold", "scores", "name_scores", "confusion")
TABLES = (
    "assignments",
    "mentions",
    "entities",
    "documents",
    "rejects",
    "crawls",
    "lineage",
    "redirects",
    *GOLD,
    *LOGS,
)


def open_stored(storage: Storage, release: Release) -> Database:
    """The release's own tables, with the internal keys that users need not know."""
    if not release.number:
        raise LakeError(f"Nothing has been published in {storage.url} yet. See `ned-ops run`.")
    database, tables = Database(storage), release.all_tables()
    for name in ("documents", "mentions", "lineage"):
        database.view_table(name, tables, f"stored_{name}")
    database.view_state(tables)
    database.run("views/crawls", crawls=_json(crawl_rows(release)))
    return database


def open_release(storage: Storage, release: Release) -> Database:
    database = open_stored(storage, release)
    database.view_table("rejects", release.all_tables())
    database.run("views/release")
    return database


def show_gold(database: Database, release: Release) -> None:
    tables = gold_tables(database.storage, release)
    for name in GOLD:
        database.view_table(name, tables, "stored_scores" if name == "scores" else name)
    database.run("evaluate/views")


def show_logs(database: Database) -> None:
    log = load_log(database.storage)
    undone = log.undone()
    corrections = [
        msgspec.to_builtins(c) | {"undone": undone.get(c.id)} for c in log.made().values()
    ]
    gates = load_results(database.storage)
    database.run("views/logs", gates=_json(gates), corrections=_json(corrections))


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()
