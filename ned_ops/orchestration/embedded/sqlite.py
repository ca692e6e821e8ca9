"""Lets Airflow's processes share SQLite without "database is locked"."""

import sqlite3
from typing import Any, Self


class _Cursor(sqlite3.Cursor):
    def execute(self, sql: str, parameters: Any = (), /) -> Self:
        # A bare SAVEPOINT starts a transaction that only reads. If another process then writes,
        # this one's first write fails at once, whatever the timeout. Backfills are created so.
        if sql.startswith("SAVEPOINT") and not self.connection.in_transaction:
            super().execute("BEGIN IMMEDIATE")
        return super().execute(sql, parameters)


class _Connection(sqlite3.Connection):
    def cursor(self, factory: Any = _Cursor) -> Any:
        return super().cursor(factory)


ASYNC_ARGUMENTS = {"timeout": 120}  # seconds to wait for another writer
ARGUMENTS = ASYNC_ARGUMENTS | {"factory": _Connection}
