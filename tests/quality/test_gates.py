import json

import pyarrow as pa
import pytest

from ned_ops import GateError, UsageError
from ned_ops.lake.output import Output
from ned_ops.stages.flows import FLOWS
from ned_ops.stages.identify import Identify
from tests.corpus import annotated, page, pages, write


def lose(table):
    return table[1:]


def double(table):
    return pa.concat_tables([table, table[:1]])


def setting(column, value):
    def change(table):
        field = table.schema.field(column)
        values = pa.array([value] * len(table), field.type)
        return table.set_column(table.schema.get_field_index(column), field, values)

    return change


# The suite, the table that a faulty stage writes, the fault, and the check that must catch it.
FAULTS = [
    ("funnel", "records", lose, "Every record became"),
    ("rejects", "rejects", setting("reason", None), "has its reason"),
    ("casing", "casing", double, "counted once"),
    ("documents", "documents", lose, "was lost"),
    ("documents", "documents", double, "there twice"),
    ("mentions", "mentions", double, "there twice"),
    ("mentions", "mentions", lose, "was lost"),
    ("mentions", "mentions", setting("name", ""), "has a name"),
    ("mentions", "mentions", setting("page", 7), "in a document"),
    ("signatures", "signatures", lose, "has a signature"),
    ("statistics", "statistics", setting("count", 0), "positive"),
    ("routes", "routes", lose, "has a part"),
    ("routes", "routes", setting("part", 0), "larger than"),
    ("routed", "routed", double, "lost or doubled"),
    ("clustered", "clustered", lose, "was lost"),
    ("clustered", "clustered", double, "was doubled"),
    ("clustered", "clustered", setting("confidence", 1.5), "between 0 and 1"),
    ("merges", "merges", lose, "was considered"),
    ("resolved", "resolved", lose, "was lost"),
    ("resolved", "resolved", double, "two entities"),
    ("lineage", "lineage", setting("event", "eloped"), "known kind"),
    ("assignments", "members", lose, "has one entity"),
    ("assignments", "clusters", lose, "has one entity"),
]


@pytest.mark.parametrize(("suite", "table", "fault", "check"), FAULTS)
def test_each_suite_stops_a_faulty_stage(lake, add, monkeypatch, suite, table, fault, check):
    add(pages([0]), part_size=4)
    write_table = Output.write

    def faulty(self, name, rows):
        if name == table:
            rows = fault(rows if isinstance(rows, pa.Table) else rows.read_all())
        return write_table(self, name, rows)

    monkeypatch.setattr(Output, "write", faulty)
    untagged = {"id": "plain", "text": "They met Ada Quill in the town of Eastwick."}
    with pytest.raises(GateError, match=f"(?m)^{suite}: .*{check}"):
        add([*pages([1, 2, 3]), page("judge", 1), untagged, "{oops"], part_size=4)
    assert lake.status().release == 1


def test_every_suite_up_to_identify_is_shown_to_fail():
    stages = [*FLOWS["ingest"], *FLOWS["resolve"]]
    last = next(n for n, stage in enumerate(stages) if isinstance(stage, Identify))
    suites = {suite for stage in stages[: last + 1] for suite in stage.suites}
    assert suites <= {fault[0] for fault in FAULTS} | {"trend"}  # see test_trend.py


def test_a_stop_says_which_check_what_was_seen_and_some_rows(lake, add):
    with pytest.raises(GateError) as stop:
        add([*pages([0]), *["{oops"] * 8])
    message = str(stop.value)
    assert "max_reject_rate" in message
    assert "8 offending rows" in message
    assert message.count('position="line') == 5
    assert lake.status().release is None
    stored = [row for row in lake.table("gates").to_pylist() if row["outcome"] == "stopped"]
    assert [(row["stage"], row["crawls"], len(row["rows"])) for row in stored] == [
        ("read", ["2026-01"], 5)
    ]
    assert add([*pages([0]), *["{oops"] * 8], **{"gates.max_reject_rate": 1}).published


def test_an_empty_crawl_is_never_green(lake, tmp_path):
    for part in range(2):
        write(tmp_path / "crawl" / f"part-{part}.jsonl", [])
    with pytest.raises(GateError, match="at least one document"):
        lake.run(tmp_path / "crawl")


def own_suite(tmp_path, name, *expectations, **fields):
    folder = tmp_path / "suites"
    folder.mkdir(exist_ok=True)
    (folder / name).write_text(json.dumps({"expectations": expectations, **fields}))
    return {"gates.suites": [str(folder)]}


HAS_URL = {"type": "expect_column_values_to_not_be_null", "kwargs": {"column": "url"}}


def test_a_users_suite_stops_or_warns(add, tmp_path):
    documents = [*pages([0]), annotated("homeless", "[Eastwick]")]
    with pytest.raises(GateError, match=r"(?s)1 of 4 rows.*homeless"):
        add(documents, **own_suite(tmp_path, "documents.json", HAS_URL))
    outcome = add(
        documents, **own_suite(tmp_path, "documents.json", HAS_URL | {"severity": "warning"})
    )
    assert outcome.published
    assert "homeless" in outcome.warnings[0]


@pytest.mark.parametrize(
    "broken",
    [
        {"type": "expect_column_values_to_not_be_null", "kwargs": {"column": "no_such_column"}},
        {
            "type": "unexpected_rows_expectation",
            "kwargs": {"unexpected_rows_query": "SELEC {batch}"},
        },
        {"type": "expect_miracles", "kwargs": {}},
    ],
)
def test_a_check_that_crashes_stops_even_if_it_only_warns(add, tmp_path, broken):
    suite = own_suite(
        tmp_path, "ours.json", broken | {"severity": "warning"}, meta={"table": "documents"}
    )
    with pytest.raises(GateError, match="the check itself failed"):
        add(pages([0]), **suite)


@pytest.mark.parametrize(
    ("name", "expectations"), [("docs.json", [HAS_URL]), ("documents.json", [])]
)
def test_a_suite_that_could_never_fail_is_refused(add, tmp_path, name, expectations):
    with pytest.raises(UsageError, match=name):
        add(pages([0]), **own_suite(tmp_path, name, *expectations))
