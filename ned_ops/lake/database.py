"""An in-memory DuckDB over the lake's files. Each task has its own."""

import glob
import tempfile
from collections.abc import Sequence
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any, Self

import duckdb

from ned_ops.lake.files import File, Tables, ask_of_each, checked_location
from ned_ops.lake.storage import Storage
from ned_ops.resources import query

if TYPE_CHECKING:
    import pyarrow as pa

BATCH_ROWS = 1 << 17


class Database:
    """Queries are named by their file under sql/. They read values with `getvariable`."""

    def __init__(
        self, storage: Storage, memory_mb: int | None = None, threads: int | None = None
    ) -> None:
        self.storage = storage
        self._spill = tempfile.TemporaryDirectory(prefix="ned-ops-")
        config: dict[str, Any] = {
            "autoinstall_known_extensions": False,
            "temp_directory": self._spill.name,
        }
        config |= {"memory_limit": f"{memory_mb}MiB"} if memory_mb else {}
        config |= {"threads": threads} if threads else {}
        self.connection = duckdb.connect(config=config)
        self.connection.execute(query("views/session"))
        if not storage.is_local:
            self.connection.register_filesystem(storage.fs)

    def __enter__(self) -> Self:
        self._exit = ExitStack()
        self._exit.enter_context(self.storage.failures_shown())
        self._exit.callback(self.close)
        return self

    def __exit__(self, *failure: Any) -> None:
        self._exit.__exit__(*failure)

    def close(self) -> None:
        self.connection.close()
        self._spill.cleanup()

    def view(self, name: str, files: Sequence[File]) -> None:
        """Show files as a table. There must be one at least, if only for its columns."""
        filled = [file for file in files if file.rows] or files[:1]
        paths = list(map(glob.escape, ask_of_each(self.storage, checked_location, filled)))
        self.connection.read_parquet(paths, hive_partitioning=False).create_view(name)

    def view_table(self, table: str, tables: Tables, name: str | None = None) -> None:
        """Show one of the lake's tables, which may have no files yet."""
        if files := tables.get(table):
            self.view(name or table, files)
        else:
            from ned_ops.lake.tables import TABLES  # slow to import, and seldom needed

            schema = TABLES[table].schema
            assert schema, f"{table} is always written"
            self.load(name or table, schema.empty_table())

    def views(self, tables: Tables, *names: str) -> None:
        for name in names:
            self.view_table(name, tables)

    def view_state(self, tables: Tables) -> None:
        """Show a release's deltas, and `entity_of`, which they add up to."""
        for name in ("members", "clusters"):
            self.view_table(name, tables, f"stored_{name}")
        self.run("views/latest")

    def load(self, name: str, table: pa.Table) -> None:
        """Copy in a small table."""
        self.connection.from_arrow(table).create(name)

    def run(self, name: str, /, **values: object) -> duckdb.DuckDBPyRelation:
        """Run a file's statements. If the last is a query, the result is its rows, not yet read."""
        for variable, value in values.items():
            self.connection.execute(f"SET VARIABLE {variable} = ?", [value])
        return self.connection.sql(query(name))

    def keep(self, table: str, name: str) -> None:
        """Store a query's result as a table."""
        self.run(name).create(table)

    def table(self, name: str, /, **values: object) -> pa.Table:
        return self.run(name, **values).to_arrow_table()

    def stream(self, name: str, /, **values: object) -> pa.RecordBatchReader:
        return self.run(name, **values).to_arrow_reader(BATCH_ROWS)

    def rows(self, name: str, /, **values: object) -> list[dict[str, Any]]:
        result = self.run(name, **values)
        return [dict(zip(result.columns, row, strict=True)) for row in result.fetchall()]

    def scan(self, table: str) -> pa.RecordBatchReader:
        """All of a table or view."""
        return self.connection.table(table).to_arrow_reader(BATCH_ROWS)
