"""Every metric against its definition, written out pair by pair."""

import json
import math
from collections import Counter, defaultdict
from statistics import fmean

import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ned_ops.errors import InputError
from ned_ops.metrics.evaluate import compare, score

DOCUMENT, NAME, LABEL = st.sampled_from("abcdefg"), st.sampled_from("xy"), st.integers(0, 3)
GOLD = st.lists(st.tuples(st.sampled_from("abcde"), NAME, LABEL), min_size=1, max_size=25)
FOUND = st.lists(st.tuples(DOCUMENT, st.sampled_from("xyz"), LABEL, st.booleans()), max_size=30)
QUICK = settings(max_examples=80, deadline=None, derandomize=True)


def table(rows, *columns):
    return pa.table({column: [row[i] for row in rows] for i, column in enumerate(columns)})


def scored(found, gold):
    columns = ["doc_id", "name", "entity_id", "cut"][: len(found[0]) if found else 4]
    return score(table(found, *columns), table(gold, "doc_id", "name", "entity"))


def sets(rows, name):
    groups = defaultdict(set)
    for row in rows:
        if row[1] == name:
            groups[row[0]].add(row[2])
    return dict(groups)


def members(labels):
    return [{d for d in labels if g in labels[d]} for g in set().union(*labels.values())]


def plain_precision(ours, theirs):
    return fmean(
        fmean(
            min(len(ours[a] & ours[b]), len(theirs[a] & theirs[b])) / len(ours[a] & ours[b])
            for b in ours
            if ours[a] & ours[b]
        )
        for a in ours
    )


def plain_purity(ours, theirs):
    best = sum(max(len(c & e) for e in members(theirs)) for c in members(ours))
    return best / sum(map(len, members(ours)))


def plain_entropy(ours, theirs):
    total = 0
    for group in ours:
        counts = [n for other in theirs if (n := len(group & other))]
        total -= len(group) * sum(n / sum(counts) * math.log(n / sum(counts)) for n in counts)
    return total / max(sum(map(len, ours)), 1)


@QUICK
@given(FOUND, GOLD)
def test_bcubed_purity_and_baselines_follow_their_definitions(found, gold):
    for row in scored(found, gold).names.to_pylist():
        truth, answer = sets(gold, row["name"]), sets(found, row["name"])
        assert row["missing"] == len(truth.keys() - answer.keys())
        for prefix, ours in {
            "": {d: answer.get(d, {d}) for d in truth},
            "all_in_one_": {d: {0} for d in truth},
            "one_in_one_": {d: {d} for d in truth},
            "combined_": {d: {0, d} for d in truth},
        }.items():
            p, r = plain_precision(ours, truth), plain_precision(truth, ours)
            expected = {
                "bcubed_precision": p,
                "bcubed_recall": r,
                "bcubed_f": 2 * p * r / (p + r),
                "purity": plain_purity(ours, truth),
                "inverse_purity": plain_purity(truth, ours),
            }
            assert {key: row[prefix + key] for key in expected} == pytest.approx(expected)


@QUICK
@given(FOUND, GOLD)
def test_entropy_and_recall_follow_the_paper(found, gold):
    for row in scored(found, gold).names.to_pylist():
        kept = sets([r for r in found if not r[3]], row["name"])
        clusters, entities = members(kept), members(sets(gold, row["name"]))
        expected = {
            "e_t": plain_entropy(clusters, entities),
            "e_g": plain_entropy(entities, clusters),
            "r_m": sum(len(e & kept.keys()) for e in entities) / sum(map(len, entities)),
            "r_e": fmean(bool(e & kept.keys()) for e in entities),
            "c_rat": len(clusters) / len(entities),
        }
        assert {key: row[key] for key in expected} == pytest.approx(expected, abs=1e-9)


@settings(QUICK, max_examples=25)
@given(FOUND, GOLD)
def test_order_and_repeats_change_nothing(found, gold):
    first, second = scored(found, gold), scored(found[::-1] * 2, gold[::-1] * 2)
    assert first.names.equals(second.names)
    assert first.confusion.equals(second.confusion)
    assert json.dumps(first.summary, allow_nan=False) == json.dumps(second.summary)


def test_names_are_folded_and_ids_compared_as_text():
    found = [(1, "STRASSE  Nord", "e"), (2, "ｓtraße nord", "e")]
    summary = scored(found, [("1", "Straße Nord", "a"), ("2", " strasse nord", "a")]).summary
    assert (summary["names"], summary["missing"], summary["bcubed_f"]) == (1, 0, 1)


def test_dictionary_columns_may_hold_unused_and_repeated_values():
    name = pa.DictionaryArray.from_arrays([0, 2], ["x", "unused", "X"])
    entity = pa.DictionaryArray.from_arrays([0, 1], ["a", "a"])
    gold = pa.table({"doc_id": [1, 2], "name": name, "entity": entity})
    summary = score(gold.rename_columns({"entity": "entity_id"}), gold).summary
    assert [summary[key] for key in ("names", "entities", "bcubed_f")] == [1, 1, 1]


def test_a_label_means_nothing_beyond_its_name():
    found = [("1", "x", 7), ("2", "y", 7)]
    assert scored(found, [("1", "x", "a"), ("2", "y", "b")]).summary["bcubed_f"] == 1


def test_a_cut_mention_lowers_recall_but_keeps_its_entity():
    found = [("1", "x", 7, True), ("2", "x", 7, False)]
    summary = scored(found, [("1", "x", "a"), ("2", "x", "a")]).summary
    assert [summary[key] for key in ("cut", "missing", "r_m", "bcubed_f")] == [1, 0, 0.5, 1]


@pytest.mark.parametrize("gold", [[], [("1", "x", None)]])
def test_empty_gold_is_refused(gold):
    with pytest.raises(InputError, match="Gold needs"):
        scored([("1", "x", 1)], gold)


def test_confusion_covers_imperfect_names_and_pools_the_missing():
    gold = [(d, "x", "a") for d in "1234"] + [("1", "y", "a")]
    confusion = scored([("1", "x", 5), ("2", "x", 5), ("1", "y", 6)], gold).confusion
    assert Counter(tuple(row.values()) for row in confusion.to_pylist()) == {
        ("x", "5", "a", 2): 1,
        ("x", None, "a", 2): 1,
    }


def split_names(split, names=60):
    gold = [(d, f"n{n}", "a") for n in range(names) for d in "12"]
    return scored([(d, n, d if int(n[1:]) < split else "1") for d, n, _ in gold], gold)


def test_the_interval_is_near_the_normal_one():
    summary = split_names(30).summary
    half = 1.96 * (1 / 6) / math.sqrt(60)
    assert summary["bcubed_f_low"] == pytest.approx(5 / 6 - half, abs=0.008)
    assert summary["bcubed_f_high"] == pytest.approx(5 / 6 + half, abs=0.008)


def test_pairing_sees_a_change_that_separate_intervals_hide():
    before, after = split_names(25), split_names(33)
    assert after.summary["bcubed_f_high"] > before.summary["bcubed_f_low"]
    change = compare(before, after)
    assert change.low < change.difference < change.high < -0.01
    assert compare(before, before) == (0, 0, 0)


def test_only_scores_on_the_same_gold_are_paired():
    with pytest.raises(ValueError, match="same gold"):
        compare(split_names(1, 3), split_names(1, 4))
