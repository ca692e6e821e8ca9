"""Reads the statistics of batches or crawls, added up."""

from collections.abc import Container, Iterable

from ned_ops.features.statistics import CELL_BITS, Statistics
from ned_ops.lake.files import File
from ned_ops.lake.parquet import read_parquet
from ned_ops.lake.storage import Storage


def add_up(
    storage: Storage, files: Iterable[File], views: Container[str] = CELL_BITS
) -> Statistics:
    return Statistics.add_up((read_parquet(storage, f, encoded=["view"]) for f in files), views)
