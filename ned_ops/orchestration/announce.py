"""Emits the Asset `ned_ops_release`, for releases made by Airflow or by anything else."""

from typing import Any

from airflow.sdk import Context, get_current_context, task
from airflow.sdk.exceptions import AirflowSkipException

from ned_ops.lake.releases import Release, current_number, load_release
from ned_ops.lake.storage import Storage
from ned_ops.orchestration.assets import RELEASE
from ned_ops.orchestration.storage import open_storage

_LAST = "announced.json"  # the number of the last release that had an event


def announce(storage: Storage, release: Release, context: Context) -> dict[str, Any]:
    """For a task that has RELEASE among its outlets. The event is sent when it succeeds."""
    summary: dict[str, Any] = {
        "lake": storage.url,
        "release": release.number,
        "parent": release.parent,
        "reason": release.reason,
        **{name: release.counts[name] for name in ("documents", "mentions", "entities")},
    }
    context["outlet_events"][RELEASE].extra = summary
    storage.put(_LAST, release.number)
    return summary


@task(task_display_name="announce outside releases", outlets=[RELEASE])
def announce_others() -> dict[str, Any]:
    """Emits an event for the current release, if the command line or the Python API made it."""
    context = get_current_context()
    storage = open_storage(context["params"]["lake"])
    # In this order: once no resolve is running, whichever made that release has announced it.
    number = current_number(storage)
    resolving = context["ti"].get_dr_count("ned_ops_resolve", states=["running"])
    if resolving or number <= (storage.load(_LAST, int) or 0):
        raise AirflowSkipException("There is no release to announce.")
    return announce(storage, load_release(storage, number), context)
