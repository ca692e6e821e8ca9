"""Reads the statistics of batches or crawls."""

from collections.abc import Iterable, Iterator

import pyarrow as pa

from ned_ops.lake.files import File
from ned_ops.lake.parquet import read_parquet
from ned_ops.lake.storage import Storage


def read_counts(storage: Storage, files: Iterable[File]) -> Iterator[pa.Table]:
    return (read_parquet(storage, file, encoded=["view"]) for file in files)
