import csv
import io
import json
import subprocess
import sys
import tomllib

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from click.testing import CliRunner

from ned_ops import sample
from ned_ops.cli import COMMANDS, main
from ned_ops.settings import Settings
from ned_ops.settings.model import MethodName
from tests.corpus import NAME, annotated, ids, page, pages, write

HOSTILE = "=cmd|' /C calc'!A0\x1b[2J"


@pytest.fixture
def cli(lake):
    def cli(*arguments, status=0):
        result = CliRunner().invoke(
            main,
            list(map(str, arguments)),
            env={"NED_OPS_LAKE": lake.storage.url},
            catch_exceptions=False,
        )
        assert result.exit_code == status, result.output
        return result

    return cli


def test_the_main_job(cli, tmp_path):
    ran = cli("run", write(tmp_path / "a.jsonl", pages(range(4))), "--crawl", "2026-11")
    assert "Published release 1" in ran.stdout
    assert "extract" in ran.stderr
    status = json.loads(cli("status", "--json").stdout)
    expected = {"release": 1, "crawls": ["2026-11"], "documents": 12, "mentions": 60, "rejected": 0}
    assert expected.items() <= status.items()
    assert "2026-11-01" in cli("status").stdout

    gold = ["doc_id\tname\tentity", *(f"{d['id']}\t{NAME}\t{d['id'][:3]}" for d in pages(range(4)))]
    scores = json.loads(
        cli("evaluate", "--gold", write(tmp_path / "gold.tsv", gold), "--json").stdout
    )
    assert scores["bcubed_f"] == 1
    printed = cli("evaluate", "--gold", tmp_path / "gold.tsv", "--names").stdout
    assert printed.splitlines()[-1].split()[:5] == ["alex", "rivera", "12", "0", "1.0000"]

    found = cli("lookup", "alex", "rivera").stdout
    assert "3 entities" in found
    assert "Kiln Yard" in found
    assert "https://potter" in found
    for near in ("Alex Riviera", "Dr. Rivera, Alex"):
        assert f"Similar names: {NAME}" in cli("lookup", near).stdout
    assert json.loads(cli("sql", "SELECT count(*) AS n FROM assignments", "--json").stdout) == [
        {"n": 60}
    ]


def test_every_format_exports_the_same_rows(cli, add, tmp_path):
    add(pages([0, 1]))
    for suffix in ("jsonl", "csv", "parquet"):
        cli("export", "-o", tmp_path / "out" / f"a.{suffix}")
    lines = (tmp_path / "out" / "a.jsonl").read_text()
    assert lines == cli("export").stdout
    tables = (
        map(json.loads, lines.splitlines()),
        csv.DictReader(io.StringIO((tmp_path / "out" / "a.csv").read_text())),
        pq.read_table(tmp_path / "out" / "a.parquet").to_pylist(),
    )
    columns = ("crawl", "doc_id", "url", "name", "entity_id")
    first, *others = ([[row[c] for c in columns] for row in table] for table in tables)
    assert len(first) == 30
    assert others == [first, first]


@pytest.mark.parametrize(("name", "format"), [("a.csv.gz", "csv"), ("a.jsonl.zst", "jsonl")])
def test_an_export_is_compressed_if_its_name_says_so(cli, add, tmp_path, name, format):
    add(pages([0]))
    cli("export", "-o", tmp_path / name)
    with pa.input_stream(tmp_path / name) as unpacked:
        assert unpacked.read() == cli("export", "--format", format).stdout_bytes


def test_a_name_is_found_in_any_spelling_that_folds_to_it(cli, add):
    add([annotated("a", "[Straße der Oﬃziere]")])
    assert "1 entity" in cli("lookup", "STRASSE  DER OFFIZIERE").stdout


def test_a_documents_other_fields_are_exported_with_it(cli, add):
    other = {
        "licence": "CC0",
        "rank": 3,
        "meta": {"a.b": [1]},
        'odd "/~ key': -1.5,
        "crawl": "theirs",
    }
    add([page("potter", 0, **other), page("pilot", 0, rank="high")])
    rows = map(json.loads, cli("export", "--table", "documents").stdout.splitlines())
    row = next(row for row in rows if row["doc_id"] == "potter-0")
    assert {key: row[key] for key in other} == other | {"crawl": "2026-01"}
    assert json.loads(row["extra"])["crawl"] == "theirs"


