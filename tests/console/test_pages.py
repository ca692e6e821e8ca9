"""What the pages say, checked against the lake's own tables."""

import pytest

from ned_ops import Lake
from ned_ops.console.charts import waterfall
from ned_ops.queries.explain import Comparison, Explained, Reason, of_entities
from tests.console.hosting import HOSTILE, Console, fill
from tests.corpus import NAME, ids

pytestmark = pytest.mark.xdist_group("console pages")


@pytest.fixture(scope="module")
def lake(tmp_path_factory):
    folder = tmp_path_factory.mktemp("console")
    return fill(Lake(folder / "lake"), folder)


@pytest.fixture(scope="module")
def console(lake):
    with Console(lake) as console:
        yield console
    console.watcher.close()


def test_the_grid_leads_to_what_stopped_a_crawl(console):
    rows = console.data("/")["rows"]
    assert [(row["crawl"], row["cells"]["read"]["outcome"]) for row in rows] == [
        ("2026-03", "stopped"),
        ("2026-02", "passed"),
        ("2026-01", "warned"),
    ]
    assert list(rows[0]["cells"]) == ["read"]
    gate = console.data("/gate", job=rows[0]["cells"]["read"]["job"], stage="read")["gate"]
    check = gate["checks"][0]
    assert (check["outcome"], check["seen"]) == ("stopped", "8 offending rows")
    assert "max_reject_rate" in check["expected"]
    assert "max_reject_rate" in check["advice"]
    assert check["rows"][0]["position"] == "line 4"
    assert console.data("/crawl", id="2026-03")["funnel"] is None


def test_the_funnel_adds_up_and_rejects_can_be_browsed(console, lake):
    crawl = console.data("/crawl", id="2026-01")
    steps = ("records", "rejected", "repeats", "documents", "named_documents")
    assert [crawl["funnel"][step] for step in steps] == [10, 2, 1, 7, 7]
    assert crawl["funnel"]["assigned"] == lake.table()["crawl"].to_pylist().count("2026-01")
    assert list(crawl["reasons"].values()) == [1, 1]
    (reject,) = console.data("/crawl", id="2026-01", reason="malformed JSON")["rejects"]
    assert reject["position"] == "line 9"


def test_trends_agree_with_the_tables(console, lake):
    trends = console.data("/trends")
    points = {
        line["name"]: line["points"]
        for chart in (*trends["crawls"], *trends["releases"], *trends["scores"])
        for line in chart["series"]
    }
    sizes = lake.sql("SELECT mentions FROM entities")["mentions"].to_pylist()
    assert points["documents"] == [7, 28]
    assert points["malformed JSON"] == [1, 0]
    assert points["largest entity"][-1] == max(sizes)
    assert points["singleton share"][-1] == pytest.approx(sizes.count(1) / len(sizes))
    assert points["ned-ops"] == [1, 1]
    assert points["all in one"] == pytest.approx([0.5, 0.5])


@pytest.mark.parametrize(
    ("wanted", "found"),
    [
        ("rivera  ALEX", [NAME]),
        ("Rivera, Alex.", [NAME]),
        ("zoe angs", ["Zoë Ångström"]),
        ("%", []),
        (HOSTILE, [HOSTILE]),
    ],
)
def test_search_goes_by_words_in_any_order_case_or_accent(console, wanted, found):
    assert [row["name"] for row in console.data("/search", q=wanted)["names"]] == found


def test_a_names_entities_are_those_that_lookup_gives(console, lake):
    fields = ("entity_id", "label", "type", "mentions", "documents")
    shown = console.data("/name", name="alex  rivera")["entities"]
    looked_up = lake.lookup(NAME).to_pylist()
    assert [[e[f] for f in fields] for e in shown] == [[e[f] for f in fields] for e in looked_up]
    assert [[f["name"] for f in e["features"]] for e in shown] == [e["features"] for e in looked_up]


