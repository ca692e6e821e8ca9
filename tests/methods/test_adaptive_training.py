import numpy as np
import pyarrow as pa
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from ned_ops.cli import main
from ned_ops.methods.adaptive.merging import merge_groups
from ned_ops.methods.adaptive.model import Model, load_model
from ned_ops.methods.adaptive.network import probabilities
from ned_ops.methods.adaptive.similarity import Space
from ned_ops.methods.adaptive.training import recipe, rule
from ned_ops.methods.adaptive.training.alterations import enciphered
from ned_ops.methods.adaptive.training.drawing import draw
from ned_ops.methods.adaptive.training.editions import Edition
from ned_ops.methods.adaptive.training.examples import grade
from ned_ops.methods.adaptive.training.fitting import fit
from ned_ops.methods.adaptive.training.groups import (
    UNLABELLED,
    Group,
    are_right,
    bcubed_f,
    bcubed_fs,
    side_by_side,
)
from ned_ops.methods.adaptive.training.variations import ANY, PSEUDO_NAME
from ned_ops.methods.adaptive.traits import fame
from tests.corpus import TOPICS, annotated, page
from tests.methods.adaptive_batches import weighed

NAMES = [
    f"{given} {family}"
    for given in ("Alex", "Sam", "Robin")
    for family in ("Rivera", "Okafor", "Lund", "Marsh")
]


@given(st.lists(st.tuples(st.integers(0, 1), st.integers(0, 2)), min_size=2))
def test_scores_agree_with_counting_pairs(rows):
    label, entity = np.array([*rows, (0, UNLABELLED)]).T.copy()
    together, same = (column[:-1, None] == column[:-1] for column in (label, entity))
    p, r = (((together & same).sum(1) / whole.sum(1)).mean() for whole in (together, same))
    assert bcubed_f(label, entity) == pytest.approx(2 * p * r / (p + r))
    across = same[label[:-1] == 0][:, label[:-1] == 1]
    assert grade(label, entity, np.array([[0, 1]]))[0] == pytest.approx(
        [across.mean() if across.size else 0]
    )


def test_an_assignment_is_right_in_its_entitys_main_cluster():
    label, entity = np.array([0, 0, 0, 3, 4, 4]), np.array([0, 0, 1, 0, 2, 3])
    assert are_right(label, entity).tolist() == [1, 1, 0, 0, 0.5, 0.5]


def test_fitting_learns_what_no_line_can():
    inputs = np.random.default_rng(0).normal(5, 2, (4000, 4)).astype(np.float32)
    target = (inputs[:, 0] > 5) ^ (inputs[:, 1] > 5)
    network = fit(inputs, target.astype(np.float32), np.ones(len(target)), 300, 0.0)
    assert ((probabilities(network, inputs) > 0.5) == target).mean() > 0.95


def pseudo_names(space, groups):
    drawn = draw([[Edition("as it is", space, groups)]], 0.5, np.random.default_rng(0), ANY)
    return next((space, found) for space, found in drawn if found[0].name == PSEUDO_NAME)


def test_names_do_not_tell_apart_the_entities_of_a_pseudo_name():
    vectors, _ = weighed([page("potter", n, name) for name in NAMES[::4] for n in range(4)])
    space = Space.of(vectors)
    groups = [Group(NAMES[4 * n], 4 * n + np.arange(4), np.zeros(4, int), True) for n in range(3)]
    space, joined = pseudo_names(space, groups)
    rows, offsets, entity = side_by_side(joined)
    assert entity.max() > 0
    assert len(set(merge_groups(space, rows, offsets, load_model(), -50).cluster)) == len(joined)


def test_people_are_joined_as_an_obscure_crowd_and_things_as_one_famous_entity():
    records = [
        page(topic, n, name)
        for topic, name in zip(TOPICS, NAMES[::4], strict=True)
        for n in range(30)
    ]
    space = Space.of(weighed(records, "Rivera")[0])
    for is_person in (True, False):
        groups = [
            Group(NAMES[n], 30 * n + np.arange(30), np.zeros(30, int), is_person) for n in range(3)
        ]
        renamed, joined = pseudo_names(space, groups)
        last = joined[-1]  # the others share rows with it
        assert max(group.entity.max() for group in joined) == (2 if is_person else 0)
        assert (fame(renamed.traits[last.rows].mean(axis=0) / 255) > 0.9) != is_person


