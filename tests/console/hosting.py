"""The console without Airflow round it, for the tests that are about its pages."""

import pytest
from fastapi.testclient import TestClient

from ned_ops import GateError, Lake
from ned_ops.console.app import create_app
from ned_ops.console.host import RunJobs, User
from tests.corpus import NAME, TOPICS, annotated, page, pages, write

HOSTILE = "\"'><img src=x onerror=window.ran=1>{{7*7}}"


class Alone:
    """Everyone is an editor, and the test publishes when it likes."""

    def __init__(self, url):
        self.url = url

    @staticmethod
    def user():
        return User("ada", may_write=True)

    def open_lake(self):
        return Lake(self.url)

    def publish(self, user):
        return "It waits for the next release."

    def jobs_of(self, dag_id, run_id):
        return RunJobs([], [], None)


class Console(TestClient):
    def __init__(self, lake):
        super().__init__(create_app(Alone(lake.storage.url)))
        self.watcher = self.app.state.watcher()

    def data(self, path, /, **query):
        """A page's JSON once it is whole and of the current release. Its HTML must render too."""
        while True:
            answer = self.get(path, params=query | {"format": "json"})
            assert answer.is_success, answer.text
            current = self.watcher.current.number
            if answer.status_code == 200 and answer.json().get("release") in (current, None):
                assert self.get(path, params=query).status_code == 200
                return answer.json()


def fill(lake, folder):
    """Two crawls with rejects and hostile text, and a third that its gate stops."""
    gold = folder / "gold.tsv"
    rows = [f"{topic}-{n}\t{NAME}\t{topic}\n" for topic in TOPICS for n in range(4)]
    gold.write_text("".join(["doc_id\tname\tentity\n", *rows]))
    settings = {"method": "linkgraph", "workers": 1, "evaluate.gold": [str(gold)]}
    hostile = annotated(
        HOSTILE,
        f"{HOSTILE} [{HOSTILE}] met [Zoë Ångström] 😀 at [Glaze Fair]. </script>{HOSTILE}",
        title=HOSTILE,
        url="javascript:window.ran=1",
    )
    first = [*pages([0, 1]), page("potter", 0), hostile, HOSTILE, {"id": "no text"}]
    lake.run(write(folder / "a.jsonl", first), "2026-01", settings=settings)
    second = [*pages([2, 3]), *pages(range(4, 26), ["potter"])]
    lake.run(write(folder / "b.jsonl", second), "2026-02", settings=settings)
    with pytest.raises(GateError):
        broken = [*pages([30]), *["{oops"] * 8]
        lake.run(write(folder / "c.jsonl", broken), "2026-03", settings=settings)
    return lake
