"""The few calls to Airflow's REST API that the demo, the tests and the benchmarks make."""

from datetime import datetime
from typing import Any
from urllib.parse import quote

import httpx

from ned_ops.errors import NedOpsError

Json = dict[str, Any]


class Client(httpx.Client):
    def __init__(self, url: str) -> None:
        super().__init__(base_url=url, timeout=120, trust_env=False)

    def log_in(self, user: str, password: str) -> None:
        answer = self.post("/auth/token", json={"username": user, "password": password})
        self.headers["Authorization"] = f"Bearer {_checked(answer)['access_token']}"

    def call(self, method: str, path: str, body: Json | None = None, **query: Any) -> Json:
        return _checked(self.request(method, f"/api/v2/{path}", json=body, params=query))

    def trigger(self, dag_id: str, **params: Any) -> Json:
        return self.call("POST", f"dags/{dag_id}/dagRuns", {"logical_date": None, "conf": params})

    def pause(self, dag_id: str, paused: bool = True) -> None:
        self.call("PATCH", f"dags/{dag_id}", {"is_paused": paused})

    def runs(self, dag_id: str = "~", **query: Any) -> list[Json]:
        """Oldest first."""
        return self._all(f"dags/{dag_id}/dagRuns", "dag_runs", order_by="id", **query)

    def tasks(self, run: Json, **query: Any) -> list[Json]:
        return self._all(f"{_path(run)}/taskInstances", "task_instances", **query)

    def failure(self, run: Json) -> str:
        """Where a failed run failed, and why if that is known."""
        tasks = self.tasks(run, state="failed")
        reasons = (
            f"At {task['task_id']}: {task['state_reason'] or 'see its log'}" for task in tasks
        )
        return "\n".join([f"Run {run['dag_run_id']} of {run['dag_id']} failed.", *reasons])

    def events(self, asset: str) -> list[Json]:
        """Oldest first."""
        events = self._all("assets/events", "asset_events", order_by="timestamp")
        return [event for event in events if event["name"] == asset]

    def is_idle(self) -> bool:
        """Whether no run is under way, and no Asset's event is about to start one."""
        paused = {dag["dag_id"] for dag in self._all("dags", "dags") if dag["is_paused"]}

        def busy() -> bool:
            # A run whose DAG was paused under it stays "running", and goes nowhere.
            return any(r["dag_id"] not in paused for r in self.runs(state=["queued", "running"]))

        if busy():
            return False
        queued = self.get("/api/v2/dags/ned_ops_resolve/assets/queuedEvents")
        return not (queued.is_success and queued.json()["total_entries"]) and not busy()

    def dags_parsed(self, since: float) -> set[str]:
        dags = self._all("dags", "dags")
        return {dag["dag_id"] for dag in dags if _after(dag["last_parsed_time"], since)}

    def import_errors(self, since: float) -> list[str]:
        """The last line of each."""
        errors = self._all("importErrors", "import_errors")
        return [
            error["stack_trace"].strip().rpartition("\n")[2]
            for error in errors
            if _after(error["timestamp"], since)
        ]

    def scheduler_beat(self, since: float) -> bool:
        scheduler = self.call("GET", "monitor/health")["scheduler"]
        return _after(scheduler["latest_scheduler_heartbeat"], since)

    def _all(self, path: str, key: str, **query: Any) -> list[Json]:
        found: list[Json] = []
        while True:
            page = self.call("GET", path, offset=len(found), limit=100, **query)[key]
            found += page
            if len(page) < 100:
                return found


def _path(run: Json) -> str:
    return f"dags/{run['dag_id']}/dagRuns/{quote(run['dag_run_id'], safe='')}"


def _after(time: str | None, since: float) -> bool:
    return time is not None and datetime.fromisoformat(time).timestamp() >= since


def _checked(answer: httpx.Response) -> Json:
    if answer.is_error:
        raise NedOpsError(f"Airflow answered {answer.status_code}: {answer.text}")
    return answer.json() if answer.content else {}
