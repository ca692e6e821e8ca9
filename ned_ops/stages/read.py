"""Read: every record of a crawl's files becomes a document, a counted skip or a reject."""

import secrets
from typing import TYPE_CHECKING

import msgspec
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ned_ops import readers
from ned_ops.lake.database import Database
from ned_ops.lake.files import count_rows
from ned_ops.lake.forgotten import stamp_of
from ned_ops.lake.jobs import Unit
from ned_ops.lake.releases import Crawl
from ned_ops.readers.source import Source
from ned_ops.settings import Settings
from ned_ops.stages.scrub import FORGOTTEN, forgetter
from ned_ops.stages.stage import CrawlStage, Run, bundle

if TYPE_CHECKING:
    from ned_ops.lake.output import Output

UNIT_BYTES = 16 << 20  # of input files, as they are stored


class Read(CrawlStage):
    name = "read"
    mapped = True
    suites = ("funnel", "rejects")

    def identity(self, settings: Settings) -> object:
        return readers.VERSION, settings.read.model_dump(mode="json")

    def inputs(self, run: Run) -> object:
        return stamp_of(run.job.forgotten)

    def plan_crawl(self, run: Run, crawl: Crawl) -> list[Unit]:
        sources = msgspec.convert(run.job.request["sources"], list[Source])
        return [
            Unit(_label(group), {"sources": msgspec.to_builtins(group)}, crawl.id)
            for group in bundle(sources, lambda source: source.size or UNIT_BYTES, UNIT_BYTES)
        ]

    def work(self, run: Run, unit: Unit, out: Output) -> None:
        from ned_ops.document import DOCUMENTS, REJECTS
        from ned_ops.readers.batches import read_batches

        assert unit.crawl
        sources = msgspec.convert(unit.spec["sources"], list[Source])
        remove = run.job.forgotten and forgetter(run.storage, run.job.forgotten)
        for batch in read_batches(sources, run.settings.read):
            documents = remove.documents(batch.documents) if remove else batch.documents
            rejects = remove.rejects(batch.rejects) if remove else batch.rejects
            if gone := len(batch.documents) - len(documents):
                out.counts[FORGOTTEN] += gone
            out.counts["records"] += batch.records
            out.counts.update({f"skipped: {why}": count for why, count in batch.skips.items()})
            if len(documents):
                store_records(out, unit.crawl, documents)
            if len(rejects):
                out.write("rejects", with_crawl(rejects, unit.crawl))
        if "records" not in out.tables:
            store_records(out, unit.crawl, DOCUMENTS.empty_table())
        if "rejects" not in out.tables:
            out.write("rejects", with_crawl(REJECTS.empty_table(), unit.crawl))

    def show(self, run: Run, crawl: Crawl | None, database: Database) -> None:
        assert crawl
        database.views(crawl.tables, "records", "rejects")
        database.run(
            "read/funnel",
            records=crawl.counts.get("records", 0),
            skipped=sum(n for name, n in crawl.counts.items() if name.startswith("skipped")),
            max_reject_rate=run.settings.gates.max_reject_rate,
        )

    def finish(self, run: Run, crawl: Crawl | None) -> None:
        assert crawl
        super().finish(run, crawl)
        crawl.forgotten = stamp_of(run.job.forgotten)
        crawl.counts["rejected"] = count_rows(crawl.tables["rejects"])


def store_records(out: Output, crawl: str, documents: pa.Table) -> None:
    """Write documents in files that one unit can tag, with the counts that the survey needs."""
    from ned_ops.names import crowding
    from ned_ops.names.casing import count_casing
    from ned_ops.pages.boilerplate import paragraphs
    from ned_ops.stages.keys import page_keys
    from ned_ops.text.tokens import tokenize

    untagged = documents["spans"].is_null()
    tokens = tokenize(pc.if_else(untagged, documents["text"], ""))
    capitalised = crowding.capitalised_words(tokens)
    if len(crowded := documents.filter(capitalised > crowding.MOST_IN_A_PAGE)):
        detail = f"more than {crowding.MOST_IN_A_PAGE:,} capitalised words"
        for column, text in (("reason", "too many names"), ("detail", detail)):
            crowded = crowded.append_column(column, pa.repeat(text, len(crowded)))
        out.write("rejects", with_crawl(crowded, crawl))

    paged = with_crawl(documents, crawl).append_column("page", pa.array(page_keys(documents)))
    for rows in crowding.batches_of(capitalised):
        out.write("records", with_address(paged if len(rows) == len(paged) else paged.take(rows)))
    out.write("paragraphs", paragraphs(documents))
    out.write("word_cases", count_casing(documents, tokens))


def with_crawl(table: pa.Table, crawl: str) -> pa.Table:
    return table.append_column("crawl", pa.repeat(crawl, len(table)))


def with_address(table: pa.Table) -> pa.Table:
    """Number the rows of a file. Addresses only find rows again; they never order anything."""
    batch = pa.array(np.full(len(table), secrets.randbits(63)))
    return table.append_column("batch", batch).append_column("row", pa.array(np.arange(len(table))))


def _label(sources: list[Source]) -> str:
    first = sources[0].url.rstrip("/").rpartition("/")[2]
    return first if len(sources) == 1 else f"{first} and {len(sources) - 1:,} more"
