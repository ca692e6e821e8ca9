import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ned_ops.methods.adaptive.joining import GROUP
from tests.corpus import ids, page
from tests.methods.adaptive_batches import METHOD, batch, clustered, partition, weighed

TOWN = "Harbourton"


def towns(regions, first=0):
    """Pages on one topic, so that only the region tells their towns apart."""
    records = []
    for number, region in enumerate(regions, first):
        record = page("potter", number, TOWN)
        after = f", {region}." if region else "."
        record["text"] = TOWN + after + record["text"][len(TOWN) :]
        others = [{k: at + len(after) for k, at in span.items()} for span in record["spans"][1:]]
        records.append(record | {"spans": [record["spans"][0] | {"label": "LOC"}, *others]})
    return records


def weighed_towns(regions):
    return weighed(towns(regions), TOWN)[0]


@settings(max_examples=20)
@given(st.lists(st.sampled_from(["", "", "Maine", "Oregon", "Peru"]), min_size=2, max_size=30))
def test_no_entity_or_facet_lies_in_two_regions(regions):
    found = clustered(weighed_towns(regions))
    assert (found.cluster[found.facet] == found.cluster).all()
    for members in partition(found.cluster):
        assert len({regions[row] for row in members} - {""}) <= 1


def test_a_wider_region_parts_nothing():
    assert len(set(clustered(weighed_towns(["Maine", "USA", "", "ME"] * 3)).cluster)) == 1


@pytest.mark.parametrize("count", [40, 3 * GROUP])
def test_a_rare_namesake_leaves_a_famous_town_whole(count):
    regions = [
        "Ontario" if n in (3, count - 2) else "" if n % 12 else "England" for n in range(count)
    ]
    found = partition(clustered(weighed_towns(regions)).cluster)
    assert found[1:] == [[3, count - 2]]


def test_one_pages_slip_does_not_keep_large_clusters_apart():
    vectors = weighed_towns(["England", *[""] * 19, "Ontario", *[""] * 19])
    joined = METHOD.recluster(batch(vectors), np.repeat([0, 20], 20), np.full(40, 500))
    assert len(set(joined.label)) == 1


def test_a_later_crawl_is_kept_apart_and_explain_says_why(add, lake):
    add(towns(["Maine"] * 20), method="adaptive")
    add(towns(["Oregon", "Maine"], 20), "2026-02", method="adaptive")
    entity = ids(lake, TOWN)
    assert entity["potter-0"] == entity["potter-21"] != entity["potter-20"]
    found = lake.explain(("potter-0", TOWN), ("potter-20", TOWN))
    assert "regions differ" in found.comparisons[0].evidence[0].note
    assert found.verdict == "A merge is ruled out: the regions differ."
