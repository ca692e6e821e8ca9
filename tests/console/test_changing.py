"""The console while its lake changes."""

import threading
import time
import weakref

import pytest

from ned_ops.console import watcher
from ned_ops.lake.jobs import Change
from ned_ops.sample import CRAWLS
from tests.corpus import NAME, ids, pages


def correct(console, kind, *doc_ids, name=NAME, reason="I know them"):
    mentions = [{"doc_id": doc_id, "name": name} for doc_id in doc_ids]
    return console.post("/corrections", json={"kind": kind, "mentions": mentions, "reason": reason})


def states(console):
    rows = console.data("/corrections")["corrections"]
    return [(bool(row["undone"]), row["pending"]) for row in rows]


def test_an_empty_lake_says_what_to_do(console):
    for path in ("/", "/trends", "/search", "/review", "/releases"):
        assert "ned-ops run" in console.get(path).text
    assert "No corrections yet" in console.get("/corrections").text


def test_a_merge_is_pending_until_published_and_can_be_undone(console, lake, add):
    add(pages([0, 1]))
    before = ids(lake)
    assert correct(console, "same", "potter-0", "judge-0").json()["correction"] == 1
    assert states(console) == [(False, True)]
    assert len(console.data("/entity", id=before["judge-0"])["corrections"]) == 1
    assert console.data("/entity", id=before["pilot-0"])["corrections"] == []
    for refused, why in (
        (correct(console, "differ", "potter-0", "judge-0"), "contradicts correction 1 by ada"),
        (correct(console, "same", "potter-0", "nowhere"), "no mention"),
        (correct(console, "same", "potter-0", "pilot-0", reason=" "), "why"),
    ):
        assert refused.status_code == 400
        assert why in refused.json()["detail"]

    lake.apply(Change())
    kept = ids(lake)["judge-0"]
    (retired,) = {before["potter-0"], before["judge-0"]} - {kept}
    assert states(console) == [(False, False)]
    assert console.data("/entity", id=retired)["successors"][0]["entity_id"] == kept
    assert console.data("/entity", id=kept)["history"][0]["entity_id"] == retired
    moves = console.data("/changes", to=2)["moves"]
    assert (moves["moved_mentions"], moves["retired_entities"]) == (2, 1)
    (churn,) = [c for c in console.data("/trends")["releases"] if c["title"] == "Id churn"]
    assert churn["series"][0]["points"] == pytest.approx([0, 2 / 30])

    assert console.post("/corrections/1/undo", json={"reason": "a slip"}).status_code == 201
    assert states(console) == [(True, True)]
    lake.apply(Change())
    assert states(console) == [(True, False)]
    assert console.data("/name", name=NAME)["paging"]["total"] == 3


def test_the_last_release_is_served_meanwhile_unless_something_was_forgotten(
    console, lake, add, monkeypatch
):
    add(pages([0]))
    assert console.data("/name", name=NAME)["mentions"] == 3
    first = weakref.ref(console.watcher.index())
    go_on, build = threading.Event(), watcher.Index
    monkeypatch.setattr(watcher, "Index", lambda *given: go_on.wait() and build(*given))
    monkeypatch.setattr(watcher, "PATIENCE_SECONDS", 0.05)
    try:
        add(pages([1]), "2026-02")
        assert "Release 2 is being indexed" in console.get(f"/name?name={NAME}").text
        lake.forget(names=[NAME])
        deadline = time.monotonic() + 60
        while first():  # nobody asks for anything, and still the index goes
            assert time.monotonic() < deadline
            time.sleep(0.1)
        assert console.get(f"/name?name={NAME}&format=json").status_code == 202
    finally:
        go_on.set()
    assert console.data("/search", q="Rivera")["names"] == []


def test_a_lake_without_crawls_still_has_pages(console, lake, add):
    add(pages([0]))
    gone = ids(lake)["judge-0"]
    lake.remove("2026-01")
    assert console.data("/search")["names"] == []
    assert console.data("/review")["queue"] == []
    assert console.data("/entity", id=gone)["successors"] == []
    assert console.data("/trends")["crawls"][0]["series"] == []
    assert console.data("/changes", to=2)["moves"]["removed_mentions"] == 15


def test_a_damaged_lake_is_reported(console, lake, add, tmp_path):
    add(pages([0]))
    (tmp_path / "lake" / lake.manifest().tables["members"][0].path).unlink()
    while (answer := console.get("/search?format=json")).status_code == 202:
        pass
    assert answer.status_code == 503
    assert "ned-ops verify" in answer.json()["detail"]


def test_the_queue_holds_doubts_until_someone_decides(console, lake):
    lake.run(CRAWLS / "2026-10", settings={"method": "adaptive", "workers": 1})
    queue = console.data("/review")["queue"]
    assert queue
    assert all(row["mention"]["confidence"] <= 0.8 for row in queue)
    pair = [queue[0]["mention"], queue[0]["other"]]
    compared = console.data("/compare", pick=[mention["mention_id"] for mention in pair])
    assert len(compared["evidence"][0]["steps"]) > 3
    body = {"kind": "differ", "mentions": pair, "reason": "looked"}
    assert console.post("/corrections", json=body).status_code == 201
    assert console.data("/review")["queue"][0] == queue[1]
