"""Brings corrections to the queries of the partition and identify stages."""

import pyarrow as pa

from ned_ops.identity.corrections import Correction
from ned_ops.identity.moves import Anchor, Move, Pair, plan_moves
from ned_ops.lake.database import Database
from ned_ops.stages.keys import mention_keys
from ned_ops.stages.scope import Request
from ned_ops.text.hashing import keys_of


def corrected_mentions(request: Request) -> pa.Table:
    """A row for each mention of each correction. An undone one has its block rebuilt."""
    rows = [
        (*mention.key, correction.kind, undone)
        for corrections, undone in ((request.corrections, False), (request.undone, True))
        for correction in corrections
        for mention in correction.mentions
    ]
    doc_id, name, kind = (pa.array([row[n] for row in rows], pa.string()) for n in range(3))
    undone = pa.array([row[3] for row in rows], pa.bool_())
    return pa.table({"doc_id": doc_id, "name_key": keys_of(name), "kind": kind, "undone": undone})


def load_moves(database: Database, request: Request) -> None:
    """Change the table `grouped` so that it obeys every "same" and "differ"."""
    same, differ = (_pairs(request.corrections, kind) for kind in ("same", "differ"))
    if not same and not differ:
        return
    database.load("anchors", pa.table({"mention": [key for pair in same + differ for key in pair]}))
    anchors = [Anchor(**row) for row in database.rows("identify/anchors")]
    if moves := plan_moves(anchors, same, differ):
        database.load(
            "moves", pa.table(dict(zip(Move._fields, zip(*moves, strict=True), strict=True)))
        )
        database.run("identify/moves")


def _pairs(corrections: list[Correction], kind: str) -> list[Pair]:
    named = [m.key for c in corrections if c.kind == kind for m in c.mentions]
    doc_id, name = (pa.array([key[n] for key in named], pa.string()) for n in range(2))
    keys = mention_keys(doc_id, keys_of(name)).tolist()
    return list(zip(keys[::2], keys[1::2], strict=True))
