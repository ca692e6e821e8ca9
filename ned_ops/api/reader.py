"""The half of the Python API that reads."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, TYPE_CHECKING

from ned_ops.errors import LakeError, UsageError
from ned_ops.lake.releases import Release, current_release, load_release, release_numbers
from ned_ops.lake.storage import Storage
from ned_ops.queries.status import Status, status_of

if TYPE_CHECKING:
    import pyarrow as pa

    from ned_ops.lake.database import Database
    from ned_ops.queries.evaluation import Evaluation
    from ned_ops.queries.explain import Explained

PathLike = str | os.PathLike[str]


class Reader:
    """Each call reads one whole release: the current one, unless `release` is given."""

    def __init__(self, url: PathLike, release: int | None = None) -> None:
        self.storage = Storage(os.fspath(url))
        self._pinned = release

    def manifest(self) -> Release:
        self.storage.require_lake()
        if self._pinned is None:
            return current_release(self.storage)
        return load_release(self.storage, self._pinned)

    def status(self) -> Status:
        return status_of(self.manifest())

    def releases(self) -> list[Status]:
        """Those that vacuum has kept, oldest first."""
        self.storage.require_lake()
        return [status_of(load_release(self.storage, n)) for n in release_numbers(self.storage)]

    def table(self, name: str = "assignments", since: int | None = None) -> pa.Table:
        """A table; or, `since` a release, its changes: `op` is "upsert" or "delete"."""
        from ned_ops.queries.export import relation_of

        with self._opened_for(name, since) as database:
            return relation_of(database, name, since is not None).to_arrow_table()

    def export(
        self,
        target: PathLike | IO[bytes],
        table: str = "assignments",
        format: str | None = None,
        since: int | None = None,
    ) -> int:
        """Write a table as jsonl, csv or parquet (by default, as the file's name says)."""
        from ned_ops.queries import export

        sink = os.fspath(target) if isinstance(target, str | os.PathLike) else target
        format = export.format_of(sink if isinstance(sink, str) else "", format)
        with self._opened_for(table, since) as database:
            rows = export.relation_of(database, table, since is not None)
            return export.write(database, rows, sink, format)

    def sql(self, query: str, parameters: Sequence[object] = ()) -> pa.Table:
        """Run DuckDB SQL over the tables of docs/tables.md."""
        with self.query(query, parameters) as database:
            return database.connection.table("result").to_arrow_table()

    @contextmanager
    def query(self, query: str, parameters: Sequence[object] = ()) -> Iterator[Database]:
        """A database whose table `result` holds the query's rows, however many."""
        import duckdb

        from ned_ops.queries.views import GOLD, LOGS, TABLES, show_gold, show_logs

        release = self.manifest()
        with self._opened(release) as database:
            if any(name in query.lower() for name in GOLD):
                show_gold(database, release)
            if any(name in query.lower() for name in LOGS):
                show_logs(database)
            try:
                result = database.connection.sql(query, params=list(parameters) or None)
                if result is None:
                    raise UsageError("That query gives no rows. The tables are read-only.")
                result.create("result")
            except duckdb.CatalogException as error:
                cause = str(error).partition("\n")[0]
                raise UsageError(f"{cause} The tables are {', '.join(TABLES)}.") from None
            except duckdb.Error as error:
                if self._is_of_the_lake(error):
                    raise
                raise UsageError(_cause(error)) from None
            yield database

    def lookup(self, name: str, most: int = 20) -> pa.Table:
        """The largest entities of a name (or the entity with that id), each with its size, its
        telling features and some pages. `entities` says how many the name has in all."""
        from ned_ops.queries.lookup import look_up

        release = self.manifest()
        with self._opened(release) as database:
            return look_up(database, release, name, most)

    def explain(self, first: tuple[str, str], second: tuple[str, str]) -> Explained:
        """Why two mentions, each `(doc_id, name)`, are together or apart."""
        from ned_ops.identity.corrections import Mention
        from ned_ops.queries.explain import explain

        release = self.manifest()
        with self._opened(release) as database:
            return explain(database, release, Mention(*first), Mention(*second))

    def successors(self, entity_id: str) -> pa.Table:
        """Where a retired id now leads; `successor_id` is null if its mentions are all gone.
        No rows for an id that is current, or that never was."""
        with self._opened() as database:
            return database.table("lookup/redirects", entity_id=entity_id.strip().lower())

    def similar_names(self, name: str) -> list[str]:
        from ned_ops.queries.lookup import similar_names

        with self._opened() as database:
            return similar_names(database, name)

    def evaluate(self, gold: PathLike | Sequence[PathLike] = ()) -> Evaluation:
        """Score the release: `.summary` overall, and `.names` for each name. Without gold files,
        against the gold that guards releases, as far as the lake has its documents."""
        from ned_ops.queries.evaluation import evaluate

        release = self.manifest()
        with self._opened(release):
            return evaluate(self.storage, release, as_paths(gold))

    @contextmanager
    def _opened(self, release: Release | None = None) -> Iterator[Database]:
        import duckdb

        from ned_ops.queries.views import open_release

        try:
            with open_release(self.storage, release or self.manifest()) as database:
                yield database
        except (duckdb.IOException, duckdb.InvalidInputException) as error:
            advice = "If that is a lake file, run `ned-ops verify`."
            raise LakeError(f"{_cause(error)}. {advice}") from None

    def _is_of_the_lake(self, error: Exception) -> bool:
        return self.storage.locate("data/") in _cause(error)

    @contextmanager
    def _opened_for(self, table: str, since: int | None) -> Iterator[Database]:
        from ned_ops.lake.database import Database
        from ned_ops.queries.changes import show_changes, unchanged_crawls
        from ned_ops.queries.views import GOLD, LOGS, TABLES, show_gold, show_logs

        if table not in TABLES:
            raise UsageError(f"There is no table {table!r}. The tables are {', '.join(TABLES)}.")
        release = self.manifest()
        # A gate's results matter most when it has kept the first release from being published.
        with Database(self.storage) if table in LOGS else self._opened(release) as database:
            if table in LOGS:
                show_logs(database)
            if table in GOLD:
                show_gold(database, release)
            with TemporaryDirectory(prefix="ned-ops-") as scratch:
                if since is not None:
                    before = load_release(self.storage, since)
                    with self._opened(before) as older:
                        same = unchanged_crawls(before, release) if table == "documents" else []
                        show_changes(older, database, table, same, Path(scratch))
                yield database


def _cause(error: Exception) -> str:
    """DuckDB's message and any suggestion, on one line and without its copy of the query."""
    return " ".join(str(error).partition("\n\n")[0].split())


def as_paths(paths: PathLike | Sequence[PathLike]) -> list[str]:
    return [
        os.fspath(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)
    ]
