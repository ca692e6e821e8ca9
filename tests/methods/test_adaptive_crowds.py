"""Blocks with more clusters than the model can be shown at once."""

import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ned_ops.arrays import Ragged, group_offsets
from ned_ops.methods.adaptive import views
from ned_ops.methods.adaptive.centroids import MIX, Sums, nearest
from ned_ops.methods.adaptive.clusters import begin
from ned_ops.methods.adaptive.crowds import settle_clusters
from ned_ops.methods.adaptive.lexicon import load_lexicon
from ned_ops.methods.adaptive.merging import Room
from ned_ops.methods.adaptive.method import Adaptive
from ned_ops.methods.adaptive.similarity import Space, pair
from ned_ops.methods.adaptive.training.groups import bcubed_f
from ned_ops.settings.adaptive import AdaptiveSettings
from tests.corpus import NAME, annotated, pages
from tests.methods.adaptive_batches import METHOD, batch, clustered, partition, weighed, worded


def crowd(sizes, name=lambda entity, number: NAME):
    """Namesakes in five trades, each of whose pages has more of its trade's words than its own."""
    records = []
    for entity, size in enumerate(sizes):
        for number in range(size):
            chance = random.Random(f"{entity} {number}")
            words = [f"w{entity}x{chance.randrange(20)}" for _ in range(10)]
            words += [f"t{entity % 5}x{chance.randrange(200)}" for _ in range(12)]
            text = f"[{name(entity, number)}] {' '.join(words)}"
            records.append(annotated(f"e{entity}-{number}", text))
    random.Random(0).shuffle(records)
    vectors, doc_ids = weighed(records)
    return vectors, np.array([int(doc_id[1:].split("-")[0]) for doc_id in doc_ids])


