"""Experiments on a real lake."""

import csv
import re
from pathlib import Path

import pytest
from click.testing import CliRunner

from ned_ops import InputError, UsageError
from ned_ops.cli import main
from tests import corpus

FIRST, SECOND = corpus.pages(range(8)), corpus.pages(range(6, 12))
SETTINGS = {"workers": 1}


@pytest.fixture
def gold(tmp_path):
    pages = corpus.pages(range(12))
    rows = [{"doc_id": p["id"], "name": corpus.NAME, "entity": p["id"][:2]} for p in pages]
    return corpus.write(tmp_path / "<b>labels.jsonl", rows)


def test_an_experiment_scores_as_a_release_would_and_publishes_nothing(lake, add, gold, tmp_path):
    chosen = {"method": "linkgraph", "workers": 1, "part_size": 10, "linkgraph.min_cluster": 4}
    add(FIRST, "one")
    add(SECOND, "two")
    lake.rebuild(chosen)
    released, before = lake.evaluate(gold).summary, lake.storage.entries("")
    sweep = {"part_size": [10], "linkgraph.min_cluster": [4, 1]}
    results = lake.experiment(
        gold, tmp_path / "out", sweep=sweep, samples=[0.5, 1], settings=SETTINGS
    )

    _, whole, half, loose = results.runs.to_pylist()
    assert {key: whole[key] for key in ("bcubed_f", "e_g", "c_rat")}.items() <= released.items()
    assert whole["bcubed_f"] < loose["bcubed_f"] == 1
    assert 0 < half["r_m"] < 1 and half["missing"] == round(36 * (1 - half["r_m"]))
    assert [match["sample_ratio"] for match in results.matches.to_pylist()] == [2, 2]
    assert "document topic" in results.information["context"].to_pylist()
    added = {entry.path.partition("/")[0] for entry in set(lake.storage.entries("")) ^ set(before)}
    assert added == {"gates"}

    page = Path(results.report).read_text()
    assert page.count("<svg") == 6
    assert "&lt;b&gt;labels" in page and "<b>labels" not in page
    assert not re.search(r"<script|<link|src=|href=|url\(|@import", page)
    with (tmp_path / "out/runs.csv").open() as file:
        assert [float(row["bcubed_f"]) for row in csv.DictReader(file)][-1] == 1


def test_the_command_with_the_preset_survives_empty_samples(lake, add, gold, tmp_path):
    add(FIRST)
    with pytest.raises(UsageError, match="needs gold"):
        lake.experiment(settings=SETTINGS)
    other = corpus.write(tmp_path / "other.jsonl", [{"doc_id": "x", "name": "y", "entity": "z"}])
    with pytest.raises(InputError, match="no document of this lake"):
        lake.experiment(other, settings=SETTINGS)
    arguments = "experiment --preset sarmento --sweep linkgraph.s_min=0.2 --sample 0.01%,100%"
    arguments += " --workers 1 --no-information"
    result = CliRunner().invoke(
        main, [*arguments.split(), "--gold", gold, "--lake", lake.storage.url]
    )
    assert result.exit_code == 0, result.output
    assert "Give larger samples" in result.stderr
    (report,) = Path(lake.storage.url).glob("experiments/*/report.html")
    assert str(report) in result.stdout
