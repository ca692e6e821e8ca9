import json
import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ned_ops.errors import InputError
from ned_ops.methods.adaptive.joining import GROUP
from ned_ops.methods.adaptive.method import Adaptive
from ned_ops.methods.adaptive.model import SHIPPED, load_model
from ned_ops.settings.adaptive import AdaptiveSettings
from tests.corpus import NAME, TOPICS, annotated, ids, page, pages
from tests.features.describing import features
from tests.methods.adaptive_batches import METHOD, batch, clustered, partition, weighed


def topics(doc_ids):
    return partition([doc_id.split("-")[0] for doc_id in doc_ids])


def stranger(entity, number):
    """A page on one of many entities, each with invented words and names of its own."""
    chance = random.Random(f"{entity} {number}")
    words = " ".join(f"w{entity}x{chance.randrange(12)}" for _ in range(20))
    return annotated(
        f"e{entity}-{number}", f"[{NAME}] {words} with [Guild{entity}] and [Town{entity}]."
    )


@pytest.fixture(scope="module")
def thirty():
    return weighed(pages(range(10)))


@pytest.mark.parametrize("count", [2, 4, 30, GROUP])
@pytest.mark.parametrize("entities", [1, 2, 3])
def test_it_finds_how_many_entities_there_are(count, entities):
    records = pages(range(count), tuple(TOPICS)[:entities])
    random.Random(0).shuffle(records)
    vectors, doc_ids = weighed(records)
    assert partition(clustered(vectors).cluster) == topics(doc_ids)


@settings(max_examples=25)
@given(
    groups=st.lists(st.lists(st.integers(0, 29), min_size=1, unique=True), min_size=1, max_size=4)
)
def test_a_group_ignores_the_rest_of_its_batch(thirty, groups):
    together, first = clustered(thirty[0], *groups), 0
    for group in groups:
        alone, rows = clustered(thirty[0], group), slice(first, first + len(group))
        assert (together.cluster[rows] - first == alone.cluster).all()
        assert (together.facet[rows] - first == alone.facet).all()
        assert (together.confidence[rows] == alone.confidence).all()
        assert (alone.cluster[alone.facet] == alone.cluster).all()
        assert all(members[0] == alone.cluster[members[0]] for members in partition(alone.cluster))
        assert ((alone.confidence >= 0) & (alone.confidence <= 1)).all()
        first += len(group)


def test_vectors_do_not_depend_on_how_documents_are_cut_up(thirty, monkeypatch):
    monkeypatch.setattr("ned_ops.methods.adaptive.weights._AT_ONCE", 7)
    assert weighed(pages(range(10)))[0] == thirty[0]


def test_parts_are_joined_without_losing_rare_entities():
    sizes = [400, 200, *[2] * 350]
    records = [stranger(entity, n) for entity, size in enumerate(sizes) for n in range(size)]
    random.Random(0).shuffle(records)
    vectors, doc_ids = weighed(records)
    parts = clustered(vectors, *np.array_split(np.arange(len(records)), 26)).cluster
    assert len(set(parts)) > 2 * GROUP
    assert partition(
        METHOD.recluster(batch(vectors), parts, np.bincount(parts)[parts]).label
    ) == topics(doc_ids)


def test_a_late_mention_joins_its_stored_entity():
    vectors, doc_ids = weighed(
        [*pages(range(20), ("potter", "pilot")), page("pilot", 99), page("judge", 0)]
    )
    label, size = (
        np.repeat([0, 20, 40, 41], [20, 20, 1, 1]),
        np.repeat([900_000, 20, 1], [20, 20, 2]),
    )
    joined = METHOD.recluster(batch(vectors), label, size)
    assert partition(joined.label) == topics(doc_ids)
    assert np.isnan(joined.confidence[:40]).all() and (joined.confidence[40:] > 0.5).all()


@pytest.mark.parametrize(
    ("one", "other", "together"),
    [
        ("Alex H. Rivera", "Alex Rivera", True),
        ("Alex W. Rivera", "Alex H. W. Rivera", False),
        ("Alex Rivera Jr.", "Alex Rivera Sr.", False),
    ],
)
def test_name_parts_overrule_context(one, other, together):
    records = [page("potter", n, [one, other, NAME][n % 3]) for n in range(12)]
    vectors = weighed(records)[0]
    label = clustered(vectors).cluster
    assert bool(set(label[0::3]) & set(label[1::3])) == together
    assert len(set(label)) == 2 - together
    found = METHOD.explain(vectors, np.array([0]), np.array([1]))
    assert (found.score > found.threshold) == together
    assert together or "differ" in found.evidence[0].note


