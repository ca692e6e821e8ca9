"""Each kernel of `adaptive` against a plain, slow version."""

from collections import Counter, defaultdict
from itertools import combinations, pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ned_ops.arrays import Ragged, frozen, ragged
from ned_ops.methods.adaptive import inputs, views, windows
from ned_ops.methods.adaptive.candidates import RIVALS, propose
from ned_ops.methods.adaptive.clusters import CERTAIN, begin, join, survivors
from ned_ops.methods.adaptive.doubts import OVER_ALL, OVER_NEXT, REFUSED, SURETY
from ned_ops.methods.adaptive.embeddings import Terms, embed, fits
from ned_ops.methods.adaptive.lexicon import DIMENSIONS, load_lexicon
from ned_ops.methods.adaptive.merging import Room, merge_groups
from ned_ops.methods.adaptive.model import load_model
from ned_ops.methods.adaptive.network import Network, layer_shapes, probabilities
from ned_ops.methods.adaptive.packing import STEPS, Source, pack
from ned_ops.methods.adaptive.similarity import SLACK, Space, pair
from tests.corpus import page
from tests.features.describing import features
from tests.methods.adaptive_batches import weighed

N = 12


def rows_of(lists, kind):
    values = np.array([value for row in lists for value in row], kind)
    return Ragged(frozen(np.cumsum([0, *map(len, lists)])), frozen(values))


@pytest.fixture(scope="module")
def space():
    topics = ["potter", "pilot", "judge"]
    records = [page(topics[n % 3], n, title=f"Rivera at the kiln {n % 2}") for n in range(N)]
    return Space.of(weighed(records)[0])


def begun(space):
    rows = np.arange(N)
    room = Room.for_groups(space, rows, np.array([0, N]))
    begin(space, rows, room.inverted, False, room.clusters)
    return room


def square(sums):
    return np.array([[sums[pair(one, other)] for other in range(N)] for one in range(N)])


@given(st.lists(st.lists(st.integers(0, 300), max_size=9), max_size=4), st.integers(1, 5))
def test_packing_keeps_the_heaviest(rows, most):
    weights = rows_of(rows, np.float32)
    given = Ragged(weights.offsets, np.arange(len(weights.values), dtype=np.uint32))
    packed = pack([Source(3, given, weights.values / STEPS, most)])
    steps = weights.values.clip(max=255)
    for (first, stop), kept in zip(
        pairwise(given.offsets), packed["features"].to_pylist(), strict=True
    ):
        heaviest = sorted(range(first, stop), key=lambda at: -steps[at])[:most]
        assert kept == sorted(at for at in heaviest if steps[at])
    assert (
        ragged(packed["weights"]).values == 3 * 256 + steps[ragged(packed["features"]).values]
    ).all()


@given(st.lists(st.integers(0, 5), max_size=70), st.lists(st.integers(0, 70), max_size=3))
def test_word_windows(sequence, positions):
    words, own = rows_of([[9], range(10, 16)], np.uint32), np.array([[12, 0]], np.uint32)
    text, doc = rows_of([[0], sequence], np.uint16), frozen(np.array([1]))
    found = windows.word_windows(words, *text, doc, *rows_of([positions], np.int32), own)
    sums = Counter()
    for centre in positions:
        for at, word in enumerate(sequence):
            if -windows.REACH <= at - centre <= windows.REACH + 1 and word != 2:
                sums[1 + word] += windows.HALF_WAY / (windows.HALF_WAY + abs(at - centre - 0.5))
    expected = {entry: min(total, total**0.5) for entry, total in sums.items()}
    assert dict(zip(found.entries.tolist(), found.nearness.tolist(), strict=True)) == pytest.approx(
        expected, rel=1e-4
    )

    counts = windows.count_words(words.offsets, *text)
    assert counts.tolist() == [1, *(sequence.count(word) for word in range(6))]
    assert windows.own_weights(words, counts, doc, own).tolist() == [[sequence.count(2), 0]]


def test_name_windows_hold_the_nearest_other_names():
    places = np.array([-1, *range(0, 120, 10)], np.int32)
    names, own = rows_of([range(100, 113)], np.uint32), np.array([[103]], np.uint32)
    found = windows.name_windows(
        names, places, frozen(np.array([0])), *rows_of([[20, 21]], np.int32), own
    )
    assert found.entries.tolist() == [1, 2, 4, 5, 6, 7, 8]
    assert found.nearness[:3] == pytest.approx([1 / 3, 1 / 2, 1 / 2])


def test_embeddings_are_centred_sums():
    lexicon, random = load_lexicon(), np.random.default_rng(0)
    centre = random.normal(0, 0.05, DIMENSIONS).astype(np.float32)

    def terms(words, weights):
        return Terms(np.array([0, len(words)]), np.array(words, np.uint16), np.float32(weights))

    def direction(words, weights):
        total = np.float32(weights) @ (lexicon.vectors[words] - 0.5 * centre)
        return 127 * total / np.abs(total).max()

    page = (
        terms([5, 6, lexicon.unknown], [1, 2, 9]),
        terms([7], [3]),
        frozen(np.array([0])),
        terms([6], [-2]),
    )
    found = embed(*page, terms([8], [1]), lexicon.vectors, centre, np.float32([0.5]))
    assert found[0] == pytest.approx(np.r_[direction([5, 7], [1, 3]), direction([8], [1])], abs=0.6)
    name, context = lexicon.vectors[8], found[0].reshape(2, -1).sum(axis=0)
    cosine = name @ context / np.linalg.norm(name) / np.linalg.norm(context)
    assert fits(terms([8], [2]), lexicon.vectors, found) == pytest.approx([cosine], abs=1e-4)


