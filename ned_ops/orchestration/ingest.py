"""The two ends of the ingest DAG."""

from datetime import UTC, datetime, timedelta
from typing import Any

from airflow.sdk import Context
from airflow.sdk.exceptions import AirflowRescheduleException

from ned_ops.errors import UsageError
from ned_ops.orchestration.assets import INGESTED
from ned_ops.orchestration.deployment import deployment
from ned_ops.orchestration.params import overrides_of, settings_of
from ned_ops.orchestration.storage import open_storage
from ned_ops.progress import log
from ned_ops.stages.ingest import begin_ingest, finish_ingest
from ned_ops.stages.stage import Run


def begin(context: Context) -> Run:
    params = context["params"]
    storage, date = open_storage(params["lake"]), _date(params["date"])
    return begin_ingest(storage, settings_of(params), params["inputs"], params["crawl"], date)


def hand_over(run: Run, context: Context) -> dict[str, Any]:
    if context["ti"].get_dag("ned_ops_resolve").is_paused:  # it would never hear of the crawl
        log.warning("ned_ops_resolve is paused. This crawl waits until it is not.")
        delay = timedelta(seconds=deployment().retry_seconds)
        raise AirflowRescheduleException(datetime.now(UTC) + delay)
    crawl = finish_ingest(run)
    context["outlet_events"][INGESTED].extra = {
        "lake": run.storage.url,
        "crawl": crawl.id,
        "settings": overrides_of(context["params"]),
    }
    return {"crawl": crawl.id} | crawl.counts


def _date(text: str | None) -> datetime | None:
    try:
        date = datetime.fromisoformat(text) if text else None
    except ValueError:
        raise UsageError(f"{text!r} is not a date. Write it as 2026-11-03.") from None
    return date and (date.astimezone(UTC) if date.tzinfo else date.replace(tzinfo=UTC))
