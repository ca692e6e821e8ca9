"""From dumps and crawls to gold, through the real stages and gates."""

import gzip
import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from click.testing import CliRunner

from ned_ops import GateError, InputError, Lake, UsageError
from ned_ops.cli import main
from ned_ops.lake.gold import load_wikipedia
from ned_ops.lake.parquet import read_parquet
from ned_ops.readers.gold import read_gold
from tests import corpus
from tests.gold import wikis
from tests.gold.wikis import URL, VELDA

SETTINGS = {"method": "linkgraph", "workers": 1}
EXPECTED = {
    ("Velda", "Velda", "seed"),
    ("Orlony", "Velda", "in"),
    ("Lantern_Fair", "Velda", "in"),
    ("Senn", "Velda", "out"),
    ("Velda_(mythology)", "Velda (mythology)", "seed"),
    ("Ilune", "Velda (mythology)", "in"),
    ("Amber_Isle", "Velda (mythology)", "in"),
    ("Velda,_Tarnshire", "Velda, Tarnshire", "seed"),
    ("Heron_Records", "Velda Marsh", "in"),
}


def stored(lake):
    return read_parquet(lake.storage, load_wikipedia(lake.storage).tables["gold"][0]).to_pylist()


def brief(rows, source="wikipedia"):
    chosen = (row for row in rows if row["source"] == source)
    return {(row["doc_id"].removeprefix(URL), row["entity"], row["direction"]) for row in chosen}


def linking(doc_id, *links, text="A week in [Velda].", **fields):
    return corpus.annotated(doc_id, text, links=list(links), **fields)


@pytest.fixture
def dump(tmp_path):
    return wikis.write(tmp_path / "dump.xml.bz2", VELDA)


def test_the_command_builds_gold_and_says_what_each_step_kept(dump, tmp_path):
    lake, output = str(tmp_path / "lake"), tmp_path / "gold.tsv"
    result = CliRunner().invoke(main, ["gold", str(dump), "--lake", lake, "-o", output, "--json"])
    report = json.loads(result.stdout)
    assert brief(stored(Lake(lake))) == EXPECTED
    assert len(read_gold(output)) == report["mentions"] == len(EXPECTED)
    assert [list(step.values())[2:] for step in report["steps"][:3]] == [
        [3, 3, 3, 3],
        [7, 6, 5, 5],  # Mills has only a longer name, and Twin towns two seeds
        [2, 1, 1, 1],  # Wool Hall has no mention
    ]
    assert report["dump"]["seeds without a page"] == 1
    assert [row["names"] for row in report["entropy"]] == [0, 0, 0, 1]
    again = CliRunner().invoke(main, ["gold", "--lake", lake])
    assert "Gold: 9 mentions of 4 entities under 1 name." in again.stdout


def test_slices_files_and_their_order_change_nothing(lake, tmp_path):
    folder = tmp_path / "dumps"
    folder.mkdir()
    pages = [wikis.page(*item) for item in reversed(VELDA.items())]
    outdated = wikis.page("Senn", "It is near [[Velda (mythology)|Velda]].", year=2005)
    wikis.write(folder / "a.xml.bz2", pages[:14])
    plain = wikis.write(tmp_path / "b.xml", [*pages[10:], outdated], version="0.8")
    (folder / "b.xml.gz").write_bytes(gzip.compress(plain.read_bytes()))
    (folder / "a-index.txt").write_text("600:1:Velda\n")
    lake.gold(folder, settings=SETTINGS | {"gold.slice_mb": 0.001})
    assert brief(stored(lake)) == EXPECTED


def test_seeds_of_a_partial_dump(lake, tmp_path):
    pages = {
        "A": 'We met in [[Orm]], Tarn, and saw [[Kel (film)|Kel]] and [["Q" Kel (a)|"Q" Kel]].',
        "B": "We met in [[Orm, Tarn|Orm]] and [[Kel (Film)|Kel]], on the [[bass (fish)|bass]].",
        "C": "We met in [[Orm, Ulm|Orm]] and [[Kel, OH|Kel]], with a [[bass (voice)|bass]].",
        "D": 'We met [[Kel (singer)|Kel]], [[Bass (voice)|Bass]] and [["Q" Kel (b)|"Q" Kel]].',
        "E": "It is by [[Kel (singer)|her]], about [[Somewhere else|Kel]].",
    }
    lake.gold(wikis.write(tmp_path / "dump.xml", pages), tmp_path / "gold.tsv", settings=SETTINGS)
    rows = read_gold(tmp_path / "gold.tsv").to_pylist()
    film = next(row["entity"] for row in rows if row["entity"].lower() == "kel (film)")
    assert {(row["doc_id"].removeprefix(URL), row["entity"]) for row in rows} == {
        *[("A", "Orm"), ("C", "Orm, Ulm"), ("A", film), ("B", film), ("D", "Kel (singer)")],
        *[("A", '"Q" Kel (a)'), ("D", '"Q" Kel (b)')],
    }


def test_a_name_takes_its_gold_from_one_wiki(lake, dump, tmp_path):
    pages = {"Velda": "Velda ist da.", "Velda (Sage)": "Velda war da.", "Ulm": "Ulm ist da."}
    pages |= {"Ulm (Fluss)": "Ulm fließt.", "Ulm (Begriffsklärung)": "* [[Ulm]]"}
    german = wikis.write(tmp_path / "de.xml", pages, host="de.wikipedia.org")
    lake.gold([dump, german], settings=SETTINGS)
    hosts = {(row["name"], row["doc_id"].split("/")[2], row["entity"]) for row in stored(lake)}
    assert {row[:2] for row in hosts} == {
        ("Velda", "en.wikipedia.org"),
        ("Ulm", "de.wikipedia.org"),
    }
    assert {entity for name, _, entity in hosts if name == "Ulm"} == {"Ulm", "Ulm (Fluss)"}


