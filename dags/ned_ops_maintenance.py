"""
### Look after the lake

**verify → vacuum**

**verify** reads every file of every release. If one is damaged, nothing is deleted, as you may want
to roll back.

**vacuum** deletes old releases, any that hold forgotten records, and files that nothing needs. It
never touches what a kept release or a running job needs. Tick **Dry run** to see what would go.

It runs on a schedule once `[ned_ops] maintenance_schedule` is set.
"""

from airflow.sdk import DAG, Param

from ned_ops.orchestration import params
from ned_ops.orchestration.defaults import dag_defaults
from ned_ops.orchestration.deployment import deployment
from ned_ops.orchestration.upkeep import vacuum, verify

with DAG(
    "ned_ops_maintenance",
    description="Verifies the lake, then deletes what it no longer needs",
    doc_md=__doc__,
    schedule=deployment().maintenance_schedule,
    allowed_run_types=["scheduled", "manual", "operator_triggered"],
    max_active_runs=1,
    params={
        "dry_run": Param(False, "Delete nothing.", title="Dry run", type="boolean"),
        "keep": Param(10, "The latest releases.", title="Keep", type="integer", minimum=1),
        "days": Param(30, "Also keep releases this young.", title="Days", type="number", minimum=0),
        "job_hours": Param(
            48,
            "A job idle for longer is dead.",
            title="Job hours",
            type="number",
            minimum=0,
        ),
        "lake": params.lake(),
    },
    **dag_defaults(),
) as dag:
    verify() >> vacuum()
