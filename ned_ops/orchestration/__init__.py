"""Everything that knows of Airflow. The files in dags/ wire these parts together."""

import runpy
from typing import TYPE_CHECKING

from ned_ops.resources import DAGS

if TYPE_CHECKING:
    from airflow.sdk import DAG


def load_dags() -> dict[str, DAG]:
    """Every DAG by its id, for one file in a DAGs folder: `globals().update(load_dags())`."""
    dags = (runpy.run_path(str(path))["dag"] for path in sorted(DAGS.glob("ned_ops_*.py")))
    return {dag.dag_id: dag for dag in dags}
