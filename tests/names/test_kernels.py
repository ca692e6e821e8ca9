"""Each kernel against a plain, slow version."""

import re
from itertools import combinations, groupby, pairwise

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ned_ops.arrays import frozen, utf8
from ned_ops.names.acronyms import _abbreviates
from ned_ops.names.folding import fold
from ned_ops.names.lookup import look_up_all, table_of
from ned_ops.names.spelling import fold_name
from ned_ops.names.taggers.builtin import WEIGHT_UNIT, _add_rows
from ned_ops.names.taggers.candidates import best_disjoint
from ned_ops.names.texts import Spans, Texts
from ned_ops.names.words import name_words
from training.fit import marginals

quick = settings(max_examples=100, deadline=None, derandomize=True)
words = st.integers(0, 2**32 - 1) | st.integers(0, 40).map(lambda n: n << 8)


@quick
@given(st.dictionaries(words, st.integers(1, 2**31 - 1)), st.lists(words))
def test_lookup_is_a_dict(entries, others):
    table = table_of(np.array(list(entries), np.uint32), np.array(list(entries.values())))
    asked = [*entries, *others]
    found = look_up_all(table, frozen(np.array(asked, np.uint32)))
    assert found.tolist() == [entries.get(word, 0) for word in asked]


@quick
@given(st.lists(st.text("aB ßİﬁ\t\n\u00a0\u2003\x1f¨", max_size=6) | st.text(max_size=4)))
def test_fold_is_fold_name(names):
    assert fold(pa.array(names, pa.string())).to_pylist() == list(map(fold_name, names))


def plain_soundex(word):
    groups = ("aeiouy", "bfpv", "cgjkqsxz", "dt", "l", "mn", "r")
    digit = {letter: str(at) for at, group in enumerate(groups) for letter in group}
    digits = [digit.get(word[0], "0"), *(digit[c] for c in word[1:] if c not in "hw")]
    rest = [key for key, _ in groupby(digits)][1:]
    return (word[0].upper() + "".join(rest).replace("0", "") + "000")[:4]


@quick
@given(st.lists(st.text("abcdhlmprstwy", min_size=1, max_size=9), max_size=4))
def test_soundex(some):
    codes = name_words(pa.array([" ".join(["Ashcraft Tymczak Pfister", *some])])).soundex
    expected = ["A261", "T522", "P236", *map(plain_soundex, some)]
    assert [int(code).to_bytes(4, "big").decode() for code in codes] == expected


@quick
@given(st.lists(st.text("ab é€🙂", max_size=9), min_size=1, max_size=4), st.data())
def test_spans_are_sliced_and_matched_to_tokens(strings, data):
    places = []
    for doc, text in enumerate(strings):
        edges = st.tuples(st.integers(0, len(text)), st.integers(0, len(text))).map(sorted)
        places += sorted((doc, *pair) for pair in data.draw(st.lists(edges, max_size=3)))
    spans = Spans(*np.array(places, np.int64).reshape(-1, 3).T.copy(), np.empty(0))
    texts = Texts(pa.array(strings))
    assert texts.slice(spans).to_pylist() == [strings[d][start:end] for d, start, end in places]
    every = [(d, m) for d, text in enumerate(strings) for m in re.finditer(r"\w+", text)]
    for (doc, start, end), first, last in zip(places, *texts.tokens_in(spans), strict=True):
        inside = [
            n for n, (d, m) in enumerate(every) if d == doc and m.start() < end and m.end() > start
        ]
        assert list(range(first, last + 1)) == inside


runs = st.sets(st.tuples(st.integers(0, 5), st.integers(0, 2)), min_size=1, max_size=7).map(
    lambda some: np.array([(first, first + more) for first, more in sorted(some)]).T.copy()
)


def disjoint_sets(first, last):
    for size in range(len(first) + 1):
        for some in combinations(range(len(first)), size):
            if all(last[a] < first[b] for a, b in pairwise(some)):
                yield list(some)


@quick
@given(runs, st.integers(0, 99))
def test_best_disjoint_beats_every_other_choice(spans, seed):
    score = np.random.default_rng(seed).normal(size=spans.shape[1]).astype(np.float32)
    best = max(disjoint_sets(*spans), key=lambda some: score[some].sum())
    assert np.flatnonzero(best_disjoint(*spans, score)).tolist() == best


@quick
@given(runs, st.integers(0, 99))
def test_marginals_sum_over_every_choice(spans, seed):
    scores = np.random.default_rng(seed).normal(size=(spans.shape[1], 4))
    odds, share, total = np.exp(scores).sum(axis=1), np.zeros(len(scores)), 0
    for some in disjoint_sets(*spans):
        share[some] += odds[some].prod()
        total += odds[some].prod()
    found = marginals(scores, np.searchsorted(spans[0], spans[1], side="right"))
    assert found == pytest.approx((share / total / odds)[:, None] * np.exp(scores))


def test_add_rows():
    chance = np.random.default_rng(0)
    weights, rows = (
        chance.integers(-127, 128, (50, 4), np.int8),
        chance.integers(0, 50, 90, np.int32),
    )
    offsets = np.array([0, 0, 7, 90])
    expected = [weights[rows[a:b]].sum(axis=0) * WEIGHT_UNIT for a, b in pairwise(offsets)]
    assert (expected == _add_rows(weights, offsets, rows).T).all()


@quick
@given(st.text("abc.", min_size=1, max_size=4), st.text("abc ", min_size=1, max_size=9))
def test_abbreviates(short, long):
    letters = short.replace(".", "")
    starts = [
        sum(at == 0 or long[at - 1] == " " for at in places)
        for places in combinations(range(len(long)), len(letters))
        if places[:1] == (0,) and "".join(long[at] for at in places) == letters
    ]
    expected = max(starts, default=0) >= max(2, len(letters) / 2)
    assert _abbreviates(*utf8(pa.array([short])), *utf8(pa.array([long])))[0] == expected
