"""Reads files of any format into tables of bounded size, accounting for every record."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from typing import NamedTuple

import pyarrow as pa

from ned_ops.document import REJECTS, Document, Record, RecordError, Reject, Skip
from ned_ops.errors import InputError
from ned_ops.readers.formats import GOLD_FILE, advice, format_of
from ned_ops.readers.language import detect_language
from ned_ops.readers.rows import Rows, utf8
from ned_ops.readers.source import Source
from ned_ops.readers.streams import open_stream
from ned_ops.settings.read import ReadSettings

BATCH_BYTES = 32 << 20
_BATCH_RECORDS = 100_000
_LONGEST_DETAIL = 300
_FEW = 10
OTHER_LANGUAGE = "other language"
WHOLE_FILE = "whole file"


class Batch(NamedTuple):
    documents: pa.Table  # DOCUMENTS
    rejects: pa.Table  # REJECTS
    skips: Counter[str]
    records: int  # counted as they were read


@dataclass
class _Account:
    """What has become of one file's records."""

    source: Source
    documents: int = 0  # with those that the user's own filter removed
    skips: Counter[str] = field(default_factory=Counter)
    rejects: int = 0
    first_rejects: list[Reject] = field(default_factory=list)
    expects_documents: bool = True


class _Pending:
    """The batch being filled."""

    def __init__(self, settings: ReadSettings) -> None:
        self.settings, self.rows, self.records = settings, Rows(settings), 0
        self.skips: Counter[str] = Counter()
        self.rejects: list[tuple[str, Reject]] = []
        self.owners: list[_Account] = []  # of each row
        self.finished: list[_Account] = []  # files read to their end

    def is_full(self) -> bool:
        return self.rows.size >= BATCH_BYTES or self.records >= _BATCH_RECORDS

    def add(self, record: Record, account: _Account) -> None:
        self.records += 1
        if isinstance(record, Skip):
            self.skips[record.reason] += 1
            account.skips[record.reason] += 1
        elif isinstance(record, Reject):
            self._reject(record, account)
        else:
            self._add_document(record, account)

    def finish(self) -> Batch:
        documents, bad = self.rows.finish()
        for row, error in sorted(bad.items()):
            self.owners[row].documents -= 1
            self._reject(error.at(self.rows.documents[row].position), self.owners[row])
        for account in self.finished:
            if account.expects_documents and not account.documents:
                self._report_barren(account)
        rejects = [
            {
                "file": utf8(file),
                "position": reject.position,
                "reason": reject.reason,
                "detail": utf8(" ".join(reject.detail[:_LONGEST_DETAIL].split())),
            }
            for file, reject in self.rejects
        ]
        return Batch(documents, pa.Table.from_pylist(rejects, REJECTS), self.skips, self.records)

    def _add_document(self, document: Document, account: _Account) -> None:
        document.language = document.language or detect_language(document.text)
        wanted = self.settings.languages
        if wanted and document.language and document.language not in wanted:
            self.skips[f"{OTHER_LANGUAGE}: {document.language}"] += 1
        else:
            try:
                self.rows.add(document, account.source.url)
            except RecordError as error:
                self._reject(error.at(document.position), account)
                return
            self.owners.append(account)
        account.documents += 1

    def _reject(self, reject: Reject, account: _Account) -> None:
        self.rejects.append((account.source.url, reject))
        account.rejects += 1
        if len(account.first_rejects) < 2:
            account.first_rejects.append(reject)

    def _report_barren(self, account: _Account) -> None:
        """A file without documents is a reject at least, and stops the run where it is a mistake.

        It is one if the crawl has no other file, or if the user named a file that is empty or of
        the wrong kind. A few bad records are not, even if they are all that their file holds.
        """
        source = account.source
        if GOLD_FILE in account.skips and not source.alone:
            return
        causes = [f"{count} skipped as {why}" for why, count in account.skips.most_common(3)]
        causes += [f"{r.position}: {r.reason} ({r.detail})" for r in account.first_rejects]
        if (more := account.rejects - len(account.first_rejects)) > 0:
            causes.append(f"{more} more rejected")
        why = " ".join("; ".join(causes).split()) or "it holds no records"
        is_wrong = (
            not 0 < account.rejects <= _FEW or account.first_rejects[0].position == WHOLE_FILE
        )
        if source.alone or (source.named and is_wrong):
            raise InputError(f"No documents in {source.url}: {why}. Mend it or leave it out.")
        if not account.rejects:
            self.records += 1
            self._reject(Reject(WHOLE_FILE, "no documents", why), account)


def read_batches(sources: Sequence[Source], settings: ReadSettings) -> Iterator[Batch]:
    """Every record of the files, as a document, a reject or a counted skip."""
    pending = _Pending(settings)
    for source in sources:
        account = _Account(source)
        for record in _records(account, settings):
            pending.add(record, account)
            if pending.is_full():
                batch, pending = pending.finish(), _Pending(settings)
                yield batch
        pending.finished.append(account)
    if (batch := pending.finish()).records:
        yield batch


def _records(account: _Account, settings: ReadSettings) -> Iterator[Record]:
    source = account.source
    with open_stream(source.url) as stream:
        known = format_of(source.url, stream.head)
        if known is None and (source.named or source.alone):
            raise InputError(f"{source.url} is in no known format. {advice(source.url)}")
        account.expects_documents = known is not None and (source.alone or not known.one_page)
        if known is None:
            yield Skip("file in no known format")
            return
        try:
            yield from import_module(f"ned_ops.readers.{known.module}").read(
                stream, source, settings
            )
        except RecordError as error:
            yield error.at(WHOLE_FILE)
        except InputError as error:
            if source.url in str(error):
                raise
            raise InputError(f"{source.url}, {error}") from None
