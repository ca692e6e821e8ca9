"""Extract: each document's mentions, and the signatures that stand for it from here on."""

from typing import TYPE_CHECKING

import msgspec
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ned_ops.lake.database import Database
from ned_ops.lake.files import File, count_rows
from ned_ops.lake.jobs import Unit
from ned_ops.lake.parquet import read_parquet
from ned_ops.lake.releases import Crawl
from ned_ops.settings import Settings
from ned_ops.stages.read import with_address
from ned_ops.stages.stage import CrawlStage, Run, show_counts, some

if TYPE_CHECKING:
    from ned_ops.lake.output import Output


class Extract(CrawlStage):
    name = "extract"
    follows = "survey"
    mapped = True
    suites = ("documents", "mentions", "signatures")

    def identity(self, settings: Settings) -> object:
        from ned_ops.features import signatures
        from ned_ops.names.version import identity

        return identity(settings.names), signatures.VERSION

    def plan_crawl(self, run: Run, crawl: Crawl) -> list[Unit]:
        # A crawl that was extracted before has only its documents, free of repeats.
        files = crawl.tables.get("records") or crawl.tables["documents"]
        files = [file for file in files if file.rows] or files[:1]
        shared = some(crawl.tables, "repeats", "boilerplate", "casing")
        return [
            Unit(f"{crawl.id}: batch {n} of {len(files)}", {"file": file, **shared}, crawl.id)
            for n, file in enumerate(files, 1)
        ]

    def work(self, run: Run, unit: Unit, out: Output) -> None:
        from ned_ops.arrays import side_by_side
        from ned_ops.features.signatures import describe
        from ned_ops.features.statistics import count_features
        from ned_ops.names.mentions import find_mentions
        from ned_ops.names.scripts import unreadable
        from ned_ops.pages import boilerplate, copies
        from ned_ops.stages.keys import mention_keys
        from ned_ops.text.tokens import tokenize

        assert unit.crawl
        tables = run.job.crawls[unit.crawl].tables
        documents = _kept_documents(run, unit, out)
        evidence = boilerplate.blank(documents, read_parquet(run.storage, tables["boilerplate"][0]))
        tokens = tokenize(evidence["text"])
        casing = read_parquet(run.storage, tables["casing"][0])
        mentions = find_mentions(evidence, tokens, casing, run.settings.names)
        signatures, contexts = describe(evidence, tokens, mentions)

        origin = documents.select(["crawl", "doc_id", "page"]).take(mentions["doc"])
        name_key, sense = (mentions[column].to_numpy() for column in ("name_key", "sense"))
        keys = pa.table({"mention": mention_keys(origin["doc_id"], name_key, sense)})
        out.write("mentions", with_address(side_by_side(origin, keys, mentions, contexts)))
        out.write("signatures", side_by_side(documents.select(["page"]), signatures))
        out.write("pages", side_by_side(documents, copies.sketch(evidence, tokens)))
        out.write("tallies", count_features(signatures))
        out.counts["mentions"] = len(mentions)
        out.counts["unreadable"] = int(
            np.count_nonzero(unreadable(evidence, tokens, run.settings.names))
        )

    def finish(self, run: Run, crawl: Crawl | None) -> None:
        assert crawl
        super().finish(run, crawl)
        crawl.tables.pop("repeats", None)
        if records := crawl.tables.pop("records", None):
            crawl.counts["documents"] = count_rows(records) - crawl.counts["repeats"]

    def show(self, run: Run, crawl: Crawl | None, database: Database) -> None:
        assert crawl
        super().show(run, crawl, database)
        show_counts(database, crawl.counts)


def _kept_documents(run: Run, unit: Unit, out: Output) -> pa.Table:
    """The unit's file without its repeats. Most files have none, and need no second copy."""
    file = msgspec.convert(unit.spec["file"], File)
    documents = read_parquet(run.storage, file)
    assert unit.crawl
    for repeats in run.job.crawls[unit.crawl].tables.get("repeats", ()):
        if repeats.rows and len(documents):
            mine = [("batch", "=", documents["batch"][0].as_py())]
            rows = read_parquet(run.storage, repeats, ["row"], mine)["row"]
            documents = documents.filter(pc.invert(pc.is_in(documents["row"], rows)))
    if len(documents) == file.rows:
        out.adopt("documents", file)
    else:
        out.write("documents", documents)
    return documents.combine_chunks()