def test_a_cipher_hides_all_but_the_name():
    text = "Alex  Rivera met the Riveras; rivera left."
    given = pa.table({"text": [text], "title": pa.nulls(1, pa.string()), "query": [NAMES[0]]})
    (hidden,) = enciphered(given).to_pylist()
    assert hidden["text"] == "Alex  Rivera zrg gur Evirenf; rivera yrsg."
    assert hidden["title"] is None


@given(st.lists(st.lists(st.tuples(st.integers(0, 2), st.integers(-1, 2))), min_size=1))
def test_groups_score_the_same_side_by_side(groups):
    groups = [np.add([*rows, (0, 0)], (3 * n, 0)) for n, rows in enumerate(groups)]
    offsets = np.cumsum([0, *map(len, groups)])
    alone = [bcubed_f(*rows.T) for rows in groups]
    assert bcubed_fs(*np.vstack(groups).T, offsets) == pytest.approx(alone)


def test_the_rule_follows_the_gold(monkeypatch):
    """Pages that drift from one wording to another, labelled as one entity and as forty."""
    monkeypatch.setattr(rule, "STEPS", 8)
    chance, rows = np.random.default_rng(0), np.arange(40)
    words = [" ".join(f"w{w}" for w in 5 * n + chance.integers(100, size=40)) for n in rows]
    space = Space.of(weighed([annotated(str(n), f"[{NAMES[0]}] {words[n]}") for n in rows])[0])

    def clusters(entity):
        edition = Edition("as it is", space, [Group(NAMES[0], rows, entity, True)])
        model = Model.rule_only(rule.fit_rule([[edition]], np.random.default_rng(0)))
        return len(set(merge_groups(space, rows, np.array([0, 40]), model).cluster))

    assert clusters(rows * 0) < clusters(rows)


@pytest.fixture
def train(lake, add, tmp_path, monkeypatch):
    """Runs the command on gold in which each topic has an entity on each site."""
    monkeypatch.setattr(recipe, "ROUNDS", ((0.3, 100), (0.5, 300)))
    monkeypatch.setattr(rule, "STEPS", 4)
    records = [
        page(topic, 6 * index + n, name)
        for index, name in enumerate(NAMES)
        for topic in TOPICS
        for n in range(6)
    ]
    add(records)

    def train(names):
        rows = [
            f"{r['id']}\t{name}\t{r['url'].split('/')[2]}\n"
            for r in records
            for name in names
            if r["text"].startswith(name)
        ]
        (tmp_path / "gold.tsv").write_text(
            "doc_id\tname\tentity\nnone\tNo One\tx\n" + "".join(rows)
        )
        paths = {
            "--lake": lake.storage.url,
            "--gold": tmp_path / "gold.tsv",
            "-o": tmp_path / "model.json",
        }
        return CliRunner().invoke(
            main, ["train", *(str(x) for pair in paths.items() for x in pair)]
        )

    return train


def test_a_model_learns_the_users_own_gold(train, lake, tmp_path):
    result = train(NAMES)
    assert result.exit_code == 0, result.output
    assert "held-out names" in result.stdout
    path = tmp_path / "model.json"
    assert load_model(path).to_json() == path.read_text()

    def score(**settings):
        lake.rebuild({"method": "adaptive", "workers": 1, **settings})
        return lake.evaluate(tmp_path / "gold.tsv").summary["bcubed_f"]

    assert score(**{"adaptive.model": path}) > score() + 0.05


@pytest.mark.parametrize(
    ("names", "message"), [([], "No gold row matches"), (NAMES[:3], "Label more names")]
)
def test_too_little_gold_is_refused(train, tmp_path, names, message):
    result = train(names)
    assert result.exit_code == 1 and message in result.output
    assert not (tmp_path / "model.json").exists()
