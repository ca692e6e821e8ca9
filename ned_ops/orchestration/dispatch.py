"""The tasks that give each crawl in the inbox an ingest run of its own."""

from datetime import UTC, date, datetime
from typing import Any

from airflow.sdk import TriggerRule, get_current_context, task
from airflow.sdk.exceptions import AirflowSkipException

from ned_ops.errors import UsageError
from ned_ops.lake.storage import Storage
from ned_ops.orchestration.deployment import deployment
from ned_ops.orchestration.inbox import Arrival, Dispatch, arrivals, last_dispatch, save_dispatch
from ned_ops.orchestration.params import overrides_of, settings_of
from ned_ops.orchestration.storage import open_storage
from ned_ops.orchestration.trigger import as_run_id, trigger
from ned_ops.progress import log
from ned_ops.stages.runner import MOST_TASKS

INGEST = "ned_ops_ingest"

Order = dict[str, Any]  # run_id, and the params for that run


@task(task_display_name="find new crawls")
def find_new() -> list[Order]:
    """Complete crawls that have not had a run since their files last changed."""
    storage, inbox = _places()
    since = deployment().inbox_since or date.min
    new = []
    for arrival in arrivals(inbox, lambda day: day >= since):
        last = last_dispatch(storage, arrival.crawl)
        if last and last.started and last.version == arrival.version:
            continue
        if last and last.started and _is_running(last):  # it could finish last, and so win
            log.info("%s has changed, and waits for run %s to end", arrival.crawl, last.run_id)
        else:
            new.append(arrival)
    return _orders(storage, new[:MOST_TASKS])  # the next tick takes the rest


@task(task_display_name="find the day's crawls")
def find_dated() -> list[Order]:
    """Complete crawls dated on the run's day, whether or not they have had a run."""
    storage, inbox = _places()
    run = get_current_context()["dag_run"]
    its_day = (run.logical_date or run.run_after).astimezone(UTC).date()
    return _orders(storage, arrivals(inbox, lambda day: day == its_day))


@task(
    task_display_name="start ingest", map_index_template="{{ task.op_kwargs.order.params.crawl }}"
)
def start_ingest(order: Order) -> None:
    """Starts a run of ned_ops_ingest that is named after the crawl."""
    trigger(INGEST, order["run_id"], order["params"])


@task(trigger_rule=TriggerRule.NONE_FAILED_MIN_ONE_SUCCESS)
def remember(orders: Any) -> None:
    """Notes in the lake that these crawls have had their runs."""
    storage, _ = _places()
    for order in orders:
        crawl = order["params"]["crawl"]
        last = last_dispatch(storage, crawl)
        if last and last.run_id == order["run_id"]:
            save_dispatch(storage, crawl, Dispatch(last.version, last.run_id, started=True))


def _places() -> tuple[Storage, str]:
    params = get_current_context()["params"]
    if not params["inbox"]:
        raise UsageError("No inbox is set. Give the run one, or set [ned_ops] inbox.")
    return open_storage(params["lake"]), params["inbox"]


def _is_running(dispatch: Dispatch) -> bool:
    count = get_current_context()["ti"].get_dr_count
    return bool(count(INGEST, run_ids=[dispatch.run_id], states=["queued", "running"]))


def _orders(storage: Storage, crawls: list[Arrival]) -> list[Order]:
    if not crawls:
        raise AirflowSkipException("There is no crawl to ingest.")
    params = get_current_context()["params"]
    settings_of(params)  # a bad setting must not use up each crawl's run
    storage.make_lake()
    orders = []
    for arrival in crawls:
        dispatch = last_dispatch(storage, arrival.crawl)
        if not dispatch or dispatch.started or dispatch.version != arrival.version:
            run_id = as_run_id(f"{arrival.crawl}__{datetime.now(UTC):%Y-%m-%dT%H:%M:%S.%f}")
            dispatch = Dispatch(arrival.version, run_id)
            save_dispatch(storage, arrival.crawl, dispatch)
        its_params = {
            "inputs": [arrival.url],
            "crawl": arrival.crawl,
            "date": arrival.date.isoformat(),
            "lake": storage.url,
            "settings": overrides_of(params),
        }
        orders.append({"run_id": dispatch.run_id, "params": its_params})
    return orders
