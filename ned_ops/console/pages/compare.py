"""Two mentions or entities side by side, with the evidence; and the queue of pairs to look at."""

import re
from typing import Annotated

import pyarrow as pa
import pyarrow.compute as pc
from fastapi import APIRouter, HTTPException, Query, Response

from ned_ops.api import Lake
from ned_ops.console.charts import waterfall
from ned_ops.console.index import SURE, Index, Row, where
from ned_ops.console.pages.corrections import corrections_about
from ned_ops.console.pages.entities import summaries
from ned_ops.console.visit import PageNumber, Paging, Visit, Visiting
from ned_ops.console.watcher import if_ready
from ned_ops.errors import NedOpsError
from ned_ops.identity.corrections import Mention
from ned_ops.queries.explain import of_entities
from ned_ops.queries.lookup import entity_key

router = APIRouter()

_MENTION = re.compile(r"m[0-9a-f]{32}")  # its name's key, then its own: see `mention_id_of`


@router.get("/compare")
def compare(visit: Visiting, pick: Annotated[list[str], Query()] = []) -> Response:  # noqa: B006
    index = visit.index
    picks = list(dict.fromkeys(text.strip().lower() for text in pick if text.strip()))
    if len(picks) != 2:
        return visit.show("choose", {"picks": picks})
    chosen = [_mentions(index, text) for text in picks]
    # A method compares only within a block, so that is where each side's sample should be.
    shared = [
        rows.filter(pc.is_in(rows["block"], other["block"]))
        for rows, other in zip(chosen, chosen[::-1], strict=True)
    ]
    sides = [
        _side(index, text, near if len(near) else rows)
        for text, rows, near in zip(picks, chosen, shared, strict=True)
    ]
    mentions = [side["mention"] for side in sides]
    data = {
        "release": index.release.number,
        "sides": sides,
        "together": mentions[0]["entity_id"] == mentions[1]["entity_id"],
        # A correction names a document and a name, which means the name's first sense there.
        "correctable": not any(mention["sense"] for mention in mentions),
        "corrections": corrections_about(visit, members=pa.Table.from_pylist(mentions)),
    }
    return visit.show("compare", data | _evidence(visit, sides, data["correctable"] is True))


@router.get("/review")
def review(visit: Visiting, page: PageNumber = 1) -> Response:
    index = visit.index
    decided = {m.key for correction in visit.watcher.log().in_force() for m in correction.mentions}
    doc_ids = index.documents.take(index.doubts["doc"].to_numpy(), ["doc_id"])["doc_id"]
    named = map(Mention, doc_ids.to_pylist(), index.doubts["name"].to_pylist(), strict=True)
    undecided = [decided.isdisjoint([m.key, (None, m.key[1])]) for m in named]
    doubts = index.doubts.filter(pa.array(undecided, pa.bool_()))
    paging = Paging(page, len(doubts))
    doubts = doubts.slice(min(paging.offset, len(doubts)), paging.size)
    others = pa.Table.from_struct_array(doubts["other"])
    queue = [
        {"mention": mention, "other": other, "doubtful": count}
        for mention, other, count in zip(
            index.in_context(doubts),
            index.in_context(others),
            doubts["doubtful"].to_pylist(),
            strict=True,
        )
    ]
    data = {"queue": queue, "paging": paging, "sure": SURE}
    method = index.release.settings["method"]
    return visit.show("review", {"release": index.release.number, "method": method, **data})


def _mentions(index: Index, pick: str) -> pa.Table:
    """All of an entity's, or one mention in each crawl that has it."""
    key = entity_key(pick)
    rows = index.members([] if key is None else [key])
    if _MENTION.fullmatch(pick):
        name, mention = (entity_key(f"e{digits}") or 0 for digits in (pick[1:17], pick[17:]))
        rows = index.members(index.named.having([name])["entity"].to_numpy())
        rows = where(rows, "mention", mention)
    if not len(rows):
        raise HTTPException(
            404, f"Release {index.release.number} has no entity or mention {pick[:40]}."
        )
    return rows


def _side(index: Index, pick: str, rows: pa.Table) -> Row:
    (mention,) = index.in_context(index.ask("typical", {"members": rows}))
    members = index.members([rows["entity"][0].as_py()])
    (entity,) = summaries(index, members)
    entity["features"] = index.telling(members, "entity", 30, 6).get(entity.pop("entity"), [])
    return {"is_entity": not _MENTION.fullmatch(pick), "mention": mention, "entity": entity}


def _evidence(visit: Visit, sides: list[Row], possible: bool) -> Row:
    if not possible:
        verdict = "Evidence and corrections are only for a name's first sense in a document."
        return {"verdict": verdict, "evidence": []}
    lake = Lake(visit.watcher.storage.url, visit.index.release.number)
    first, second = ((side["mention"]["doc_id"], side["mention"]["name"]) for side in sides)
    key = (visit.index.release.number, first, second)
    try:
        explained = if_ready(visit.watcher.later(key, lambda: lake.explain(first, second)))
    except NedOpsError as error:
        return {"verdict": str(error), "evidence": []}
    if not explained:
        return {"verdict": None, "evidence": [], "pending": True}
    if all(side["is_entity"] for side in sides):
        explained = of_entities(explained)
    return {"verdict": explained.verdict, "evidence": [*map(waterfall, explained.comparisons)]}
