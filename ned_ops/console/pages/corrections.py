"""The log of corrections, and the two routes that write to it."""

from collections.abc import Sequence
from typing import Annotated

import msgspec
import pyarrow as pa
import pyarrow.compute as pc
from fastapi import APIRouter, Response
from pydantic import BaseModel, Field

from ned_ops.console.index import Row
from ned_ops.console.visit import PageNumber, Paging, Visit, Visiting
from ned_ops.identity.corrections import Kind, Mention
from ned_ops.lake.releases import Release
from ned_ops.names.spelling import fold_name

router = APIRouter()

MOST_BESIDE = 10  # on the page of a name or an entity
Reason = Annotated[str, Field(max_length=1000)]


class Named(BaseModel):
    doc_id: str | None = None
    name: Annotated[str, Field(max_length=1000)]


class Correcting(BaseModel):
    kind: Kind
    mentions: Annotated[list[Named], Field(max_length=2)]
    reason: Reason


class Undoing(BaseModel):
    reason: Reason


@router.get("/corrections")
def corrections(visit: Visiting, page: PageNumber = 1) -> Response:
    rows = _rows(visit, visit.watcher.current)
    paging = Paging(page, len(rows))
    data = {"corrections": rows[paging.offset :][: paging.size], "paging": paging}
    return visit.show("corrections", data | {"unpublished": sum(row["pending"] for row in rows)})


@router.post("/corrections")
def correct(visit: Visiting, asked: Correcting) -> Response:
    mentions = [(mention.doc_id, mention.name) for mention in asked.mentions]
    outcome = visit.watcher.lake.correct(
        asked.kind, *mentions, reason=asked.reason, author=visit.user.name, publish=False
    )
    return _recorded(visit, outcome.correction, "is recorded")


@router.post("/corrections/{number}/undo")
def undo(visit: Visiting, number: int, asked: Undoing) -> Response:
    visit.watcher.lake.undo(number, reason=asked.reason, author=visit.user.name, publish=False)
    return _recorded(visit, number, "is undone")


def corrections_about(
    visit: Visit, names: Sequence[str] = (), members: pa.Table | None = None
) -> list[Row]:
    """Those that speak of some names, or of some mentions, as the indexed release has them."""
    rows = _rows(visit, visit.index.release)
    folded, keys = set(map(fold_name, names)), set()
    if rows and members is not None:
        doc_ids = pa.array([m.doc_id for row in rows for m in row["mentions"]], pa.string())
        touched = members.filter(pc.is_in(members["doc_id"], doc_ids)).select(["doc_id", "name"])
        keys = {Mention(**row).key for row in touched.to_pylist()}
        keys |= {Mention(None, name).key for name in pc.unique(members["name"]).to_pylist()}
    about = (r for r in rows if any(m.key in keys or m.key[1] in folded for m in r["mentions"]))
    return list(about)[:MOST_BESIDE]


def _rows(visit: Visit, release: Release) -> list[Row]:
    """Newest first. One is pending for as long as the release and the log disagree about it."""
    log, published = visit.watcher.log(), set(release.corrections)
    undone = log.undone()
    return [
        msgspec.structs.asdict(correction)
        | {"undone": undone.get(number), "pending": (number in published) == (number in undone)}
        for number, correction in reversed(log.made().items())
    ]


def _recorded(visit: Visit, number: int | None, what: str) -> Response:
    detail = f"Correction {number} {what}. {visit.host.publish(visit.user)}"
    return visit.show("message", {"correction": number, "detail": detail}, 201)
