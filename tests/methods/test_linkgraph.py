import random
from collections import Counter

import numpy as np
import pyarrow as pa
import pytest

from ned_ops.features.statistics import (
    CELL_BITS,
    DOCUMENTS,
    NAME_OCCURRENCES,
    STATISTICS,
    Statistics,
)
from ned_ops.methods.interface import Batch
from ned_ops.methods.linkgraph.method import Linkgraph
from ned_ops.settings.linkgraph import LinkgraphSettings
from tests.methods import linkgraph_reference as reference

OWN = 0
SHIFT = 32 - CELL_BITS["names"]  # gives each name a counter of its own


def weighed(pages, settings):
    lists = pa.large_list
    signatures = pa.table(
        {
            "names": pa.array([[name << SHIFT for name in p] for p in pages], lists(pa.uint32())),
            "name_counts": pa.array([list(p.values()) for p in pages], lists(pa.uint16())),
        }
    )
    occurrences = sum(pages, Counter())
    counts = [("total", DOCUMENTS, len(pages)), ("total", NAME_OCCURRENCES, occurrences.total())]
    counts += [("names", name, sum(name in page for page in pages)) for name in occurrences]
    counts += [("name_occurrences", *pair) for pair in occurrences.items()]
    statistics = Statistics.add_up([pa.table(list(zip(*counts, strict=True)), schema=STATISTICS)])
    mentions = pa.table(
        {"doc": np.arange(len(pages), dtype=np.int32), "name_key": [OWN] * len(pages)}
    )
    return Linkgraph(settings).weigh(signatures, mentions, statistics)


def groups(labels):
    return sorted(np.flatnonzero(labels == label).tolist() for label in set(labels))


def cluster(pages, **settings):
    chosen = LinkgraphSettings(**settings)
    batch = Batch(weighed(pages, chosen), np.array([0, len(pages)]))
    return Linkgraph(chosen).cluster(batch, np.array([True]))


@pytest.mark.parametrize("seed", range(60))
def test_the_kernels_agree_with_the_plain_reference(seed):
    rng = random.Random(seed)
    pages = []
    for _ in range(rng.randint(2, 45)):
        start = rng.choice([1, 1, 1, 15, 30, 45, 60])
        names = rng.sample(range(start, start + 20), rng.randint(0, 5))
        pages.append(Counter({name: rng.randint(1, 999) for name in [OWN, *names]}))
    s = LinkgraphSettings(
        weight=rng.choice(["tfidf", "mi"]),
        similarity=rng.choice(["jaccard", "cosine"]),
        min_frequency=rng.randint(1, 3),
        min_weight=rng.choice([0, 1.1]),
        max_features=rng.choice([2, 5000]),
        k_pos=rng.choice([1, 3]),
        medium_size=rng.choice([1, 3]),
        big_share=rng.choice([0.1, 0.3]),
        **{name: rng.uniform(0.1, 0.9) for name in ("s_min", "s_assign", "s_small")},
        s_top=rng.uniform(0.1, 0.4),
    )
    vectors = [reference.vector(page, OWN, pages, s) for page in pages]
    first_pass = reference.link(vectors, getattr(reference, s.similarity), s.s_min, s.k_pos)
    found = cluster(pages, **s.model_dump())
    assert groups(found.facet) == first_pass
    assert groups(found.cluster) == reference.recluster(first_pass, vectors, s)


def test_a_mentions_own_name_is_no_evidence():
    pages = [Counter({OWN: 9, 1: 1}), Counter({OWN: 9, 2: 1})]
    assert groups(cluster(pages, min_frequency=1).cluster) == [[0], [1]]


def test_k_pos_stops_a_mention_at_its_first_neighbours():
    # Pages 0 and 2 share a name, but each first meets the page after it.
    pages = [Counter(names) for names in ([OWN, 1, 9], [OWN, 1], [OWN, 2, 9], [OWN, 2])]
    assert groups(cluster(pages, k_pos=1).facet) == [[0, 1], [2, 3]]
    assert groups(cluster(pages, k_pos=2).facet) == [[0, 1, 2, 3]]


def test_mentions_under_the_cut_skip_reclustering():
    pages = [Counter([OWN, 1, 2, 3])] * 5 + [Counter([OWN, 3, 4, 5, 6])] * 2
    assert groups(cluster(pages, s_min=0.9).cluster) == [list(range(7))]
    found = cluster(pages, s_min=0.9, min_cluster=5)
    assert groups(found.cluster) == [[0, 1, 2, 3, 4], [5], [6]]
    assert found.cut.tolist() == [False] * 5 + [True] * 2
