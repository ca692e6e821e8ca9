"""The console without Airflow round it, for the tests that are about its pages."""

from fastapi.testclient import TestClient

from ned_ops import Lake
from ned_ops.console.app import create_app
from ned_ops.console.host import RunJobs, User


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
