"""A private Airflow on SQLite and loopback, for `ned-ops up`, the demo and tests.

The process that starts it never imports Airflow.
"""

from ned_ops.orchestration.embedded.server import EmbeddedAirflow

__all__ = ["EmbeddedAirflow"]
