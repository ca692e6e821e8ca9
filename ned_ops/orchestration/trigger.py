"""Starts a run of a DAG from inside a task."""

import re
from typing import Any, NoReturn

from airflow.sdk.exceptions import DagRunTriggerException

_RESERVED = ("scheduled", "backfill", "asset_", "manual", "operator_")


def trigger(dag_id: str, run_id: str, params: dict[str, Any]) -> NoReturn:
    """Ends the task, as `TriggerDagRunOperator` does. It is skipped if that run exists already."""
    raise DagRunTriggerException(
        trigger_dag_id=dag_id,
        dag_run_id=as_run_id(run_id),
        conf=params,
        reset_dag_run=False,
        skip_when_already_exists=True,
        wait_for_completion=False,
        allowed_states=[],
        failed_states=[],
        poke_interval=0,
        deferrable=False,
    )


def as_run_id(text: str) -> str:
    """Airflow allows only these characters, and keeps a few prefixes for its own runs."""
    return "crawl-" * text.startswith(_RESERVED) + re.sub(r"[^A-Za-z0-9_.:+-]|\.(?=\.)", "_", text)
