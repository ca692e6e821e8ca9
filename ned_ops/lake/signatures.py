"""Fetches stored mentions by address, with the signatures of their documents."""

from collections.abc import Iterable, Sequence

import numpy as np
import pyarrow as pa

from ned_ops.lake.files import File, Tables
from ned_ops.lake.parquet import first_value, read_parquet
from ned_ops.lake.slices import Pair, concatenate, select
from ned_ops.lake.storage import Storage

Twins = tuple[File, File]  # one batch's mentions, and its signatures


def twins_of(tables: Tables) -> list[Twins]:
    pairs = zip(tables["mentions"], tables["signatures"], strict=True)
    return [pair for pair in pairs if pair[0].rows]


def by_batch(storage: Storage, twins: Iterable[Twins]) -> dict[int, Twins]:
    return {first_value(storage, pair[0], "batch"): pair for pair in twins}


def read_mentions(storage: Storage, file: File, columns: Sequence[str]) -> pa.Table:
    """Older files have no `region`, until the next release extracts their crawl again."""
    rows = read_parquet(storage, file, columns)
    if "region" in columns and "region" not in rows.column_names:
        return rows.append_column("region", [np.zeros(len(rows), np.uint32)])
    return rows


def gather(
    storage: Storage,
    batches: dict[int, Twins],
    wanted: pa.Table,
    signature_columns: Sequence[str],
    mention_columns: Sequence[str],
) -> Pair:
    """The mentions that `wanted` lists in order of `batch` and `row`. It must list some."""
    batch, row = wanted["batch"].to_numpy(), wanted["row"].to_numpy()
    keys, firsts = np.unique(batch, return_index=True)
    return concatenate(
        select(
            read_parquet(storage, batches[key][1], signature_columns),
            read_mentions(storage, batches[key][0], ["doc", *mention_columns]),
            rows,
        )
        for key, rows in zip(keys.tolist(), np.split(row, firsts[1:]), strict=True)
    )
