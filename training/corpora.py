"""The text that the weights are learnt from."""

from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa

from ned_ops.readers.batches import read_batches
from ned_ops.readers.files import find_files
from ned_ops.settings.read import ReadSettings

LABELLED_FILES = 3  # of Wikipedia, from which the labelled passages come


def read(*paths: Path) -> pa.Table:
    """The documents of files in any format."""
    settings = ReadSettings()
    batches = read_batches(find_files([str(path) for path in paths], settings), settings)
    return pa.concat_tables(batch.documents for batch in batches).combine_chunks()


def wikipedia(data: Path) -> Iterator[pa.Table]:
    """Articles whose spans are their link texts, a file at a time."""
    return map(read, sorted((data / "benchmarks/wikipedia").glob("documents-*.jsonl.zst")))


def web(data: Path, name: str) -> pa.Table:
    return read(data / "benchmarks" / name / "documents.jsonl.zst")
