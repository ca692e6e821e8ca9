"""The installed DAGs, as an entry for `[dag_processor] dag_bundle_config_list`."""

from typing import Any

from airflow.dag_processing.bundles.local import LocalDagBundle

from ned_ops.resources import DAGS


class Bundle(LocalDagBundle):
    """Finds the files wherever each machine has installed the package."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(path=str(DAGS), **kwargs)
