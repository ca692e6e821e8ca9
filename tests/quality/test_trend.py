import codecs
import random
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ned_ops import GateError, Lake
from ned_ops.quality.ranges import by_ratio, by_rise
from tests.corpus import TOPICS, write

SETTINGS = {"method": "linkgraph", "workers": 1}


def ordinary(seed, size=None):
    """Invented raw pages. Size, topics, sites and length all vary from crawl to crawl."""
    rng = random.Random(seed)
    mix = [rng.uniform(1, 3) for _ in TOPICS]
    documents = []
    for n in range(size or rng.randint(85, 115)):
        names, words = rng.choices(list(TOPICS.values()), mix)[0]
        text = " ".join(
            f"At the café, {who} spoke about the {' '.join(rng.choices(words.split(), k=7))}."
            for who in rng.sample(names, rng.randint(2, 5))
        )
        url = f"https://site{int(rng.expovariate(0.12))}.example.org/{seed}/{n}"
        documents.append({"url": url, "text": text})
    return documents


def rewritten(change):
    return [page | {"text": change(page["text"])} for page in ordinary("bad")]


def flooded():
    trap = [p | {"url": f"https://trap.example.org/{n}"} for n, p in enumerate(ordinary(1, 60))]
    return ordinary("bad") + trap


def run(lake, folder, documents, crawl, **settings):
    path = write(folder / f"{crawl}.jsonl", documents)
    return lake.run(path, crawl, settings=SETTINGS | settings).warnings


def trend_checks(lake):
    return [row for row in lake.table("gates").to_pylist() if row["stage"] == "trend"]


@pytest.fixture(scope="module")
def three_months(tmp_path_factory):
    folder = tmp_path_factory.mktemp("history")
    lake = Lake(folder / "lake")
    for month in (1, 2, 3):
        assert not run(lake, folder, ordinary(month), f"2026-{month:02d}")
    return folder / "lake"


@pytest.fixture
def lake(three_months, tmp_path):
    return Lake(shutil.copytree(three_months, tmp_path / "lake"))


def test_eight_ordinary_crawls_pass_without_a_warning(lake, tmp_path):
    assert not trend_checks(lake)  # too little history so far
    for month in range(4, 12):
        assert not run(lake, tmp_path, ordinary(month), f"2026-{month:02d}")
    checks = trend_checks(lake)
    assert len({row["job"] for row in checks}) == 8
    assert {row["outcome"] for row in checks} == {"passed"}


@pytest.mark.parametrize(
    ("documents", "measure"),
    [
        (ordinary("bad")[::2], "documents"),
        (rewritten(str.lower), "names a page"),
        (rewritten(lambda text: text.encode().decode("latin-1")), "share of garbled pages"),
        (rewritten(lambda text: codecs.encode(text, "rot13")), "share of familiar words"),
        (flooded(), "share of the largest site"),
    ],
    ids=["half missing", "no names", "wrongly decoded", "scrambled", "flooded"],
)
def test_a_crawl_far_outside_the_recent_ones_stops_if_asked_and_else_warns(
    lake, tmp_path, documents, measure
):
    with pytest.raises(GateError, match=f'(?s)The trend gate stopped.*measure="{measure}"'):
        run(lake, tmp_path, documents, "2026-04", **{"gates.trends": "stop"})
    assert lake.status().release == 3
    warnings = run(lake, tmp_path, documents, "2026-04")
    assert any(f'measure="{measure}"' in warning for warning in warnings)
    assert lake.status().release == 4


def test_history_goes_by_date_and_an_undated_crawl_is_the_newest(lake, tmp_path):
    assert not run(lake, tmp_path, ordinary(0, 25), "2025-06")  # a backfill: nothing is before it
    (warning,) = run(lake, tmp_path, ordinary(0, 5), "trial")
    assert "4 crawls, 2025-06 to 2026-03" in warning
    assert not run(lake, tmp_path, ordinary(0, 5), "trial")  # unchanged, so not judged again
    assert not run(lake, tmp_path, ordinary(1, 5), "another", **{"gates.trends": "off"})


@given(st.lists(st.floats(0, 1).map(lambda x: round(x, 6)), min_size=1, max_size=8))
def test_the_usual_value_is_always_in_range(recent):
    for usual, low, high in (by_ratio(recent, 0.65, 3), by_rise(recent, 0.2)):
        assert low <= usual <= high


def test_one_bad_crawl_excuses_no_other_but_a_varying_feed_does():
    assert by_ratio([100, 104, 50, 98, 101], 0.65, 3).low > 50
    assert by_ratio([100, 40, 220, 60, 150], 0.65, 3).low < 50
