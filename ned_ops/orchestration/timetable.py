"""A timetable for the backfill DAG, and the plugin by which Airflow knows it."""

from airflow.plugins_manager import AirflowPlugin
from airflow.timetables.base import DagRunInfo, DataInterval, TimeRestriction
from airflow.timetables.trigger import CronTriggerTimetable


class BackfillsOnly(CronTriggerTimetable):
    """Airflow backfills only a DAG with a schedule. This one never starts a run by itself."""

    @property
    def summary(self) -> str:
        return "Backfills only"

    def next_dagrun_info(
        self, *, last_automated_data_interval: DataInterval | None, restriction: TimeRestriction
    ) -> DagRunInfo | None:
        if restriction.latest is None:  # only a backfill asks with an end
            return None
        return super().next_dagrun_info(
            last_automated_data_interval=last_automated_data_interval, restriction=restriction
        )


class Timetables(AirflowPlugin):
    name = "ned_ops_timetables"
    timetables = [BackfillsOnly]  # noqa: RUF012
