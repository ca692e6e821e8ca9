"""The gold and experiment DAGs, under a real scheduler."""

from pathlib import Path

import pytest

from ned_ops import Lake
from ned_ops.readers.gold import read_gold
from tests.gold import wikis
from tests.orchestration import driving

pytestmark = pytest.mark.scheduler


def test_one_dump_gives_gold_and_an_experiment(airflow, tmp_path):
    lake, dump = Lake(tmp_path / "lake"), str(wikis.write(tmp_path / "dump.xml.bz2", wikis.VELDA))
    lake.run(dump, "wiki", settings=driving.SETTINGS)
    where = {"lake": lake.storage.url, "dumps": [dump]}
    halves = {"gold.slice_mb": Path(dump).stat().st_size * 0.6 / 2**20}

    output = tmp_path / "gold.tsv"
    run = driving.run(airflow, "ned_ops_gold", **where, output=str(output), settings=halves)
    assert run["state"] == "success"
    assert sum(task["task_id"] == "pages" for task in airflow.api.tasks(run)) == 2
    assert len(read_gold(output)) == len(lake.table("gold")) == 9

    again = driving.run(airflow, "ned_ops_gold", **where)
    assert set(driving.states(airflow, again).values()) == {"skipped"}

    asked = {"methods": ["linkgraph"], "information": False, "output": str(tmp_path / "out")}
    run = driving.run(airflow, "ned_ops_experiment", lake=lake.storage.url, **asked)
    assert run["state"] == "success"
    assert "Gold: wikipedia" in (tmp_path / "out/report.html").read_text()
    assert lake.status().release == 1
