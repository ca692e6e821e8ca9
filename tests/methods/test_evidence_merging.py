import random
from itertools import pairwise

import numpy as np
import pytest

from ned_ops.methods.evidence.merging import RULES, Merger
from ned_ops.methods.interface import Batch, Vectors
from tests.methods import evidence_reference as reference
from tests.methods.evidence_pages import Corpus, crowd, groups, page, word

NAME = "John Smith"


def random_pages(rng, names=(NAME,)):
    pages = []
    for _ in range(rng.randint(4, 30)):
        topic = rng.choice([0, 0, 12, 24, 36])
        company = [
            ["Q. {}", "@{} Works", "#{} Bay"][n % 3].format(word(n))
            for n in rng.sample(range(topic, topic + 15), rng.randint(0, 7))
        ]
        fields = {
            "title": " ".join(rng.sample(["kiln", "glaze", "runway", "jury", "smith"], 2)),
            "site": rng.choice([None, f"{rng.randrange(30)}.example"]),
            "between": rng.choice([", ", " spoke about "]),
        }
        pages.append(page(rng.choice(names), *company, **fields))
    return [*pages, pages[0]]


@pytest.mark.parametrize("seed", range(25))
def test_scores_agree_with_the_plain_reference(seed):
    rng = random.Random(seed)
    corpus = Corpus(random_pages(rng))
    rows, contexts = corpus.rows(NAME), reference.contexts(corpus.vectors)
    pairs = [(rows[:1], rows[-1:]), *((rows[:n], rows[n:]) for n in (1, 2, len(rows) // 2))]
    for pair in pairs:
        found = corpus.method.explain(corpus.vectors, *pair)
        expected = reference.context_score(*([contexts[r] for r in side] for side in pair), RULES)
        assert found.score - found.evidence[0].weight == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("seed", range(25))
def test_merging_agrees_with_the_plain_reference(seed):
    rng = random.Random(seed)
    corpus = Corpus(random_pages(rng)[:-1], threshold_weight=rng.uniform(0.8, 1.6))
    contexts, found = reference.contexts(corpus.vectors), corpus.explain(NAME)
    needed = found.threshold - found.evidence[0].weight
    expected = reference.merge([contexts[row] for row in corpus.rows(NAME)], needed, RULES)
    assert corpus.entities(NAME) == expected


@pytest.mark.parametrize("seed", range(10))
def test_a_groups_answer_does_not_depend_on_the_batch(seed):
    names = [NAME, "J. Smith", "John A. Smith", "John B. Smith", "Jon Smith", "Smith"]
    corpus = Corpus(random_pages(random.Random(seed), names))
    (documents, mentions), offsets = corpus.batch
    together = corpus.cluster().cluster
    for first, stop in pairwise(offsets):
        alone = Batch(Vectors(documents, mentions[first:stop]), np.array([0, stop - first]))
        found = corpus.method.cluster(alone, np.array([True])).cluster
        assert (found + first).tolist() == together[first:stop].tolist()


def test_reclustering_joins_whole_clusters_and_never_splits_one():
    topics = [["@Kiln Yard", "Q. Brandvold"], ["@Skylark Air", "Q. Renquist"], ["@Bar Council"]]
    corpus = Corpus([page(NAME, *topics[n]) for n in (0, 0, 0, 1, 1, 2)])
    rows, label = corpus.rows(NAME), np.arange(len(corpus.mentions))
    label[rows[[1, 5]]] = rows[[0, 4]]
    merged = corpus.method.recluster(corpus.batch, label, np.bincount(label)[label]).label
    assert groups(merged[rows]) == [[0, 1, 2], [3, 4, 5]]


def test_beyond_its_reach_an_entity_still_meets_those_that_share_an_item():
    pages = [page(NAME, f"@{word(n % 20)} Works", f"Q. {word(n % 20)}") for n in range(60)]
    corpus = Corpus([*pages, *[page("@Skylark Air")] * 30], crowd(2000))
    labels = Merger(corpus.vectors, 1, RULES._replace(reach=2)).merge(corpus.batch.offsets)[-1]
    assert groups(labels[corpus.rows(NAME)]) == [[n, n + 20, n + 40] for n in range(20)]
    assert len(groups(labels[corpus.rows("Skylark Air")])) == 1
