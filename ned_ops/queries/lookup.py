"""Finds the entities behind a name or an id."""

import re
from typing import TYPE_CHECKING

from ned_ops.lake.database import Database
from ned_ops.lake.releases import Release
from ned_ops.names.spelling import fold_name, key_of_name

if TYPE_CHECKING:
    import pyarrow as pa

TELLING_FEATURES = 6


def entity_key(text: str) -> int | None:
    """The lake's own key for an entity id; None for anything else."""
    if not re.fullmatch(r"(?i)e[0-9a-f]{16}", text):
        return None
    return int.from_bytes(bytes.fromhex(text[1:]), signed=True)


def choose(database: Database, name_or_id: str) -> None:
    """Make the table `chosen`: all mentions of the entities that the text stands for."""
    key = entity_key(name_or_id.strip())
    named = key_of_name(name_or_id) if key is None else None
    database.run("lookup/chosen", name_key=named, entities=[] if key is None else [key])


def look_up(database: Database, release: Release, name_or_id: str, most: int) -> pa.Table:
    choose(database, name_or_id)
    documents = release.counts["documents"]
    return database.table(
        "lookup/entities", most=min(most, 1 << 62), documents=documents, features=TELLING_FEATURES
    )


def similar_names(database: Database, name: str) -> list[str]:
    folded = fold_name(name)
    words = sorted(re.findall(r"\w+", folded), key=len, reverse=True)
    found = database.rows("lookup/similar", folded=folded, words=words[:2]) if folded else []
    return [row["name"] for row in found]