def test_crawled_text_stays_text(cli, add, lake):
    add([annotated("-1", f"[{HOSTILE.replace('[', '')}] [{NAME}]", title=HOSTILE)])
    rows = list(csv.DictReader(io.StringIO(cli("export", "--format", "csv").stdout)))
    assert rows[0]["name"].startswith("'=cmd")
    assert rows[0]["doc_id"] == "-1"
    for arguments in (("lookup", NAME), ("sql", "FROM documents")):
        shown = (
            CliRunner().invoke(main, [*arguments, "--lake", lake.storage.url], color=True).output
        )
        assert "calc" in shown
        assert "\x1b" not in shown


def test_entities_have_labels_history_and_wikipedia_titles(lake, add):
    link = {"links": ["http://en.m.wikipedia.org/wiki/Alex_Rivera_%28potter%29#Life"]}
    add([page("potter", n, **link) for n in range(2)] + [page("pilot", 0, **link)], "2026-02")
    add([page("potter", 5, name=NAME.upper())], "2026-01")
    found = {row["entity_id"]: row for row in lake.table("entities").to_pylist()}
    potter = found[ids(lake)["potter-0"]]
    assert (potter["label"], potter["aliases"]) == (NAME, [NAME.upper()])
    assert (potter["first_crawl"], potter["last_crawl"]) == ("2026-01", "2026-02")
    assert dict(potter["mentions_by_crawl"]) == {"2026-01": 1, "2026-02": 2}
    assert potter["wikipedia_title"] == "Alex Rivera (potter)"
    assert found[ids(lake)["pilot-0"]]["wikipedia_title"] is None
    mention = next(row for row in lake.table("mentions").to_pylist() if row["name"] == NAME)
    assert (mention["starts"], mention["snippet"][: len(NAME)]) == ([0], NAME)


@pytest.mark.parametrize("method", MethodName.__args__)
def test_explain_gives_the_evidence_in_words(cli, add, method):
    add(pages(range(5)), method=method)
    together = cli("explain", NAME, "potter-0", "potter-1").stdout
    assert "Together." in together
    assert any(name in together.partition("Comparing")[2] for name in ("Kiln Yard", "Harrowmere"))
    assert "Apart." in cli("explain", NAME, "potter-0", "judge-1").stdout
    assert (
        "too unlike"
        in cli("explain", NAME, "judge-0", "judge-1", "--other-name", "Bar Council").stdout
    )


@pytest.mark.parametrize("method", ["adaptive", "evidence"])
def test_explain_leads_with_a_conflict_of_names(cli, add, method):
    son, father = f"{NAME} Jr.", f"{NAME} Sr."
    add([page("potter", n, name) for n, name in enumerate([son, father] * 2)], method=method)
    said = cli("explain", son, "potter-0", "potter-1", "--other-name", father).stdout
    assert "Apart. A merge is ruled out: the suffixes differ." in said


def test_changed_documents_are_those_of_new_replaced_and_removed_crawls(lake, add):
    for n, crawl in enumerate(("kept", "replaced", "removed")):
        add([page("potter", n), page("judge", n)], crawl)
    add([page("potter", 1), page("pilot", 1)], "replaced")
    lake.remove("removed")
    changes = lake.table("documents", since=3).select(["op", "doc_id"]).to_pylist()
    # The replaced crawl came in another file, which its rows name.
    assert sorted(f"{row['op']} {row['doc_id']}" for row in changes) == [
        *("delete judge-1", "delete judge-2", "delete potter-2"),
        *("upsert pilot-1", "upsert potter-1"),
    ]


def test_forgetting_what_the_lake_lacks_is_pointed_out(cli, add):
    add(pages([0]))
    result = cli("forget", "--page", "pottre-0", "--page", "judge-0", "--json")
    (warning,) = json.loads(result.stdout)["warnings"]
    assert "pottre-0" in warning
    assert warning in result.stderr


