"""Scrub: takes out of stored crawls whatever has been forgotten since they were read."""

from typing import TYPE_CHECKING

import msgspec

from ned_ops.lake.files import File, count_rows
from ned_ops.lake.forgotten import Item, forgetting_key, stamp_of
from ned_ops.lake.jobs import Unit
from ned_ops.lake.parquet import read_parquet
from ned_ops.lake.releases import Crawl
from ned_ops.lake.storage import Storage
from ned_ops.stages.stage import Run, Stage

if TYPE_CHECKING:
    from ned_ops.identity.forgetting import Forgetter
    from ned_ops.lake.output import Output

FORGOTTEN = "skipped: forgotten"


class Scrub(Stage):
    name = "scrub"
    mapped = True
    groups = False

    def inputs(self, run: Run) -> object:
        return stamp_of(run.job.forgotten)

    def plan(self, run: Run) -> list[Unit]:
        return [
            Unit(f"{crawl.id}: {table} {n}", {"table": table, "file": file}, crawl.id)
            for crawl in run.job.crawls.values()
            if crawl.forgotten != stamp_of(run.job.forgotten)
            for table in ("documents", "rejects")
            for n, file in enumerate(crawl.tables[table], 1)
        ]

    def work(self, run: Run, unit: Unit, out: Output) -> None:
        table, file = unit.spec["table"], msgspec.convert(unit.spec["file"], File)
        remove = forgetter(run.storage, run.job.forgotten)
        stored = read_parquet(run.storage, file)
        clean = remove.documents(stored) if table == "documents" else remove.rejects(stored)
        if clean is stored:
            out.adopt(table, file)
        else:
            out.write(table, clean)
            out.counts["scrubbed"] = int(table == "documents")

    def finish(self, run: Run, crawl: Crawl | None) -> None:
        assert crawl
        crawl.forgotten = stamp_of(run.job.forgotten)
        if crawl.counts.pop("scrubbed", 0):
            del crawl.stamps["extract"], crawl.stamps["statistics"]
            left = count_rows(crawl.tables["documents"])
            if gone := crawl.counts["documents"] - left:
                crawl.counts |= {
                    "documents": left,
                    FORGOTTEN: crawl.counts.get(FORGOTTEN, 0) + gone,
                }


def forgetter(storage: Storage, items: list[Item]) -> Forgetter:
    from ned_ops.identity.forgetting import Forgetter

    return Forgetter(
        forgetting_key(storage), ((item.hash, item.words, item.hint) for item in items)
    )
