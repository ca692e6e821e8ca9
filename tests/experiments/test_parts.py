import math
import re

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ned_ops import Settings, UsageError
from ned_ops.arrays import Ragged
from ned_ops.experiments.contexts import gather, information
from ned_ops.experiments.design import design, draws, variants
from ned_ops.experiments.matching import matches
from ned_ops.experiments.plots import linear_axis
from ned_ops.experiments.samples import in_sample
from ned_ops.experiments.topics import topics
from ned_ops.text.tokens import tokenize

IDS = pa.array([f"page-{n}" for n in range(4000)])


@settings(max_examples=20)
@given(st.floats(0.01, 1), st.floats(0.01, 1), st.integers(-5, 2**70))
def test_samples_are_nested_seeded_and_of_the_size_asked(first, second, seed):
    small, large = (in_sample(IDS, share, seed) for share in sorted((first, second)))
    assert not (small & ~large).any()
    assert large.mean() == pytest.approx(max(first, second), abs=0.04)
    assert (in_sample(IDS, 0.5, seed) != in_sample(IDS, 0.5, seed + 1)).mean() > 0.4
    assert (in_sample(IDS[100:], first, seed) == in_sample(IDS, first, seed)[100:]).all()


def test_the_preset_is_the_papers():
    chosen = design("sarmento")
    tried = [variant.settings.linkgraph for variant in variants(chosen, Settings())]
    assert [s.s_min for s in tried] == [0.2, 0.25, 0.3, 0.4]
    assert {(s.similarity, s.min_cluster, s.max_features) for s in tried} == {("jaccard", 5, 5000)}
    assert (chosen.samples, chosen.reference) == ([0.005, 0.01, 0.02, 0.05], 0.01)
    assert design("sarmento", samples=[1, 0.1, 0.5]).reference == 0.5


def test_a_methods_own_settings_multiply_only_its_runs():
    sweep = {"linkgraph.s_min": ["0.1", "0.2"], "part_size": [50]}
    chosen = design(methods=["adaptive", "linkgraph"], sweep=sweep, samples=[1, 0.5], seeds=[2, 1])
    assert [(v.settings.method, v.label) for v in variants(chosen, Settings())] == [
        ("adaptive", "part_size=50"),
        ("linkgraph", "s_min=0.1, part_size=50"),
        ("linkgraph", "s_min=0.2, part_size=50"),
    ]
    assert draws(chosen) == [(0.5, 1), (0.5, 2), (1, 1)]


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"preset": "other"}, "no preset"),
        ({"methods": ["other"]}, "method"),
        ({"samples": [5]}, "share of the documents"),
        ({"samples": [0.5], "reference": 0.1}, "not one of the samples"),
        ({"sweep": {"names.tagger": ["builtin"]}}, "Cannot sweep names.tagger"),
        ({"sweep": {"linkgraph.s_min": []}}, "some values"),
        ({"sweep": {"linkgraph.s_min": [7]}}, "linkgraph.s_min"),
        ({"samples": [0.5], "seeds": list(range(1001))}, "1,000 runs"),
    ],
)
def test_a_bad_design_is_refused(given, message):
    with pytest.raises(UsageError, match=message):
        variants(design(**given), Settings())


def test_runs_are_matched_on_entropy_as_in_the_papers_tables():
    def run(sample, variant, e_t, r_m, r_e, seed=0):
        same = {"gold": "g", "method": "m", "e_g": 0, "c_rat": 1, "seed": seed}
        return same | {"sample": sample, "variant": variant, "e_t": e_t, "r_m": r_m, "r_e": r_e}

    runs = [
        run(0.005, "0.3", 0.0001, 0, 0),
        run(0.01, "0.4", 0.001, 0.05, 1.74),
        run(0.01, "0.25", 0.0042, 0.135, 3.70),
        run(0.02, "0.3", 0.0040, 0.290, 5.43),
        run(0.02, "0.3", 0.0044, 0.298, 5.43, seed=1),
    ]
    small, large = matches(runs, 0.01)
    assert (small["matched_variant"], small["sample_ratio"], small["r_m_ratio"]) == ("0.4", 2, None)
    assert large["matched_variant"] == "0.25"
    assert (large["r_m_ratio"], large["r_e_ratio"]) == pytest.approx((2.17, 1.48), abs=0.015)


@given(st.lists(st.floats(0, 1e6).map(lambda value: round(value, 6)), max_size=5))
def test_an_axis_holds_its_values(values):
    axis = linear_axis("x", values, 10, 110)
    assert all(10 <= axis.place(value) <= 110 for value in values)
    assert 2 <= len({text for _, text in axis.ticks}) == len(axis.ticks) <= 9


def test_topics_part_documents_without_common_words():
    random = np.random.default_rng(1)
    words = random.integers(30, size=(60, 20)) + 100 * (np.arange(60) % 2)[:, None]
    topic = topics(Ragged(np.arange(61) * 20, words.ravel()))
    assert len(set(topic[::2])) == len(set(topic[1::2])) == 1
    assert topic[0] != topic[1]


def gathered(texts, tagger=None):
    """Ann and Bo are persons, and Rye and Ulm places."""
    mentions = [
        {"doc": doc, "type": "person" if name[0] in ("Ann", "Bo") else "place"}
        | {"standard_key": ord(name[0][0]), "starts": [name.start()], "ends": [name.end()]}
        for doc, text in enumerate(texts)
        for name in re.finditer("[A-Z][a-z]+", text)
    ]
    schema = pa.schema(
        {"doc": pa.int32(), "type": pa.string(), "standard_key": pa.int64()}
        | dict.fromkeys(("starts", "ends"), pa.list_(pa.int32()))
    )
    documents = {"doc_id": list(map(str, range(len(texts)))), "text": texts}
    documents["language"] = ["en"] * len(texts)
    return gather(pa.table(documents), pa.Table.from_pylist(mentions, schema), tagger)


def test_surrounding_words_stop_at_other_mentions_and_at_the_page():
    found = gathered(["z", "a b c d e Ann f Rye g", "y"])["occurrences"]["words"].to_pylist()
    assert [sorted(words) for words in found] == [
        sorted(tokenize(pa.array([text])).word.tolist()) for text in ("b c d e f", "f g")
    ]


def test_a_context_that_fixes_the_name_has_all_its_information():
    def tagger(text, language):
        return [
            (word.start(), "VERB" if word[0] == "runs" else "X")
            for word in re.finditer(r"\w+", text)
        ]

    texts = ["Ann runs Rye", "Bo in Rye", "Ann runs Ulm", "Bo in Ulm"] * 10
    rows = {(r["entity_type"], r["context"]): r for r in information(**gathered(texts, tagger))}
    for context in ("surrounding words", "surrounding parts of speech"):
        assert rows["person", context]["information"] == round(math.log(2), 4)
        assert rows["person", context]["by_chance"] < 0.1
    assert rows["person", "document places"]["information"] == 0
    assert rows["person", "document persons"]["information"] == 0  # a name is not its own context
    assert "surrounding parts of speech" not in {
        r["context"] for r in information(**gathered(texts))
    }
