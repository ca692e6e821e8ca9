"""Airflow's API server as the console's host: its logins, its configuration and its runs."""

from datetime import UTC, datetime
from typing import Any

from airflow.api.common.trigger_dag import trigger_dag
from airflow.api_fastapi.auth.managers.models.resource_details import DagAccessEntity
from airflow.api_fastapi.core_api.security import GetUserDep, requires_access_dag
from airflow.exceptions import DagNotFound
from airflow.models import DagModel, DagRun
from airflow.models.xcom import XComModel
from airflow.utils.session import create_session
from airflow.utils.state import DagRunState
from airflow.utils.types import DagRunTriggeredByType
from fastapi import HTTPException, Request
from sqlalchemy import select

from ned_ops.api import Lake
from ned_ops.console.host import RunJobs, User
from ned_ops.orchestration.storage import open_storage

RESOLVE = "ned_ops_resolve"
_RUN_ID = "corrections__"


def _user(request: Request, user: GetUserDep) -> User:
    """Whoever may see the resolve DAG may read, and whoever may trigger it may correct."""
    requires_access_dag("GET", param_dag_id=RESOLVE)(request, user)
    try:
        requires_access_dag("POST", DagAccessEntity.RUN, RESOLVE)(request, user)
    except HTTPException:
        return User(user.get_name(), may_write=False)
    return User(user.get_name(), may_write=True)


class AirflowHost:
    user = staticmethod(_user)

    def open_lake(self) -> Lake:
        return Lake(open_storage(None).url)

    def publish(self, user: User) -> str:
        # A run reads the log when it starts, so one that is still queued will see this entry too.
        queued = DagRun.find(dag_id=RESOLVE, state=DagRunState.QUEUED)
        try:
            if not any(run.run_id.startswith(_RUN_ID) for run in queued):
                trigger_dag(
                    RESOLVE,
                    run_id=f"{_RUN_ID}{datetime.now(UTC):%Y-%m-%dT%H:%M:%S.%f}",
                    triggered_by=DagRunTriggeredByType.UI,
                    triggering_user_name=user.name,
                )
        except DagNotFound:
            return f"This Airflow has no DAG {RESOLVE}, so it waits for the next release."
        dag = DagModel.get_dagmodel(RESOLVE)
        if dag and dag.is_paused:
            return f"It waits until the DAG {RESOLVE} is unpaused."
        return f"A run of {RESOLVE} is publishing it."

    def jobs_of(self, dag_id: str, run_id: str) -> RunJobs:
        pushed = select(XComModel.key, XComModel.value).where(
            XComModel.dag_id == dag_id,
            XComModel.run_id == run_id,
            (XComModel.key == "job") | (XComModel.task_id == "publish"),
        )
        with create_session() as session:
            values: list[Any] = [XComModel.deserialize_value(r) for r in session.execute(pushed)]
        ours = [value for value in values if isinstance(value, dict) and "lake" in value]
        return RunJobs(
            lakes=sorted({value["lake"] for value in ours}),
            jobs=sorted({value["path"].split("/")[1] for value in ours if "path" in value}),
            release=next((value["release"] for value in ours if "release" in value), None),
        )