def test_another_languages_common_words_join_nothing():
    records = [stranger(entity, n) for entity in range(6) for n in range(10)]
    for record in records:
        record["text"] += " de la les une dans avec sont ainsi aussi depuis lorsque ceux leurs" * 3
    vectors, doc_ids = weighed(records)
    assert partition(clustered(vectors).cluster) == topics(doc_ids)


def test_pages_without_words_are_still_assigned():
    vectors, _ = weighed([{"id": str(n), "text": "", "query": NAME} for n in range(3)])
    assert np.isfinite(clustered(vectors).confidence).all()


def test_certainty_trades_precision_for_recall_and_facets_stay(thirty):
    def run(certainty):
        return clustered(thirty[0], method=Adaptive(AdaptiveSettings(certainty=certainty)))

    assert [len(set(run(c).cluster)) for c in (1e-9, 0.5, 1 - 1e-9)] == [1, 3, 30]
    assert partition(run(1e-9).facet) == topics(thirty[1])


def with_two_entities(text):
    odd = annotated("odd", f"[{NAME}] {text}")
    return clustered(weighed([*pages(range(8), ("potter", "pilot")), odd])[0])


def test_a_page_on_two_topics_does_not_chain_them():
    label = with_two_entities("clay glaze runway flight [Kiln Yard] and [Skylark Air].").cluster
    assert partition(label[:-1]) == [list(range(8)), list(range(8, 16))]


@settings(max_examples=20)
@given(st.lists(st.sampled_from(["", "", "", " Jr.", " Sr.", " III"]), min_size=2, max_size=30))
def test_no_entity_or_facet_holds_two_suffixes(suffixes):
    found = clustered(weighed([page("potter", n, NAME + s) for n, s in enumerate(suffixes)])[0])
    assert (found.cluster[found.facet] == found.cluster).all()
    for members in partition(found.cluster):
        assert len({suffixes[row] for row in members} - {""}) <= 1
        assert found.cluster[members[0]] == members[0]


def test_two_stray_forms_do_not_split_a_large_entity():
    names = [NAME] * 20 + [f"{NAME} Jr.", f"{NAME} Sr."]
    label = clustered(weighed([page("potter", n, name) for n, name in enumerate(names)])[0]).cluster
    assert len(set(label[:20])) == 1 and label[20] != label[21]


def test_an_explanation_adds_up_and_names_what_is_shared(thirty):
    same, apart = (METHOD.explain(thirty[0], np.array([0]), np.array([row])) for row in (1, 10))
    assert same.score > same.threshold > apart.score
    for found in (same, apart):
        assert sum(evidence.weight for evidence in found.evidence) == pytest.approx(found.score)
    words = next(e for e in same.evidence if e.feature == "words on the page")
    assert words.weight > 0 and set(words.shared) & set(features(TOPICS["potter"][1]))
    assert not set(words.shared) & set(features(NAME))


@pytest.mark.parametrize(
    "damage",
    [
        lambda model: "not json",
        lambda model: [],
        lambda model: model | {"format": "another"},
        lambda model: model | {"merging": model["confidence"]},
        lambda model: model | {"rule": model["rule"][:-1]},
        lambda model: model | {"merging": model["merging"][:2]},
        lambda model: model | {"trust": float("nan")},
    ],
)
def test_a_damaged_model_is_refused(tmp_path, damage):
    path = tmp_path / "model.json"
    path.write_text(json.dumps(damage(json.loads(SHIPPED.read_text()))))
    with pytest.raises(InputError, match="ned-ops train"):
        load_model(path)


def test_crawl_by_crawl_it_agrees_with_the_topics(lake, add):
    for week in range(2):
        add(pages(range(4 * week, 4 * week + 4)), f"week-{week}", method="adaptive", part_size=5)
    found = ids(lake)
    assert partition(list(found.values())) == topics(found)


def test_a_late_mention_is_rated_against_the_stored_entities(lake, add):
    add(pages(range(8), ("potter", "pilot")), "week-0", method="adaptive")
    before = {(r["doc_id"], r["name"]): r["confidence"] for r in lake.table().to_pylist()}
    for week, late in enumerate([page("pilot", 50), annotated("vague", f"[{NAME}] is here.")], 1):
        add([late], f"week-{week}", method="adaptive")
    after = {(r["doc_id"], r["name"]): r["confidence"] for r in lake.table().to_pylist()}
    assert 0 < after["vague", NAME] != after["pilot-50", NAME] > 0.5
    assert before.items() <= after.items()
