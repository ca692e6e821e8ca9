"""The tasks of the maintenance DAG."""

from typing import TYPE_CHECKING, Any

import msgspec
from airflow.sdk import get_current_context, task

from ned_ops.errors import LakeError
from ned_ops.orchestration.storage import open_storage
from ned_ops.progress import log

if TYPE_CHECKING:
    from ned_ops.api import Lake

_FAULTS_SHOWN = 20


@task
def verify() -> dict[str, Any]:
    """Reads every file of every release, and fails if any is not as it was written."""
    found = _lake().verify()
    if found.faults:
        heading = f"The lake has {len(found.faults):,} faults. `ned-ops verify` lists them all."
        raise LakeError("\n".join([heading, *found.faults[:_FAULTS_SHOWN]]))
    return msgspec.to_builtins(found)


@task
def vacuum() -> dict[str, Any]:
    """Deletes old releases, and files that no kept release or running job needs."""
    params = get_current_context()["params"]
    found = _lake().vacuum(**{n: params[n] for n in ("keep", "days", "job_hours", "dry_run")})
    if found.forgotten_remains:
        log.warning("Forgotten records may remain in: %s", "; ".join(found.forgotten_remains))
    return msgspec.to_builtins(found)


def _lake() -> Lake:
    from ned_ops.api import Lake

    return Lake(open_storage(get_current_context()["params"]["lake"]).url)
