import pytest
from hypothesis import given
from hypothesis import strategies as st

from ned_ops.features.gazetteer import regions
from ned_ops.features.regions import are_apart
from tests.corpus import annotated
from tests.features.describing import described

REGIONS = dict(regions())


def region(marked, label="LOC"):
    record = annotated("d", marked)
    record["spans"] = [span | {"label": label} for span in record["spans"]]
    return described([record])[1]["region"][0].as_py()


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("She was born in [Portland], Maine.", "Maine"),
        ("[Portland], Maine, is a port.", "Maine"),
        ("She left [Portland], Maine in May.", "Maine"),
        ("She saw [Portland], Maine and went home.", "Maine"),
        ("[Portland], Maine, United States", "Maine"),
        ("[PORTLAND], Ore. — The council met.", "Oregon"),
        ("Write to [Portland], OR 97201 today.", "Oregon"),
        ("It lies in [Charleston], West Virginia.", "West Virginia"),
        ("[Portland], USA, or rather [Portland], Maine. [Portland] is small.", "Maine"),
        ("[Portland] Maine.", None),
        ("[Portland],", None),
        ("Ships call at [Portland], Canada and Mexico.", None),
        ("Ships call at [Portland], Canada, Mexico, Peru.", None),
        ("After [Stalingrad], Germany was in retreat.", None),
        ("In [Boston], Virginia Woolf is read.", None),
        ("In [Gaza], Al-Quds is read.", None),
        ("In [Portland], or, if need be, elsewhere.", None),
        ("It rains in [Alabama], Georgia.", None),
        ("[Portland], Maine, is older than [Portland], Oregon.", None),
    ],
)
def test_a_region_follows_a_place_and_a_comma(marked, expected):
    assert region(marked) == REGIONS.get(expected, 0)


def test_only_a_place_has_a_region():
    assert region("[Ada Vance], MD.", "PER") == region("[Skylark Air], Canada.", "ORG") == 0


def test_the_next_page_lends_no_region():
    records = [annotated("a", "In [Portland]"), annotated("b", ", Maine.")]
    records[0]["spans"][0]["label"] = "LOC"
    assert described(records)[1]["region"].to_pylist() == [0]


def test_every_region_is_found_by_its_name():
    assert len(REGIONS) == len(set(regions()))
    assert {name: region(f"[Harrowmere], {name}.") for name in REGIONS} == REGIONS


@pytest.mark.parametrize(
    ("one", "other", "apart"),
    [
        ("Maine", "Oregon", True),
        ("Texas", "France", True),
        ("England", "Ontario", True),
        ("Spain", "Argentina", True),
        ("Washington", "Western Australia", True),
        ("Maine", "USA", False),
        ("Scotland", "UK", False),
        ("France", "Germany", False),
        ("Georgia", "Russia", False),
        ("Georgia", "USA", False),
        ("WA", "Australia", False),
        ("DE", "Germany", False),
        ("DE", "Ohio", True),
    ],
)
def test_which_regions_rule_each_other_out(one, other, apart):
    assert are_apart(REGIONS[one], REGIONS[other]) == apart


@given(*[st.sampled_from(sorted(REGIONS.values()))] * 2)
def test_being_apart_is_mutual_and_needs_two_regions(one, other):
    assert are_apart(one, other) == are_apart(other, one)
    assert not are_apart(one, one) and not are_apart(one, 0)
