"""Lets Great Expectations read DuckDB, for which it has no source, through SQLAlchemy.

It fetches rows after it has released the connection, so each statement gets a DuckDB cursor of
its own that outlives it.
"""

from contextvars import ContextVar
from types import SimpleNamespace
from typing import Any

import duckdb
import sqlalchemy as sa
from sqlalchemy.dialects import registry
from sqlalchemy.engine.default import DefaultDialect

URL = "ned_ops://"
CHECKED: ContextVar[duckdb.DuckDBPyConnection] = ContextVar("checked")

_TYPES: dict[str, type[sa.types.TypeEngine[Any]]] = {
    "BOOLEAN": sa.BOOLEAN,
    "TINYINT": sa.SMALLINT,
    "SMALLINT": sa.SMALLINT,
    "INTEGER": sa.INTEGER,
    "BIGINT": sa.BIGINT,
    "FLOAT": sa.FLOAT,
    "DOUBLE": sa.DOUBLE,
    "VARCHAR": sa.VARCHAR,
    "DATE": sa.DATE,
    "TIMESTAMP WITH TIME ZONE": sa.TIMESTAMP,
}


class Connection:
    """A DB-API connection to whichever database is being checked. Gates only read, so it has
    no transactions."""

    def cursor(self) -> duckdb.DuckDBPyConnection:
        return CHECKED.get().cursor()

    def commit(self) -> None: ...

    def rollback(self) -> None: ...

    def close(self) -> None: ...


class Dialect(DefaultDialect):
    name = "duckdb"
    driver = "ned_ops"
    supports_statement_cache = True
    supports_native_boolean = True

    @classmethod
    def import_dbapi(cls) -> Any:
        return SimpleNamespace(paramstyle="qmark", Error=duckdb.Error)

    def has_table(self, connection: sa.Connection, table_name: str, *_: Any, **__: Any) -> bool:
        return bool(self.get_columns(connection, table_name))

    def get_columns(self, connection: sa.Connection, table_name: str, *_: Any, **__: Any) -> Any:
        table = self.identifier_preparer.quote_identifier(table_name)
        described = connection.exec_driver_sql(f"DESCRIBE {table}")
        return [
            {"name": name, "type": _TYPES.get(kind, sa.types.NullType)(), "nullable": True}
            for name, kind, *_ in described
        ]


registry.register(URL.removesuffix("://"), __name__, "Dialect")
