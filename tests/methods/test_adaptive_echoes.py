import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ned_ops.methods.adaptive.echoes import equal_bytes, find_sources
from ned_ops.methods.adaptive.similarity import Space
from tests.corpus import NAME, annotated
from tests.methods.adaptive_batches import METHOD, batch, clustered, partition, weighed


def story(entity, number, version=0, name=NAME):
    """Invented words, half of them the entity's. A later version has one in twelve changed."""
    chance = random.Random(f"{entity} {number}")
    words = [
        f"e{entity}w{chance.randrange(90)}" if at % 2 else f"e{entity}n{number}w{at}"
        for at in range(70)
    ]
    if version:
        words[version::12] = [f"{word}v{version}" for word in words[version::12]]
    text = f"{' '.join(words[:35])} [{name}] {' '.join(words[35:])}"
    return annotated(f"{entity}-{number}-{version}", text)


def stories(versions, count=8):
    return [story(e, n, v) for v in range(versions) for e in range(2) for n in range(count)]


def by_entity(doc_ids):
    return partition([doc_id[0] for doc_id in doc_ids])


def sources_of(vectors):
    return find_sources(Space.of(vectors), np.array([0, len(vectors.mentions)]))


@pytest.mark.parametrize("versions", [1, 2, 5])
def test_versions_of_a_page_count_once_and_split_no_entity(versions):
    vectors, doc_ids = weighed(stories(versions))
    assert [doc_ids[row] for row in sources_of(vectors)] == [f"{d[:-1]}0" for d in doc_ids]
    assert partition(clustered(vectors).cluster) == by_entity(doc_ids)


@pytest.mark.parametrize("together", [False, True])
def test_versions_that_arrive_later_join_their_stored_entity(together):
    vectors, doc_ids = weighed(stories(2))
    label = np.arange(32) // 8 * 8
    if not together:
        label[16:] = np.arange(16, 32)
    joined = METHOD.recluster(batch(vectors), label, np.bincount(label)[label])
    assert partition(joined.label) == by_entity(doc_ids)


def test_a_page_is_no_echo_of_one_that_names_someone_else():
    records = [story(0, 0, name="Alex J. Rivera"), story(0, 0, 1, name="Alex K. Rivera")]
    vectors, _ = weighed([*records, *stories(1)[1:]])
    assert sources_of(vectors)[:2].tolist() == [0, 1]


def test_a_group_too_large_to_search_at_once_is_searched_in_runs(monkeypatch):
    vectors, _ = weighed(stories(4))
    assert (
        sources_of(vectors).tolist() == [*range(16)] * 4
    )  # and the kernel is compiled as it should be
    monkeypatch.setattr("ned_ops.methods.adaptive.echoes.MOST_ROWS", 32)
    assert sources_of(vectors).tolist() == [*range(16)] * 2 + [*range(32, 48)] * 2


@given(st.lists(st.sampled_from([0, 1, 127, 128, 129, 255]), min_size=64, max_size=64))
def test_equal_bytes_are_counted_eight_at_a_time(values):
    rows = np.array(values, np.uint8).reshape(2, 32)
    assert equal_bytes(rows.view(np.uint64), 0, 1) == (rows[0] == rows[1]).sum()


def quoting(entity, number, passage):
    """A page of its own words and some of the entity's, round one of the entity's passages."""
    chance = random.Random(f"{entity} {number} {passage}")
    own = [
        f"e{entity}w{chance.randrange(50)}" if at % 5 == 0 else f"e{entity}p{passage}n{number}w{at}"
        for at in range(240)
    ]
    quoted = [f"e{entity}q{passage}w{at}" for at in range(30)]
    text = " ".join([*own, *quoted[:15], f"[{NAME}]", *quoted[15:]])
    return annotated(f"{entity}-{passage}-{number}", text)


def test_a_passage_that_long_pages_quote_does_not_split_its_entity():
    records = [quoting(e, n, p) for e in range(2) for p in range(5) for n in range(3)]
    others = [{"id": f"x{n}", "text": "filler"} for n in range(2000)]  # so that words are rare
    vectors, doc_ids = weighed(records + others)
    assert partition(clustered(vectors).cluster) == by_entity(doc_ids)
