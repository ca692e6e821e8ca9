"""Invented pages, and the survey's queries run on them."""

import random

import duckdb
import pyarrow as pa

from ned_ops.document import DOCUMENTS
from ned_ops.resources import query


def prose(seed, words=100):
    return " ".join(f"w{number}" for number in random.Random(seed).choices(range(5000), k=words))


def documents(*pages):
    rows = [page if isinstance(page, dict) else {"text": page} for page in pages]
    rows = [
        {"doc_id": f"d{n}", "content_hash": n, "site": "a.example"} | r for n, r in enumerate(rows)
    ]
    return pa.Table.from_pylist(rows, DOCUMENTS)


def survey(name, **views):
    with duckdb.connect(config={"threads": 1}) as connection:
        for view, table in views.items():
            connection.register(view, table)
        return connection.sql(query(f"survey/{name}")).to_arrow_table()
