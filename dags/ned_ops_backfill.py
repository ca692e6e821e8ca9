"""
### Backfill a range of dates

Choose **Trigger**, then **Backfill**, or run:

    airflow backfill create --dag-id ned_ops_backfill --from-date 2026-01-01 --to-date 2026-03-31

Each day gets a run, which starts `ned_ops_ingest` for every complete crawl in the inbox dated that
day, even one that failed or was removed. A crawl that is published and unchanged stays as it is.

A crawl's date comes from its id (`2026-11-03`, `2026-11`, `CC-MAIN-2026-44`), or else from when
its `_SUCCESS` was written. Days are in UTC.

A single run covers the day of its logical date. This DAG never runs by itself.
"""

from airflow.sdk import DAG

from ned_ops.orchestration import params
from ned_ops.orchestration.defaults import dag_defaults
from ned_ops.orchestration.dispatch import find_dated, remember, start_ingest
from ned_ops.orchestration.timetable import BackfillsOnly

with DAG(
    "ned_ops_backfill",
    description="Ingests the inbox's crawls that are dated in a range",
    doc_md=__doc__,
    schedule=BackfillsOnly("@daily", timezone="UTC"),
    is_paused_upon_creation=False,
    params={"inbox": params.inbox(), "lake": params.lake(), **params.settings()},
    **dag_defaults(),
) as dag:
    crawls = find_dated()
    start_ingest.expand(order=crawls) >> remember(crawls)
