"""Tells the configured notifier of failures and missed deadlines.

Its templates can use `ned_ops.subject` and `ned_ops.message`, beside the rest of Airflow's context.
"""

from collections.abc import Callable
from typing import Any

from airflow.sdk import Context
from airflow.sdk.module_loading import import_string

from ned_ops.errors import NedOpsError, UsageError
from ned_ops.orchestration.deployment import Deployment, deployment
from ned_ops.progress import log


def load_notifier(options: Deployment) -> Callable[[Any], object] | None:
    if not options.notifier:
        return None
    try:
        found = import_string(options.notifier)
        return found(**options.notifier_arguments) if isinstance(found, type) else found
    except (ImportError, TypeError) as error:
        raise UsageError(f"Cannot load the notifier {options.notifier}: {error}") from None


def on_failure(context: Context) -> None:
    task, error = context["ti"], context.get("exception")
    if isinstance(error, NedOpsError):
        message = str(error)
    else:
        message = repr(error) if error else "Its process was lost, perhaps for want of memory."
    _send(dict(context), f"{task.dag_id} failed at {task.task_id} in run {task.run_id}", message)


def on_deadline(context: dict[str, Any]) -> None:
    run = context["dag_run"]
    subject = f"{run['dag_id']} missed its deadline in run {run['dag_run_id']}"
    message = f"The run was queued at {run['queued_at']}, and is still {run['state']}."
    if run["state"] == "failed":
        message = f"The run was queued at {run['queued_at']}, and has failed."
    _send(context, subject, message)


def _send(context: dict[str, Any], subject: str, message: str) -> None:
    log.warning("%s", subject)
    if notifier := load_notifier(deployment()):
        # Under a name of our own, as a notifier adds its fields, such as `subject`, to the context.
        notifier(context | {"ned_ops": {"subject": subject, "message": message}})
