"""Pages: reads slices of the dumps into pages, titles and links."""

import secrets
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from ned_ops.document import DamageError, Reject, Skip
from ned_ops.errors import InputError
from ned_ops.lake.database import Database
from ned_ops.lake.jobs import Unit
from ned_ops.lake.releases import Crawl
from ned_ops.stages.stage import Run, Stage, show_counts

if TYPE_CHECKING:
    from ned_ops.gold.dump import Chunks, Page
    from ned_ops.gold.titles import Wiki
    from ned_ops.lake.output import Output

FILE_BYTES = 24 << 20  # of tables held before they are written


class Pages(Stage):
    name = "pages"
    mapped = True
    suites = ("wiki_pages",)

    def inputs(self, run: Run) -> object:
        return None  # each unit's spec names its file and that file's version

    def plan(self, run: Run) -> list[Unit]:
        step, units = max(int(run.settings.gold.slice_mb * 2**20), 1), []
        for dump in run.job.request["unread"]:
            starts = range(0, dump["size"], step) if dump["divisible"] else range(1)
            file = dump["url"].rpartition("/")[2]
            units += [
                Unit(f"{file}: slice {n} of {len(starts)}", dump | {"start": at, "stop": at + step})
                for n, at in enumerate(starts, 1)
            ]
        return units

    def work(self, run: Run, unit: Unit, out: Output) -> None:
        from ned_ops.gold import dump, graph
        from ned_ops.gold.titles import Wiki

        wiki = Wiki(*unit.spec["wiki"])
        held: dict[str, list[pa.Table]] = defaultdict(list)
        with _opened(unit.spec) as chunks:
            for pages in dump.batches(_counted(chunks, wiki, unit.spec["url"], out)):
                for name, table in graph.wiki_tables(pages, wiki).items():
                    held[name].append(table)
                out.counts["gold: links to articles"] += len(held["wiki_links"][-1])
                kinds = held["wiki_pages"][-1]["kind"].to_pylist()
                out.counts.update(f"gold: {kind} pages" for kind in kinds)
                if sum(table.nbytes for tables in held.values() for table in tables) > FILE_BYTES:
                    _write(held, out)
        _write(held, out)

    def show(self, run: Run, crawl: Crawl | None, database: Database) -> None:
        super().show(run, crawl, database)
        show_counts(database, run.job.counts)


@contextmanager
def _opened(spec: dict[str, Any]) -> Iterator[Chunks]:
    from ned_ops.gold import dump
    from ned_ops.readers.streams import open_file, open_stream

    url = spec["url"]
    try:
        if spec["divisible"]:
            with open_file(url) as file:
                yield dump.file_slice(file, spec["start"], spec["stop"])
        else:
            with open_stream(url) as stream:
                yield dump.whole_file(stream)
    except DamageError as error:
        raise InputError(f"{url} is {error.reason}: {error.detail}.") from None
    except InputError as error:
        raise InputError(str(error) if url in str(error) else f"{url}: {error}") from None


def _counted(chunks: Chunks, wiki: Wiki, url: str, out: Output) -> Iterator[Page]:
    """A gold standard that silently lacked pages would mislead, so one bad page stops it."""
    from ned_ops.gold.dump import read_pages

    for record in read_pages(chunks, wiki):
        out.counts["gold: pages read"] += 1
        if isinstance(record, Reject):
            raise InputError(f"{url}, {record.position}: {record.reason} ({record.detail}).")
        if isinstance(record, Skip):
            out.counts["gold: pages in other namespaces"] += 1
        else:
            yield record


def _write(held: dict[str, list[pa.Table]], out: Output) -> None:
    batch = secrets.randbits(63)  # only finds this file's ties again; it orders nothing
    for name in list(held):
        table = pa.concat_tables(held.pop(name))
        out.write(name, table.append_column("batch", pa.repeat(batch, len(table))))
