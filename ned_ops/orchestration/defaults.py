"""What all our DAGs share: pool, queue, retries, notifier and deadline."""

from datetime import UTC, datetime, timedelta
from typing import Any

from airflow.sdk import (
    Context,
    DeadlineAlert,
    DeadlineReference,
    RetryDecision,
    RetryPolicy,
    SyncCallback,
)

from ned_ops.errors import NedOpsError
from ned_ops.orchestration.deployment import deployment
from ned_ops.orchestration.notify import load_notifier, on_deadline, on_failure

# The same code on the same data would only raise these again.
_FAULTS = (ArithmeticError, AssertionError, AttributeError, ImportError, LookupError, TypeError)


class RetryIfItCanHelp(RetryPolicy):
    """Storage, the network and memory can recover. A failed gate cannot."""

    def evaluate(
        self,
        exception: BaseException,
        try_number: int,
        max_tries: int,
        context: Context | None = None,
    ) -> RetryDecision:
        if isinstance(exception, (NedOpsError, PermissionError, *_FAULTS)):
            return RetryDecision.fail(reason=str(exception))
        return RetryDecision.default()


def dag_defaults() -> dict[str, Any]:
    """Keyword arguments for `DAG`."""
    options = deployment()
    notifies = load_notifier(options) is not None  # a wrong path shows now, not at a failure
    for_tasks = {
        "owner": "ned-ops",
        "pool": options.pool,
        "queue": options.queue,
        "weight_rule": "absolute",  # the oldest run goes first, not the one with most left to do
        "retries": options.retries,
        "retry_delay": timedelta(seconds=options.retry_seconds),
        "retry_policy": RetryIfItCanHelp(),
        "on_failure_callback": on_failure if notifies else None,
    }
    deadline = options.deadline_minutes and DeadlineAlert(
        DeadlineReference.DAGRUN_QUEUED_AT,
        timedelta(minutes=options.deadline_minutes),
        SyncCallback(on_deadline),
    )
    return {
        "default_args": {name: value for name, value in for_tasks.items() if value is not None},
        "deadline": deadline or None,
        "start_date": datetime(1990, 1, 1, tzinfo=UTC),  # its zone is that of every schedule
        "catchup": False,
        "tags": ["ned-ops"],
    }
