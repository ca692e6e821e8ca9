"""How fast the console answers, through a real Airflow, on the Wikipedia set and at ten times it.

python -m benchmarks.console --data FOLDER [--lake URL] [--times 10]

`--lake` is a local lake of that set, to copy instead of making one. The larger lake is not
clustered: it is the stored tables, repeated under fresh keys. A name with ten mentions or more
keeps its entities, which grow tenfold; any other becomes a new name in each copy.
"""

import argparse
import itertools
import random
import shutil
import tempfile
import time
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import httpx
import msgspec
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from benchmarks.watching import ned_ops
from ned_ops import Lake
from ned_ops.lake.files import File
from ned_ops.lake.parquet import read_parquet, write_parquet
from ned_ops.lake.releases import publish
from ned_ops.names.folding import fold
from ned_ops.orchestration.embedded import EmbeddedAirflow
from ned_ops.queries.views import open_stored
from ned_ops.text.hashing import keys_of

HARDEST = "United States"
COMMON = 10  # mentions
ROUNDS = 60

Times = dict[str, list[float]]

_MENTIONS = """
SELECT
    $crawl AS crawl, page, xor(mention, $salt) AS mention, name_key, type, sense, doc, common,
    if(common, name, name || ' ' || $crawl) AS name, starts[:1] AS starts, ends[:1] AS ends
FROM stored_mentions JOIN commonness USING (name_key)
"""
_MEMBERS = """
SELECT * EXCLUDE (common, entity) REPLACE (
    xor(mention, $salt) AS mention, xor(facet, $salt) AS facet,
    if(common, block, xor(block, $salt)) AS block,
    if(common, cluster, xor(cluster, $salt)) AS cluster
)
FROM placed
"""
_CLUSTERS = """
SELECT DISTINCT release, xor(cluster, $salt) AS cluster, xor(entity, $salt) AS entity
FROM placed WHERE NOT common
"""


def replicate(lake: Lake, times: int) -> None:
    """Publish a release with only what the console reads. Every copy lists the same documents."""
    storage, release = lake.storage, lake.manifest()
    (original,) = release.crawls.values()
    paths = (f"data/copies/{n}.parquet" for n in itertools.count())

    def stored(table: pa.Table) -> File:
        return write_parquet(storage, next(paths), table.schema, [table], durable=False)

    columns = ["page", "doc_id", "url", "site", "title", "text"]
    documents = [read_parquet(storage, file) for file in original.tables["documents"]]
    with open_stored(storage, release) as database:
        sql = database.connection.sql
        sql(f"""CREATE TABLE commonness AS
            SELECT name_key, count(*) >= {COMMON} AS common FROM stored_mentions GROUP BY ALL""")
        sql("""CREATE TABLE placed AS SELECT entity_of.*, common
            FROM entity_of JOIN stored_mentions USING (mention) JOIN commonness USING (name_key)""")
        for copy in range(1, times):
            crawl, salt = f"copy{copy}", random.Random(copy).getrandbits(63)
            mentions = sql(_MENTIONS, params={"crawl": crawl, "salt": salt}).to_arrow_table()
            keys = pc.if_else(
                mentions["common"], mentions["name_key"], keys_of(fold(mentions["name"]))
            )
            mentions = mentions.drop_columns("name_key").append_column("name_key", keys)
            tables = {
                "mentions": [stored(mentions)],
                "documents": [
                    stored(rows.select(columns).add_column(0, "crawl", pa.repeat(crawl, len(rows))))
                    for rows in documents
                ],
            }
            release.crawls[crawl] = msgspec.structs.replace(original, id=crawl, tables=tables)
            for table, query in (("members", _MEMBERS), ("clusters", _CLUSTERS)):
                release.tables[table].append(
                    stored(sql(query, params={"salt": salt}).to_arrow_table())
                )
    release.number, release.published = release.number + 1, datetime.now(UTC)
    release.counts |= {name: release.counts[name] * times for name in ("documents", "mentions")}
    publish(storage, release)


