"""Evaluation before publishing."""

import json

import pyarrow.parquet as pq
import pytest
from click.testing import CliRunner

from ned_ops import GateError, InputError, UsageError
from ned_ops.cli import main
from ned_ops.stages.evaluate import NO_GOLD
from tests import corpus

PAGES = corpus.pages(range(4))
SPLITTING = {"linkgraph.min_cluster": 50}  # leaves every mention alone


@pytest.fixture
def gold(tmp_path):
    rows = [
        (page["id"], corpus.NAME, page["id"].partition("-")[0]) for page in corpus.pages(range(6))
    ]
    path = tmp_path / "gold.tsv"
    path.write_text("".join("\t".join(row) + "\n" for row in [("doc_id", "name", "entity"), *rows]))
    return str(path)


def invoke(lake, *arguments):
    return CliRunner().invoke(main, [*arguments, "--lake", lake.storage.url])


def test_without_gold_the_run_says_so_and_goes_on(lake, add, caplog):
    caplog.set_level("INFO", "ned_ops")
    outcome = add(PAGES)
    assert outcome.published
    assert NO_GOLD in caplog.messages
    assert not len(lake.table("scores"))
    with pytest.raises(UsageError, match="no gold"):
        lake.evaluate()
    with pytest.raises(InputError, match=r"evaluate\.gold: There is no file"):
        add(PAGES, "other", evaluate={"gold": "missing.tsv"})


def test_a_worse_release_is_stopped_until_a_person_approves_it(lake, add, gold):
    guarded = {"evaluate.gold": gold}
    add(PAGES, **guarded)
    more = corpus.pages([4])
    with pytest.raises(GateError, match=r"(?s)clearly worse.*change=-0\.6,.*ned-ops approve"):
        add(more, "later", **guarded, **SPLITTING)
    assert lake.status().release == 1

    result = invoke(lake, "approve", "--reason", "wanted", "--author", "sam")
    assert "Published release 2" in result.stdout
    columns = "release, coverage, bcubed_f, change, approved_by, reason"
    scores = lake.sql(f"SELECT {columns} FROM scores ORDER BY 1").to_pylist()
    assert [tuple(row.values()) for row in scores] == [
        (1, 0.666667, 1, None, None, None),
        (2, 0.833333, 0.333333, -0.6, "sam", "wanted"),  # the change is on the pages of release 1
    ]
    assert lake.table("name_scores")["name"].to_pylist() == ["alex rivera"]
    assert invoke(lake, "approve").exit_code == 2

    assert not lake.rollback(1).warnings
    (warning,) = lake.rollback(2).warnings
    assert "let through" in warning


def test_a_hard_new_crawl_or_a_fall_within_the_tolerance_stops_nothing(lake, add, gold):
    add(PAGES, evaluate={"gold": gold})
    strangers = [
        corpus.annotated(f"{topic}-5", f"[{corpus.NAME}] {topic}") for topic in corpus.TOPICS
    ]
    assert not add(strangers, "hard", evaluate={"gold": gold}).warnings
    assert lake.sql("SELECT bcubed_f < 1, change FROM scores WHERE release = 2").to_pylist()[0] == {
        "(bcubed_f < 1)": True,
        "change": 0,
    }
    assert lake.rebuild(
        {"method": "linkgraph", "evaluate": {"gold": gold, "tolerance": 0.7}} | SPLITTING
    ).published


def test_evaluate_counts_absent_pages_as_missing_and_shows_the_rest_apart(lake, add, gold):
    add(PAGES)
    found = json.loads(invoke(lake, "evaluate", "--gold", gold, "--json").stdout)
    assert (found["missing"], found["coverage"], found["bcubed_recall"]) == (6, 0.666667, 0.5)
    assert [(part["scope"], part["bcubed_f"]) for part in found["parts"]] == [("covered", 1)]
    shown = invoke(lake, "evaluate", "--gold", gold, "--names").stdout
    assert "all in one" in shown and "66.7%" in shown
    lake.correct("not-a-name", ("pilot-0", corpus.NAME), reason="a test")
    assert lake.evaluate(gold).summary["missing"] == 7


def test_the_worst_names_come_with_their_merges_and_splits(lake, add, tmp_path):
    add(PAGES)
    ids = corpus.ids(lake)
    gold = tmp_path / "gold.tsv"
    groups = [["potter-0", "potter-1", "potter-2", "pilot-0"], ["potter-3"]]
    rows = [f"{doc}\t{corpus.NAME}\t{n}\n" for n, docs in enumerate(groups) for doc in docs]
    gold.write_text("doc_id\tname\tentity\n" + "".join(rows))
    (worst,) = lake.evaluate(gold).worst
    assert worst["merges"] == [
        {"entity_id": ids["potter-0"], "parts": 2, "largest": {"0": 3, "1": 1}}
    ]
    assert worst["splits"] == [
        {"entity": "0", "parts": 2, "largest": {ids["potter-0"]: 3, ids["pilot-0"]: 1}}
    ]


def test_scores_keep_no_forgotten_name_that_the_users_gold_still_has(lake, add, gold):
    add(PAGES, evaluate={"gold": gold})
    assert lake.forget(names=[corpus.NAME]).published
    lake.vacuum()
    for entry in lake.storage.entries("data"):
        assert (
            "rivera" not in str(pq.read_table(lake.storage.locate(entry.path)).to_pylist()).lower()
        )
