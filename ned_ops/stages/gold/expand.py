"""Expand: keeps the seeds' neighbours, in the dump and in the crawls, that mention the name."""

from typing import TYPE_CHECKING, Any

import msgspec
import numpy as np
import pyarrow as pa

from ned_ops.lake.database import Database
from ned_ops.lake.files import File, Tables
from ned_ops.lake.gold import load_wikipedia
from ned_ops.lake.jobs import Unit
from ned_ops.lake.parquet import read_parquet
from ned_ops.lake.releases import Crawl
from ned_ops.stages.stage import Run, Stage, some

if TYPE_CHECKING:
    from ned_ops.lake.output import Output

FROM_THE_DUMP = ("seeds", "approaches", "dumped", "wiki_ties")


class Expand(Stage):
    """Receipts are kept, so each file of a crawl is expanded once for each dump."""

    name = "expand"
    mapped = keeps_receipts = True
    suites = ("wiki_ties", "crawl_ties")
    groups = False

    def inputs(self, run: Run) -> object:
        return None  # each unit's spec lists its files

    def plan(self, run: Run) -> list[Unit]:
        job = run.job
        if "neighbours" in job.tables:
            wikis = job.request["wikis"]
            shared = some(job.tables, "neighbours", "seeds")
            files = job.tables["wiki_pages"]
            units = [
                Unit(f"dump: batch {n} of {len(files)}", {"file": file, "tables": shared})
                for n, file in enumerate(files, 1)
            ]
        elif wikipedia := load_wikipedia(run.storage):
            wikis, units = wikipedia.wikis, []
            job.tables |= some(wikipedia.tables, *FROM_THE_DUMP)
            job.counts |= {k: n for k, n in wikipedia.counts.items() if _is_of_the_dump(k)}
        else:
            return []
        common = {"wikis": wikis, "tables": some(job.tables, "seeds", "approaches", "dumped")}
        for crawl in job.crawls.values():
            files = [file for file in crawl.tables["documents"] if file.rows]
            units += [
                Unit(
                    f"{crawl.id}: batch {n} of {len(files)}",
                    {"file": file, "crawl": crawl.id} | common,
                )
                for n, file in enumerate(files, 1)
            ]
        return units

    def work(self, run: Run, unit: Unit, out: Output) -> None:
        file, tables = msgspec.convert(
            (unit.spec["file"], unit.spec["tables"]), tuple[File, Tables]
        )
        with run.database() as database:
            database.views(tables, *tables)
            if "crawl" in unit.spec:
                database.view("documents", [file])
                pages = _crawl_candidates(database, unit.spec, out)
                _keep_mentions(database, pages, "crawl", "crawl_ties", out)
            else:
                pages = read_parquet(run.storage, file, ["batch", "version", "doc_id", "text"])
                database.load("batch_pages", _numbered(pages.select(["version"])))
                database.run("gold/wiki_candidates", batch=pages["batch"][0].as_py())
                _keep_mentions(database, pages, "wikipedia", "wiki_ties", out)

    def show(self, run: Run, crawl: Crawl | None, database: Database) -> None:
        database.views(run.job.tables, "seeds", *self.suites)

    def finish(self, run: Run, crawl: Crawl | None) -> None:
        job = run.job
        for crawl_id in job.crawls if job.flow == "gold" else job.adding:
            looked_at, links = (
                job.counts.get(f"gold: {crawl_id}: {what}") for what in ("documents", "links")
            )
            if looked_at and not links:
                job.warnings.append(
                    f"Crawl {crawl_id} has no links, so it can give little or no gold. Links come "
                    "with HTML, WARC or WAT files, or in a `links` field."
                )


def _is_of_the_dump(count: str) -> bool:
    """Not of a crawl, nor of the filter, which sees both."""
    return count.count(": ") == 1 or count.startswith("gold: expand: wikipedia: ")


def _crawl_candidates(database: Database, spec: dict[str, Any], out: Output) -> pa.Table:
    from ned_ops.gold.graph import crawl_edges
    from ned_ops.gold.titles import Wiki

    pages = database.table("gold/undumped")
    edges = crawl_edges(pages, [Wiki(*wiki) for wiki in spec["wikis"]])
    database.load("edges", edges)
    database.run("gold/crawl_candidates")
    counted = {
        "documents": len(pages),
        "links": sum(len(chunk.flatten()) for chunk in pages["links"].chunks),
        "links to the wiki": len(edges.filter(pa.compute.field("direction") == "in")),
    }
    out.counts.update({f"gold: {spec['crawl']}: {what}": count for what, count in counted.items()})
    return pages


def _keep_mentions(
    database: Database, pages: pa.Table, source: str, table: str, out: Output
) -> None:
    from ned_ops.gold.mentions import mentioned

    pairs = database.table("gold/pairs")
    rows, row = np.unique(pairs["row"].to_numpy(), return_inverse=True)
    names = pairs["name"].combine_chunks().dictionary_encode()
    seen = mentioned(pages["text"].take(rows), names.dictionary, row, names.indices.to_numpy())
    seen |= pairs["is_link_text"].to_numpy()
    database.load("pairs", pairs.append_column("mentioned", pa.array(seen)))
    database.load("ids", _numbered(pages.select(["doc_id"])))
    out.write(table, database.stream("gold/ties"))
    for counts in database.rows("gold/expanded"):
        for step in ("neighbours", "mentioning"):
            out.counts[f"gold: expand: {source}: {counts['direction']}: {step}"] = counts[step]


def _numbered(table: pa.Table) -> pa.Table:
    return table.append_column("row", pa.array(np.arange(len(table))))