class Visitor:
    """Searches for a name, opens it, and opens its largest entity. Each page is timed as HTML."""

    def __init__(self, client: httpx.Client, names: list[str]) -> None:
        self.client, self.names = client, names

    def data(self, page: str, **query: str) -> dict[str, Any]:
        answer = self.client.get(f"/ned-ops/{page}", params=query | {"format": "json"})
        return dict(answer.raise_for_status().json())

    def sees(self, release: int) -> bool:
        return self.data("name", name=HARDEST).get("release") == release

    def browse(self, until: Callable[[], bool] | None = None) -> Times:
        """One round in six is of the hardest name."""
        times: Times = {}
        for n, name in enumerate(self._names()):
            if until() if until else n == ROUNDS:
                break
            entity = self.data("name", name=name)["entities"][0]["entity_id"]
            for page, query in (
                ("search", {"q": name.split()[-1][:6] if n % 2 else name}),
                ("name", {"name": name}),
                ("entity", {"id": entity}),
            ):
                began = time.perf_counter()
                self.client.get(f"/ned-ops/{page}", params=query).raise_for_status()
                taken = 1000 * (time.perf_counter() - began)
                times.setdefault(page, []).append(taken)
                if name == HARDEST:
                    times.setdefault(HARDEST, []).append(taken)
            if until:
                time.sleep(0.5)  # as a person would, or this would be what slows the run
        return times

    def _names(self) -> Iterator[str]:
        for n, name in enumerate(itertools.cycle(self.names)):
            yield name if n % 6 else HARDEST


def report(label: str, times: Times) -> None:
    cells = (f"{np.median(ms):7.0f} /{np.percentile(ms, 95):5.0f}" for ms in _columns(times))
    print(f"{label:44}{''.join(cells)}", flush=True)


def _columns(times: Times) -> list[list[float]]:
    return [times.get(page, [np.nan]) for page in ("search", "name", "entity", HARDEST)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--lake", type=Path)
    parser.add_argument("--times", type=int, default=10)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        lake = Lake(f"{scratch}/lake")
        if arguments.lake:
            shutil.copytree(arguments.lake, lake.storage.url)
        else:
            files = sorted((arguments.data / "benchmarks" / "wikipedia").glob("documents-*"))
            ned_ops("run", *files, "--crawl", "wikipedia", "--lake", lake.storage.url)
        # Sampling mentions favours common names, as users do.
        sample = f"SELECT name FROM assignments ORDER BY md5(doc_id || name) LIMIT {ROUNDS}"
        names = lake.sql(sample)["name"].to_pylist()
        with EmbeddedAirflow(f"{scratch}/airflow", options={"lake": lake.storage.url}) as airflow:
            measure(airflow, lake, Visitor(airflow.api, names), arguments.times)


def measure(airflow: EmbeddedAirflow, lake: Lake, visitor: Visitor, times: int) -> None:
    first, began = lake.manifest(), time.perf_counter()
    airflow.wait_for(lambda: visitor.sees(first.number), "the index")
    print(f"The first index took {time.perf_counter() - began:.0f} s.")
    print(
        f"{'ms, median / 95th percentile':44}{'search':>14}{'name':>14}{'entity':>14}{HARDEST:>14}"
    )
    report(f"{first.counts['mentions']:,} mentions", visitor.browse())

    def published() -> bool:
        if failed := airflow.api.runs("ned_ops_resolve", state=["failed"]):
            raise SystemExit(airflow.api.failure(failed[0]))
        return visitor.sees(first.number + 1)

    largest = visitor.data("name", name=HARDEST)["entities"][0]["entity_id"]
    pair = visitor.data("entity", id=largest, order="least-sure")["mentions"][:2]
    split = {"kind": "differ", "mentions": pair, "reason": "a benchmark"}
    airflow.api.post("/ned-ops/corrections", json=split).raise_for_status()
    report("  while a run publishes, and it is indexed", visitor.browse(published))

    if times > 1:
        replicate(lake, times)
        began = time.perf_counter()
        report(
            "  while the larger lake is indexed",
            visitor.browse(lambda: visitor.sees(first.number + 2)),
        )
        seconds = time.perf_counter() - began
        report(f"{lake.status().mentions:,} mentions", visitor.browse())
        print(f"Its index took {seconds:.0f} s.")


if __name__ == "__main__":
    main()