@pytest.fixture(scope="module")
def namesakes():
    return crowd([4 + 300 // rank for rank in range(1, 121)])


def test_a_crowd_is_not_chained_by_its_trades(namesakes):
    vectors, entity = namesakes
    found = clustered(vectors)
    assert bcubed_f(found.cluster, entity) > 0.98
    assert (found.cluster[found.facet] == found.cluster).all()
    assert all(members[0] == found.cluster[members[0]] for members in partition(found.cluster))
    assert ((found.confidence > 0) & (found.confidence < 1)).all()
    beside = clustered(vectors, range(600), range(len(entity)))
    assert (beside.cluster[600:] - 600 == found.cluster).all()


@pytest.mark.parametrize("kind", ["person", "organisation", "place", "other"])
@pytest.mark.parametrize("mentions", [250, 1500])
def test_a_crowd_does_not_chain_whatever_its_name_is_of(kind, mentions):
    """The pages are English words that have nothing to do with the name, and little in common."""
    chance, lexicon = np.random.default_rng(0), load_lexicon()
    entity = chance.zipf(1.2, mentions) % 150
    own = chance.integers(2000, lexicon.unknown, (150, 300))[entity]
    words = np.hstack(
        (
            chance.permuted(own, axis=1)[:, :30],
            chance.integers(2000, lexicon.unknown, (mentions, 30)),
        )
    )
    label = clustered(worded(lexicon.features[words], kind)).cluster
    assert bcubed_f(label, entity) > 0.75


def test_a_rare_entity_forms_beside_a_vast_one_of_its_trade():
    """Each of five is a sample that stands for a million mentions. The rest came one by one."""
    vectors, entity = crowd([*[60] * 5, *[2] * 200])
    rows = np.argsort(entity, kind="stable")
    members = Ragged(np.r_[0:300:60, 300:701], rows)
    mass = np.where(np.diff(members.offsets) > 1, 10**6, 1)
    label = settle_clusters(Space.of(vectors), members, mass, 0.0, final=True).label
    assert bcubed_f(label[5:], entity[rows[300:]]) > 0.9


@pytest.mark.parametrize(("parts", "at_once"), [(3, 100_000), (3, 900)])
def test_a_crowd_is_the_same_however_it_is_cut(namesakes, monkeypatch, parts, at_once):
    monkeypatch.setattr("ned_ops.methods.adaptive.crowds.STRETCH_ROWS", at_once)
    vectors, entity = namesakes
    cut = batch(vectors, *np.array_split(np.arange(len(entity)), parts))
    first = METHOD.cluster(cut, np.zeros(parts, bool)).cluster
    label = METHOD.recluster(batch(vectors), first, np.bincount(first)[first]).label
    assert bcubed_f(label, entity) > 0.96
    assert (label[first] == label).all()
    assert all(members[0] == label[members[0]] for members in partition(label))


def test_certainty_counts_in_a_crowd_too(namesakes):
    methods = (Adaptive(AdaptiveSettings(certainty=c)) for c in (0.02, 0.5, 0.98))
    loose, usual, strict = (len(set(clustered(namesakes[0], method=m).cluster)) for m in methods)
    assert loose < usual < strict


def test_names_conflict_in_a_crowd_too():
    suffixes = ["", " Jr.", " Jr.", " Sr."]
    vectors, entity = crowd([40, *[8] * 80], lambda e, n: NAME + suffixes[n % 4 * (e == 0)])
    assert sorted(map(len, partition(clustered(vectors).cluster[entity == 0]))) == [10, 30]


@pytest.mark.parametrize("parts", [1, 30])
def test_one_entity_stays_whole_in_a_large_block(parts):
    vectors, entity = crowd([1500])
    cut = batch(vectors, *np.array_split(np.arange(len(entity)), parts))
    first = METHOD.cluster(cut, np.full(parts, parts == 1)).cluster
    label = METHOD.recluster(batch(vectors), first, np.bincount(first)[first]).label
    assert np.bincount(label).max() > 0.99 * len(entity)


@pytest.fixture(scope="module")
def twelve():
    """Their space, and each pair's wording and meaning as the model sees them."""
    space, rows = Space.of(weighed(pages(range(4)))[0]), np.arange(12)
    room = Room.for_groups(space, rows, np.array([0, 12]))
    begin(space, rows, room.inverted, False, room.clusters)
    lanes = room.clusters.sums[[[pair(one, other) for other in rows] for one in rows]]
    return space, np.dstack((lanes[..., views.ROOT_WORDING] ** 2, lanes[..., views.MEANING]))


@settings(max_examples=30)
@given(label=st.lists(st.integers(0, 3), min_size=12, max_size=12))
def test_the_nearest_centroid_is_that_of_the_pairs_of_mentions(twelve, label):
    (space, products), label = twelve, np.unique(label, return_inverse=True)[1]
    order, count = np.argsort(label, kind="stable"), label.max() + 1
    mentions = Sums.of(space, Ragged(np.arange(13), np.arange(12)))
    centres = mentions.grouped(order, group_offsets(label[order]))
    direct = Sums.of(space, Ragged(group_offsets(label[order]), order))
    assert direct.tightness() == pytest.approx(centres.tightness(), abs=1e-4)
    found = nearest(mentions, centres, np.ones(count), label, np.ones(12, np.int64))

    for one in range(12):
        others = [np.flatnonzero((label == c) & (np.arange(12) != one)) for c in range(count)]
        squares = np.array([products[rows][:, rows].sum(axis=(0, 1)) for rows in others])
        across = np.array([products[one, rows].sum(axis=0) for rows in others])
        affinity = across / np.sqrt((squares + 0.01) * (products[one, one] + 0.01)) @ MIX
        best = found.centre[one]
        assert affinity[best] == pytest.approx(affinity.max(), abs=0.01)
        assert found.size[one] == len(others[best])
        mean = views.agreement(*across[best] / len(others[best]))
        assert found.across[one] == pytest.approx(mean, rel=0.05)
