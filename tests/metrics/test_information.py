import math
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ned_ops.arrays import Ragged
from ned_ops.metrics import information

SMALL = st.integers(0, 3)


@settings(max_examples=80)
@given(
    st.lists(st.lists(SMALL, max_size=4), min_size=4, max_size=4),
    st.lists(st.tuples(SMALL, SMALL), min_size=1, max_size=12),
    st.booleans(),
    st.sampled_from([1, 5, 1000]),
)
def test_mutual_information_follows_its_definition(contexts, mentions, without_own, at_once):
    pairs = Counter(
        (entity, value)
        for entity, row in mentions
        for value in contexts[row]
        if not (without_own and value == entity)
    )
    total, by_entity, by_value = pairs.total(), Counter(), Counter()
    for (entity, value), count in pairs.items():
        by_entity[entity] += count
        by_value[value] += count
    expected = sum(
        count / total * math.log(count * total / (by_entity[entity] * by_value[value]))
        for (entity, value), count in pairs.items()
    )
    entity, row = np.array(mentions).T
    values = np.array([value for context in contexts for value in context], np.int64)
    ragged = Ragged(np.cumsum([0, *map(len, contexts)]), values)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(information, "_PAIRS_AT_ONCE", at_once)
        found = information.mutual_information(entity, row, ragged, entity if without_own else None)
    assert found == pytest.approx(expected, abs=1e-9)
