"""Splits CSV and TSV into rows of named cells, however a spreadsheet or a script saved them."""

import csv
import re
from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice
from typing import Any, NamedTuple

from ned_ops.document import RecordError
from ned_ops.readers.streams import Stream, decoded, lines, too_large

_DELIMITERS = "\t,;|"
_HEADER_WITHIN = 50  # lines
_WHOLE = re.compile(r"\d+\.0")
_TSV_CELL = re.compile(r'(?:"((?:[^"]|"")*+)"|([^"\t\r\n]*+))(\t|\r?\n|\r|\Z)')

Row = tuple[str, dict[str, str] | RecordError]


class Header(NamedTuple):
    line: int  # counted from 1
    names: list[str]
    delimiter: str
    quoted: bool


class NoHeaderError(RecordError):
    """None of the first lines names the columns wanted."""

    def __init__(self, names: Sequence[str]) -> None:
        super().__init__("no header")
        self.names = names  # those of the first line


def rows(
    stream: Stream, recognise: Callable[[list[str]], int], limit: int, encoding: str | None = None
) -> Iterator[Row]:
    """Each row's position and cells. A short row lacks its last cells.

    The header is the first line that `recognise` rates highest; it gives 0 to what is none.
    """
    csv.field_size_limit(max(csv.field_size_limit(), limit))
    stream = stream.as_utf8(encoding or stream.encoding())
    header = find_header(stream, recognise)
    feed = _Feed(lines(stream, limit), header.line, limit)
    quoting: Any = csv.QUOTE_MINIMAL if header.quoted else csv.QUOTE_NONE
    reader = csv.reader(
        feed,
        delimiter=header.delimiter,
        quoting=quoting,
        strict=True,
        skipinitialspace=header.quoted,
    )
    names, named = _distinct(header.names), set(header.names)
    while True:
        feed.begin()
        try:
            cells = next(reader)
            if _is_filler(cells, header):
                continue
            if any(cell.strip() for cell in cells[len(names) :]):
                detail = f"{len(cells)} cells under {len(names)} columns; quote cells that hold"
                raise RecordError("malformed row", f"{detail} {header.delimiter!r}")
        except StopIteration:
            return
        except csv.Error as error:
            detail = f"a quote is left open or is not doubled ({error})"
            yield feed.give_up(), RecordError("malformed row", detail)
        except RecordError as error:
            yield feed.give_up(), error
        else:
            pairs = zip(names, cells, strict=False)
            yield feed.position(), {n: cell for n, cell in pairs if cell or n in named}


def with_whole_ids(found: Iterator[Row], column: Callable[[dict[str, str]], Any]) -> Iterator[Row]:
    """Undo pandas' writing of the ids 7 and 8 as 7.0 and 8.0. Ids like 7.0 and 7.1 are kept."""
    first = list(islice(found, 100))
    ids = [row.get(column(row)) for _, row in first if isinstance(row, dict)]
    were_whole = any(ids) and all(map(_WHOLE.fullmatch, filter(None, ids)))
    for position, row in chain(first, found):
        if were_whole and isinstance(row, dict) and _WHOLE.fullmatch(row.get(column(row), "")):
            row[column(row)] = row[column(row)].removesuffix(".0")
        yield position, row


class _Feed:
    """Lines for `csv.reader`. After a bad row, all its lines but the first are read again.

    Lines that two bad rows have taken are rows of one line each, or the work could be quadratic.
    """

    def __init__(self, source: Iterator[tuple[int, bytes | RecordError]], skip: int, limit: int):
        self._source = (entry for entry in source if entry[0] > skip)
        self._again: deque[tuple[int, bytes | RecordError]] = deque()
        self._row: list[tuple[int, bytes | RecordError]] = []
        self._size, self._limit = 0, limit
        self._once = self._twice = 0  # the last line that one bad row has taken, and that two have

    def __iter__(self) -> _Feed:
        return self

    def __next__(self) -> str:
        if self._row and self._row[0][0] < self._twice:
            raise csv.Error("unexpected end of line")
        self._row.append(self._again.popleft() if self._again else next(self._source))
        line = self._row[-1][1]
        if isinstance(line, RecordError):
            raise line
        self._size += len(line)
        if self._size > self._limit:
            raise too_large(self._limit)
        return decoded(line).replace("\r\r\n", "\n").replace("\r\n", "\n")

    def begin(self) -> None:
        self._row, self._size = [], 0

    def position(self) -> str:
        return f"line {self._row[0][0]}"

    def give_up(self) -> str:
        last = self._row[-1][0]
        self._twice, self._once = max(self._twice, min(self._once, last)), max(self._once, last)
        self._again.extendleft(reversed(self._row[1:]))
        return self.position()


def find_header(stream: Stream, recognise: Callable[[list[str]], int]) -> Header:
    head = stream.head.decode("utf-8-sig", "replace")
    first_lines = head.split("\n" if "\n" in head else "\r", _HEADER_WITHIN)
    candidates = [
        Header(number, _names(line, delimiter), delimiter, True)
        for number, line in enumerate(first_lines[:_HEADER_WITHIN], 1)
        for delimiter in _DELIMITERS
        if line.strip() and len(line) < 100_000
    ]
    best = max(candidates, key=lambda c: (recognise(c.names), -c.line, len(c.names)), default=None)
    if best is None or not recognise(best.names):
        raise NoHeaderError(max((c.names for c in candidates[:4]), key=len, default=[]))
    if len(best.names) == 1:  # any delimiter fits, and a comma in an unquoted cell is just text
        best = best._replace(delimiter="\t")
    if best.delimiter == "\t" and '"' not in first_lines[best.line - 1]:
        body = "\n".join(first_lines[best.line :])
        best = best._replace(quoted=_tsv_is_quoted(body, len(best.names)))
    return best


def _names(line: str, delimiter: str) -> list[str]:
    line = line.replace("\r", "").lstrip("# ")
    names = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
    return [name.strip() for name in names]


def _tsv_is_quoted(body: str, width: int) -> bool:
    """Spreadsheets quote the cells of a TSV that need it. Scripts mostly never quote any."""
    needless, bare = set(), set()
    at = column = 0
    while at < len(body):
        cell = _TSV_CELL.match(body, at)
        if cell is None:  # a stray quote, unless the sample ends inside a quoted cell
            return len(body) > 500_000 and body[at] == '"' and body[at:].count('"') % 2 == 1
        if cell[1] is None:
            bare |= {column} if cell[2].strip() else set()
        elif not re.search('["\t\r\n,;]', cell[1]):
            needless |= {column} if cell[1] else set()
        elif "\n" in cell[1] and cell[1].count("\t") >= width - 1 > 0:
            return False  # an opening and a closing quote in different rows
        at, column = cell.end(), column + 1 if cell[3] == "\t" else 0
    return not needless & bare


def _distinct(names: list[str]) -> list[str]:
    seen: defaultdict[str, int] = defaultdict(int)
    distinct = []
    for number, name in enumerate(names, 1):
        seen[name] += 1
        distinct.append(name if name and seen[name] == 1 else f"{name or 'column'}_{number}")
    return distinct


def _is_filler(cells: list[str], header: Header) -> bool:
    """An empty row, a comment, a code fence, or the header again where files were joined."""
    filled = [text for cell in cells if (text := cell.strip().strip("\x1a"))]
    if not filled or filled in (["```"], [name for name in header.names if name]):
        return True
    return len(cells) < len(header.names) and cells[0].startswith("#")
