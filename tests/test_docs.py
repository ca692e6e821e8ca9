"""The manual's code runs, and its links and commands exist."""

import re
from pathlib import Path

import duckdb
import pytest

from ned_ops.cli import COMMANDS
from tests.corpus import NAME, pages

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_commands_exist(page):
    text = page.read_text()
    for target in re.findall(r"\]\((?!https?:)([^)#]+)", text):
        assert (page.parent / target).exists(), target
    assert set(re.findall(r"(?m)(?:^|`|bin/)ned-ops ([a-z]+)(?= -|`| [A-Z\"])", text)) <= set(
        COMMANDS
    )


def test_other_tools_read_a_release_as_documented(lake, add, tmp_path, monkeypatch):
    add(pages([0, 1]))
    add(pages([2]), "2026-02")
    lake.correct("same", ("potter-0", NAME), ("judge-0", NAME), reason="r")
    lake.correct("not-a-name", ("pilot-0", NAME), reason="r")
    columns = ["crawl", "doc_id", "name", "entity_id"]
    expected = sorted(zip(*lake.table().select(columns).to_pydict().values(), strict=True))

    text = (ROOT / "docs" / "tables.md").read_text()
    monkeypatch.chdir(tmp_path)
    script = {}
    exec(re.search(r"(?s)```python(.*?)```", text)[1], script)
    assert sorted(script["assignments"][columns].itertuples(index=False, name=None)) == expected

    connection = duckdb.connect()
    for table in ("mentions", "members", "clusters"):
        paths = [lake.storage.locate(file.path) for file in lake.manifest().all_tables()[table]]
        connection.read_parquet(paths).create_view(table)
    assert sorted(connection.sql(re.search(r"(?s)```sql(.*?)```", text)[1]).fetchall()) == expected