def test_the_lexicon_knows_related_words():
    lexicon = load_lexicon()
    rows = lexicon.rows(np.array(features("guitar drums parliament xqzzy"), np.uint32))
    guitar, drums, parliament, _ = lexicon.vectors[rows]
    assert guitar @ drums > 3 * abs(guitar @ parliament)
    assert rows[3] == lexicon.unknown


def test_cosines(space):
    vectors = defaultdict(Counter)
    for one in range(N):
        for (offsets, found, weights), row in ((space[:3], space.doc[one]), (space[4:7], one)):
            for at in range(offsets[row], offsets[row + 1]):
                if found[at] not in space.own[one]:
                    vectors[one, weights[at] >> 8][found[at]] += int(weights[at] & 255)
        for view, half in zip(
            (views.TOPIC, views.CONTEXT), space.embedding[one].reshape(2, -1), strict=True
        ):
            vectors[one, view] = Counter(dict(enumerate(half.tolist())))

    def dot(one, other, view):
        return sum(w * vectors[other, view][feature] for feature, w in vectors[one, view].items())

    found = square(begun(space).clusters.sums)
    for view in range(views.VIEWS):
        products = np.array([[dot(one, other, view) for other in range(N)] for one in range(N)])
        lengths = np.sqrt(products.diagonal() + (SLACK if view < views.SPARSE else 1))
        assert found[:, :, view] == pytest.approx(products / np.outer(lengths, lengths), abs=1e-5)


@given(label=st.lists(st.integers(0, 5), min_size=N, max_size=N).filter(lambda v: len(set(v)) > 1))
def test_joined_clusters_are_described_as_their_mentions_are(space, label):
    _, clusters, candidates, group, x, _ = begun(space)
    lanes, label = square(clusters.sums), np.array([label.index(value) for value in label])
    inputs.describe_group(clusters, N, group)
    for one in np.flatnonzero(label != np.arange(N)):
        join(clusters, N, N, one, label[one], CERTAIN)
    count = survivors(clusters.alive, clusters.size, N)
    assert clusters.alive[:count].tolist() == sorted(set(label)) and (clusters.label == label).all()

    def between(one, other):
        return lanes[label == one][:, label == other]

    def affinity(one, other):
        sums = [
            between(a, b).sum(axis=(0, 1)) for a, b in ((one, other), (one, one), (other, other))
        ]
        cosine = sums[0] / np.sqrt((abs(sums[1]) + 0.01) * (abs(sums[2]) + 0.01))
        return 5 * cosine[views.AGREEMENT] + 1.2 * cosine[views.MEANING]

    for one, other in combinations(set(label), 2):
        across = between(one, other)
        expected = np.r_[
            across.sum(axis=(0, 1))[: views.SUMS], across.max(axis=(0, 1))[views.SUMS :]
        ]
        assert clusters.sums[pair(one, other)] == pytest.approx(expected, abs=1e-4)

    found = propose(clusters, count, candidates)
    rivals = {
        one: sorted(set(label) - {one}, key=lambda other: -affinity(one, other)) for one in label
    }
    expected = {
        frozenset((one, other)) for one, others in rivals.items() for other in others[:RIVALS]
    }
    assert len(expected) == found and set(map(frozenset, candidates.pairs[:found])) == expected

    inputs.describe_pairs(clusters, N, count, candidates, found, group, x)
    for row, (small, large) in enumerate(candidates.pairs[:found]):
        across = between(small, large)
        assert across.shape[0] <= across.shape[1]
        level = np.log(across[:, :, views.AGREEMENT].mean() + 0.0005) - group[0, inputs.CLOSENESS]
        assert x[row, inputs.AVERAGES + views.AGREEMENT] == pytest.approx(level, abs=0.061)
        rest = lanes[label == small][:, (label != small) & (label != large), views.MEANING]
        mean = (rest.mean(axis=0).sum() + clusters.typical[views.MEANING]) / (rest.shape[1] + 1)
        at = inputs.SURROUNDINGS + 5 * (views.MEANING - views.VIEWS) + 2
        assert x[row, at] == pytest.approx(4 * mean, abs=1e-3)


@given(st.floats(2.0**-20, 2.0**20, width=32))
def test_rough_log(value):
    assert inputs.rough_log(np.float32(value)) == pytest.approx(np.log(value), abs=0.0601)


def test_the_network_is_three_affine_layers():
    random = np.random.default_rng(0)
    network = Network(
        *(random.normal(0, 0.3, shape).astype(np.float32) for shape in layer_shapes(8))
    )
    given = active = random.normal(size=(20, 8)).astype(np.float32)
    for layer in network:
        odds = active @ layer[:-1] + layer[-1]
        active = odds.clip(0)
    assert probabilities(network, given) == pytest.approx(1 / (1 + np.exp(-odds[:, 0])), abs=1e-5)


def test_doubts_compare_a_mention_with_its_own_cluster_and_the_next(space):
    merged = merge_groups(space, np.arange(N), np.array([0, N]), load_model())
    likeness, label = square(begun(space).clusters.likeness), merged.cluster
    for one in range(N):
        means = {c: likeness[one, (label == c) & (np.arange(N) != one)].mean() for c in set(label)}
        own = means.pop(label[one])
        others = max(0, *means.values()), np.delete(likeness[one], one).mean()
        expected = np.log((own + 0.05) / (np.array(others) + 0.05))
        assert merged.doubts[one, [OVER_NEXT, OVER_ALL]] == pytest.approx(expected, abs=0.061)
        assert 0.5 < merged.doubts[one, SURETY] < 1 and merged.doubts[one, REFUSED] < 0
