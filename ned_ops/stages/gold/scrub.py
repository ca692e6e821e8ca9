"""Scrub: takes forgotten pages and names out of what is kept of a dump."""

from typing import TYPE_CHECKING

from ned_ops.lake.database import Database
from ned_ops.lake.files import Tables
from ned_ops.lake.forgotten import Item, load_items, stamp_of
from ned_ops.lake.gold import PATH, load_wikipedia
from ned_ops.lake.jobs import Unit
from ned_ops.lake.storage import Storage
from ned_ops.stages.gold.expand import FROM_THE_DUMP
from ned_ops.stages.scrub import forgetter
from ned_ops.stages.stage import Run, Stage, some

if TYPE_CHECKING:
    from ned_ops.lake.output import Output

_SCRUBBED = (*FROM_THE_DUMP, "crawl_ties")


class ScrubDump(Stage):
    name = "scrub"

    def inputs(self, run: Run) -> object:
        return stamp_of(run.job.forgotten), some(run.job.tables, *_SCRUBBED)

    def plan(self, run: Run) -> list[Unit]:
        return [Unit(self.name)] if run.job.forgotten and run.job.request["unread"] else []

    def work(self, run: Run, unit: Unit, out: Output) -> None:
        _scrub(run.job.tables, run.job.forgotten, out)


def clear_gold(storage: Storage) -> None:
    """Rewrite the stored dump if more has been forgotten since. The next job makes gold of it."""
    items, known = load_items(storage), load_wikipedia(storage)
    if known and known.forgotten != stamp_of(items):
        from ned_ops.lake.output import Output

        out = Output(storage)
        _scrub(known.tables, items, out)
        known.tables = some(out.tables, *FROM_THE_DUMP) | some(known.tables, "scores")
        known.forgotten = stamp_of(items)
        storage.put(PATH, known)


def _scrub(tables: Tables, items: list[Item], out: Output) -> None:
    import pyarrow as pa

    forgotten = forgetter(out.storage, items)
    with Database(out.storage) as database:
        for name in _SCRUBBED:
            database.view_table(name, tables, f"stored_{name}")
        seeds = database.scan("stored_seeds").read_all()
        named = forgotten.tainted(seeds["name"]) | forgotten.tainted(seeds["title"])
        database.load("clean_seeds", seeds.filter(~named))
        pages = database.scan("stored_dumped").read_all()
        addressed = pa.table(dict.fromkeys(("doc_id", "url", "query"), pages["doc_id"]))
        database.load("dumped", pages.filter(~forgotten.whole_pages(addressed)))
        database.run("gold/scrub")
        for name in _SCRUBBED:
            out.write(name, database.scan(name))