def test_new_crawls_and_dumps_refresh_the_gold(lake, add, tmp_path):
    pages = VELDA | {"Velda, Tarnshire": "Velda is a town. [http://www.velda.example/ Its site]"}
    add([linking("mobile", "http://en.m.wikipedia.org/wiki/Velda_%28mythology%29#Life")], "one")
    lake.gold(wikis.write(tmp_path / "dump.xml", pages), settings=SETTINGS)
    second = [
        linking("redirected", f"{URL}City_of_Lamps"),
        linking("both", f"{URL}Velda", f"{URL}Velda,_Tarnshire"),
        linking("silent", f"{URL}Velda", text="A week in [Orlony]."),
        linking("site", url="https://velda.example"),
        linking("copy", url="http://en.wikipedia.org/wiki/Velda"),
        linking("list", f"{URL}Velda", url=f"{URL}Velda_%28disambiguation%29"),
    ]
    assert not add(second, "two").warnings
    gold = lake.table("gold").to_pylist()
    assert brief(gold) == EXPECTED
    assert brief(gold, "crawl") == {
        ("mobile", "Velda (mythology)", "in"),
        ("redirected", "Velda", "in"),
        ("site", "Velda, Tarnshire", "out"),
        ("copy", "Velda", "seed"),
    }
    (warning,) = add([linking("plain")], "three").warnings
    assert "Crawl three has no links" in warning

    newer = pages | {"City of Lamps": "#REDIRECT [[Velda, Tarnshire]]"}
    lake.gold(wikis.write(tmp_path / "newer.xml", newer), settings=SETTINGS)
    lake.vacuum(keep=1, days=0)
    assert ("redirected", "Velda, Tarnshire", "in") in brief(
        lake.table("gold").to_pylist(), "crawl"
    )
    scores = lake.sql(
        "SELECT release, gold, coverage, mentions FROM scores ORDER BY ALL"
    ).to_pylist()
    assert [tuple(row.values()) for row in scores] == [
        row
        for release, mentions in ((1, 1), (2, 4), (3, 4))
        for row in ((release, "crawl", 1, mentions), (release, "wikipedia", 0, 0))
    ]


def test_one_dump_alone_gives_scores_and_forgetting_reaches_them(lake, dump):
    lake.run(dump, "wiki", settings=SETTINGS)
    report = lake.gold(dump, settings=SETTINGS)
    assert [(row["scope"], row["mentions"]) for row in report.scores] == [
        ("covered", 9),
        ("found", 4),
    ]
    assert lake.evaluate().summary["missing"] == 5  # the pages that name Velda without a link
    assert not report.warnings

    lake.forget(pages=[f"{URL}Lantern_Fair"], names=["Velda Marsh"])
    lake.gold(wikis.write(dump, VELDA | {"New": "x"}), settings=SETTINGS)
    assert not lake.vacuum().forgotten_remains
    assert brief(lake.table("gold").to_pylist()) == {
        row for row in EXPECTED if row[0] not in ("Lantern_Fair", "Heron_Records")
    }
    for entry in lake.storage.entries("data"):
        held = str(pq.read_table(lake.storage.locate(entry.path)).to_pylist())
        assert "Lantern_Fair" not in held and "Velda Marsh" not in held, entry.path


@pytest.mark.parametrize("host", ["en.wikipedia.org", "wiki.example.org"])
def test_link_targets_never_reach_the_features(tmp_path, host):
    def stored_features(target):
        pages = {
            f"Page {n}": f"[[{target(n)}|Velda]] and [[{target(n + 1)}|Ilune]] sail "
            f"[https://{host}/wiki/{target(n)} north]. {{{{see|[[{target(n)}]]}}}}"
            for n in range(4)
        }
        lake = Lake(tmp_path / target(0))
        lake.run(wikis.write(tmp_path / "dump.xml", pages, host=host), "wiki", settings=SETTINGS)
        tables = lake.manifest().all_tables()
        found = [
            read_parquet(lake.storage, tables[n][0])
            for n in ("signatures", "mentions", "statistics")
        ]
        # `page` names a version of the document, and `batch` a file. Neither is compared.
        return [t.drop_columns({"page", "batch"} & set(t.column_names)).to_pylist() for t in found]

    first, second = stored_features(lambda n: f"Sense{n}"), stored_features(lambda n: "Other")
    assert len(first[1]) == 8
    assert first == second


@pytest.mark.parametrize(
    ("content", "error", "message"),
    [
        (b'{"text": "a"}', InputError, "not a MediaWiki XML dump"),
        (wikis.header().encode() + b"<page><title>A</title><revi", InputError, "page A: cut short"),
        ((wikis.header() + wikis.page("Talk:A", "x", ns=1)).encode(), GateError, "one article"),
    ],
)
def test_bad_dumps_leave_no_gold(lake, tmp_path, content, error, message):
    (tmp_path / "dump.xml").write_bytes(content)
    with pytest.raises(error, match=message):
        lake.gold(tmp_path / "dump.xml", settings=SETTINGS)
    with pytest.raises(UsageError, match="no gold yet"):
        lake.gold(settings=SETTINGS)


def test_a_dump_without_namesakes_gives_empty_gold_and_says_so(lake, tmp_path):
    dump = wikis.write(tmp_path / "dump.xml", {"A": "[[B]]"})
    report = lake.gold(dump, tmp_path / "gold.parquet", settings=SETTINGS)
    assert pq.read_table(tmp_path / "gold.parquet")["name"].equals(
        pa.chunked_array([], pa.string())
    )
    assert "The gold is empty" in report.warnings[0]