def test_history_can_be_read_corrected_and_undone(cli, add, lake):
    add(pages([0, 1]))
    retired = ids(lake)
    cli("correct", "same", NAME, "potter-0", "judge-0", "--reason", "one person")
    (gone,) = set(retired.values()) - set(ids(lake).values())
    assert "was retired" in cli("lookup", gone.upper()).stdout
    assert cli("export", "--since", 1).stdout.count('"upsert"') == 2
    assert "one person" in cli("corrections").stdout
    cli("correct", "undo", 1, "--reason", "no")
    cli("rollback", 1)
    assert ids(lake) == retired
    cli("remove", "2026-01")
    assert cli("export").stdout == ""
    assert json.loads(cli("status", "--release", 2, "--json").stdout)["documents"] == 6
    assert "removed 2026-01" in cli("releases").stdout
    assert "Would delete 4 releases" in cli("vacuum", "--keep", 1, "--days", 0, "--dry-run").stdout
    assert "0 faults" in cli("verify").stdout


@pytest.mark.parametrize(
    ("arguments", "status", "says"),
    [
        (["run", "no-such-file.jsonl"], 1, "no-such-file.jsonl"),
        (["run", "x", "--method", "magic"], 2, "linkgraph"),
        (["run", "x", "--set", "part_sise=3"], 2, "part_sise"),
        (["run", "x", "--config", "none.toml"], 2, "none.toml"),
        (["status", "--lake", "no-such-lake"], 1, "no lake"),
        (["status", "--release", "9"], 1, "no release 9"),
        (["export", "--table", "entitys"], 2, "entities"),
        (["export", "-o", "out.xlsx"], 2, "--format"),
        (["sql", "SELECT nope FROM assignments"], 2, "nope"),
        (["sql", "SELECT labl FROM entities"], 2, '"label"'),
        (["sql", "FROM entitys"], 2, "The tables are"),
        (["sql", "FROM read_csv('none.csv')"], 2, "none.csv"),
        (["export", "-o", "nowhere://a/b.csv"], 1, "nowhere"),
        (["run", "x", "--set", "read.encoding=hex"], 2, "not a text encoding"),
        (["evaluate", "--gold", sample.GOLD], 1, "No doc_id of that gold"),
        (["evaluate", "--gold", "none.tsv"], 1, "none.tsv"),
        (["remove", "1999"], 2, "2026-01"),
        (["forget"], 2, "Say what"),
    ],
)
def test_mistakes_get_one_line_that_helps(cli, add, arguments, status, says):
    add(pages([0]))
    result = cli(*arguments, status=status)
    assert says in result.stderr
    assert (result.stdout, result.stderr.count("\n")) == ("", 1)


def test_settings_come_from_the_file_then_the_environment_then_flags(cli, tmp_path, monkeypatch):
    printed = cli("settings").stdout
    assert Settings.model_validate(tomllib.loads(printed)) == Settings()
    config = write(
        tmp_path / "c.toml",
        ["shards = 2", "part_size = 9", "[linkgraph]", "k_pos = 2", "s_min = 0.5"],
    )
    monkeypatch.setenv("NED_OPS_LINKGRAPH__K_POS", "3")
    monkeypatch.setenv("NED_OPS_SHARDS", "3")
    found = json.loads(cli("settings", "--json", "--config", config, "--shards", 4).stdout)
    assert (found["part_size"], found["shards"]) == (9, 4)
    assert (found["linkgraph"]["k_pos"], found["linkgraph"]["s_min"]) == (3, 0.5)


def test_help_imports_nothing_slow():
    script = """if True:
        import sys, ned_ops.cli
        ned_ops.cli.main(["--help"], standalone_mode=False)
        print(*sys.modules)"""
    printed = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    ).stdout
    assert all(command in printed for command in COMMANDS)
    assert not {"numpy", "pyarrow", "duckdb", "airflow", "pydantic"} & set(printed.split())
