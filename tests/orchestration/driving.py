"""Drives the shared Airflow as its users would."""

from urllib.parse import quote

from tests import corpus

# As the workers have them.
SETTINGS = {"method": "linkgraph", "workers": 1}


def deliver(inbox, crawl, documents, complete=True, name="pages.jsonl"):
    corpus.write(inbox / crawl / name, documents)
    if complete:
        (inbox / crawl / "_SUCCESS").touch()
    return inbox / crawl


def ended(airflow, run):
    path = f"dags/{run['dag_id']}/dagRuns/{quote(run['dag_run_id'], safe='')}"

    def found():
        now = airflow.api.call("GET", path)
        return now["state"] in ("success", "failed") and now

    return airflow.wait_for(found, path)


def run(airflow, dag_id, **params):
    return ended(airflow, airflow.api.trigger(dag_id, **params))


def tasks(airflow, run):
    return {task["task_id"]: task for task in airflow.api.tasks(run)}


def states(airflow, run):
    return {name: task["state"] for name, task in tasks(airflow, run).items()}


def ingests(airflow, crawl):
    runs = airflow.api.runs("ned_ops_ingest")
    return [run for run in runs if run["dag_run_id"].startswith(f"{crawl}__")]


def releases_announced(airflow, lake):
    extras = (event["extra"] for event in airflow.api.events("ned_ops_release"))
    return [extra for extra in extras if extra["lake"] == lake]