def test_an_entitys_page_has_all_its_mentions_in_context(console, lake):
    potter = ids(lake)["potter-0"]
    first = console.data("/search", q=f" {potter.upper()} ")
    mentions = first["mentions"] + console.data("/entity", id=potter, page=2)["mentions"]
    assert sorted(m["doc_id"] for m in mentions) == sorted(f"potter-{n}" for n in range(26))
    assert {mention["match"] for mention in mentions} == {NAME}
    assert first["mentions_by_crawl"] == {"2026-01": 2, "2026-02": 24}
    assert [site["mentions"] for site in first["sites"]] == [9, 9, 8]
    largest = first["facets"][0]
    narrowed = console.data("/entity", id=potter, facet=largest["facet_id"])
    assert narrowed["paging"]["total"] == largest["mentions"] == 24
    assert console.data("/entity", id=potter, page=99)["mentions"] == []


def test_crawled_text_is_escaped_and_offsets_count_code_points(console):
    (entity,) = console.data("/name", name="Zoë Ångström")["entities"]
    assert (entity["sample"]["match"], entity["sample"]["after"][:3]) == ("Zoë Ångström", " 😀 ")
    html = console.get("/entity", params={"id": entity["entity_id"]}).text
    assert "&lt;img src=x" in html
    assert "<img" not in html
    assert 'href="javascript' not in html


def test_two_entities_and_two_mentions_are_compared(console, lake):
    entity = ids(lake)
    apart = console.data("/compare", pick=[entity["potter-0"], entity["judge-0"]])
    assert not apart["together"]
    assert apart["evidence"][0]["title"] == "Evidence from their two entities"
    assert apart["evidence"][0]["score"] < apart["evidence"][0]["threshold"]
    mentions = console.data("/entity", id=entity["judge-0"])["mentions"][:2]
    together = console.data("/compare", pick=[mention["mention_id"] for mention in mentions])
    explained = lake.explain(*((mention["doc_id"], NAME) for mention in mentions))
    assert together["together"]
    assert together["evidence"][0]["score"] == explained.comparisons[0].score
    assert together["evidence"][0]["steps"][0]["shared"]


@pytest.mark.parametrize(
    ("of_pages", "expected"),
    [
        ("A merge is ruled out: the regions differ.", "They have too little in common."),
        ("Correction 1 by ops says so: two towns", "Correction 1 by ops says so: two towns"),
    ],
)
def test_a_conflict_of_two_sample_pages_is_no_verdict_on_their_entities(of_pages, expected):
    pages = Comparison("the two pages", "log-odds", -6, 0, [], "the regions differ")
    entities = Comparison("their two entities", "log-odds", -2, 0, [])
    given = {"method": "adaptive", "together": False, "sides": []}
    found = of_entities(Explained(**given, verdict=of_pages, comparisons=[pages, entities]))
    assert (found.verdict, found.comparisons) == (expected, [entities])


def test_a_waterfall_ends_at_the_score():
    evidence = [Reason("words", 3, "", []), Reason("site", -0.5, "", [])]
    steps = waterfall(Comparison("the two pages", "log-odds", 1.5, 0, evidence))["steps"]
    assert [step["span"] for step in steps] == [(0, -1), (-1, 2), (2, 1.5), (0, 1.5)]


def test_what_changed_between_releases(console, lake):
    assert [row["release"] for row in console.data("/releases")["releases"]] == [2, 1]
    changes = console.data("/changes", to=2)
    assert changes["crawls"]["added"] == ["2026-02"]
    upserted = lake.table(since=1)["crawl"].to_pylist()  # also old rows with a revised confidence
    assert changes["moves"]["new_mentions"] == upserted.count("2026-02") == 140
    first = console.data("/changes", to=1)
    assert first["moves"]["new_entities"] == lake.releases()[0].entities


@pytest.mark.parametrize(
    ("address", "status"),
    [
        ("/entity?id=e0000000000000000", 404),
        ("/entity?id=<b>", 404),
        ("/name?name=Nobody", 404),
        ("/name?name=%00", 404),
        ("/name", 422),
        ("/crawl?id=../lake", 404),
        ("/gate?job=1&stage=read", 404),
        ("/changes?to=9", 404),
        ("/changes?to=0", 404),
        ("/compare?pick=a&pick=b", 404),
        (f"/compare?pick=m{'0' * 32}&pick=b", 404),
        ("/review?page=0", 422),
        ("/static/app.py", 404),
    ],
)
def test_a_bad_address_gets_a_message(console, address, status):
    console.data("/search")
    assert console.get(address).status_code == status
    assert console.get(address, headers={"Accept": "application/json"}).json()["detail"]
