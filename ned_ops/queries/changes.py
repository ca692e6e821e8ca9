"""What to upsert and delete in a copy of an older release's table, to make it the newer one's."""

from pathlib import Path

from ned_ops.errors import UsageError
from ned_ops.lake.database import Database

_MENTION = ("crawl", "doc_id", "name", "sense")
KEYS = {
    "assignments": _MENTION,
    "mentions": _MENTION,
    "entities": ("entity_id",),
    "documents": ("crawl", "doc_id"),
}


def show_changes(older: Database, newer: Database, table: str, scratch: Path) -> None:
    """Give `newer` the view `changes`. Comparing whole states is what makes it right across
    rollbacks and rebuilds."""
    if table not in KEYS:
        raise UsageError(f"Changes are given for the tables {', '.join(KEYS)}.")
    file = str(scratch / "older.parquet")
    older.connection.table(table).write_parquet(file)
    newer.connection.read_parquet(file).create_view("older")
    newer.connection.table(table).create_view("newer")
    for side in ("older", "newer"):
        newer.connection.table(side).select(*KEYS[table]).create_view(f"{side}_keys")
    newer.run("export/changes")
