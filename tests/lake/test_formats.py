"""A lake that a released version wrote must open, whole, in every later one.

`format-1.tar.xz` holds two crawls of invented pages and a correction. Never write it again: when
the format changes, add a lake in the new one, and a migration.
"""

import json
import tarfile
from pathlib import Path

import pytest

from ned_ops import Lake
from tests.corpus import ids, pages


@pytest.mark.parametrize(
    "archive", sorted(Path(__file__).parent.glob("format-*.tar.xz")), ids=lambda p: p.name
)
def test_an_old_lake_reads_and_grows(archive, tmp_path, add):
    with tarfile.open(archive) as tar:
        tar.extractall(tmp_path, filter="data")
    lake = Lake(tmp_path / "old")
    expected = list(map(json.loads, (tmp_path / "assignments.jsonl").read_text().splitlines()))
    columns = ("crawl", "doc_id", "name", "entity_id")
    assert lake.table().select(columns).to_pylist() == [
        {c: row[c] for c in columns} for row in expected
    ]
    assert not lake.verify().faults
    pair = [(row["doc_id"], row["name"]) for row in expected if row["name"] == expected[0]["name"]]
    assert lake.explain(*pair[:2]).comparisons

    before = ids(lake)
    add(pages([9]), "2026-03", lake)
    after = ids(lake)
    assert before.items() <= after.items()
    assert after["potter-9"] == after["judge-9"] != after["pilot-9"]  # the correction still binds
