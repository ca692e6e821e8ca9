"""The order of the stages, declared once for the DAGs and for the command line."""

from ned_ops.stages.cluster import Cluster
from ned_ops.stages.extract import Extract
from ned_ops.stages.identify import Identify
from ned_ops.stages.partition import Partition
from ned_ops.stages.read import Read
from ned_ops.stages.recluster import Recluster
from ned_ops.stages.route import Route
from ned_ops.stages.scrub import Scrub
from ned_ops.stages.stage import Stage
from ned_ops.stages.statistics import Count
from ned_ops.stages.survey import Survey

FLOWS: dict[str, tuple[Stage, ...]] = {
    "ingest": (Read(), Survey(), Extract(), Count()),
    "resolve": (
        # First bring stored crawls up to date with what is forgotten, the settings and the code.
        Scrub(),
        Extract(),
        Count(),
        Partition(),
        Route(),
        Cluster(),
        Recluster(),
        Identify(),
    ),
}


def stage_named(flow: str, name: str | None) -> Stage:
    return next(stage for stage in FLOWS[flow] if stage.name == name)
