"""Reads dates as programs, servers and spreadsheets write them."""

import re
from datetime import UTC, date, datetime, timedelta
from typing import Literal

from dateutil import parser

_NUMBER = re.compile(r"-?\d+(\.\d+)?")
_YEAR_LAST = re.compile(r"(\d{1,2})([-/. ]) ?(\d{1,2})\2 ?(\d{4}|\d{2})(?![\d:])")
_COMPACT = {4: "%Y", 8: "%Y%m%d", 12: "%Y%m%d%H%M", 14: "%Y%m%d%H%M%S"}
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_SPREADSHEET_EPOCH = datetime(1899, 12, 30, tzinfo=UTC)
_NO_YEAR = datetime(4, 1, 1)
_ZONES = {"EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7}
_ZONES |= {"CET": 1, "CEST": 2, "BST": 1, "JST": 9}


class AmbiguousDateError(ValueError):
    """The day and the month could be either way round."""


def parse_date(value: object, order: Literal["dmy", "mdy"] | None = None) -> datetime | None:
    """The moment in UTC, or None for what is no date or an impossible one. No zone means UTC."""
    try:
        if isinstance(value, datetime):
            moment: datetime | None = value
        elif isinstance(value, date):
            moment = datetime(value.year, value.month, value.day)
        elif isinstance(value, str | int | float) and len(written := str(value).strip()) < 80:
            moment = _from_text(written, order)
        else:
            return None
        return moment and moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC)
    except AmbiguousDateError:
        raise
    except (ValueError, ArithmeticError):
        return None


def date_or_none(value: object) -> datetime | None:
    """For dates that a page or a crawler wrote, whose order no user could settle."""
    try:
        return parse_date(value)
    except AmbiguousDateError:
        return None


def _from_text(written: str, order: str | None) -> datetime | None:
    if _NUMBER.fullmatch(written):
        return _from_number(written.removesuffix(".0"))
    try:
        return datetime.fromisoformat(written)
    except ValueError:
        pass
    day_first = False
    if parts := _YEAR_LAST.match(written):
        first, second = int(parts[1]), int(parts[3])
        if not order and parts[2] != "." and first != second and max(first, second) <= 12:
            raise AmbiguousDateError(written)
        day_first = order != "mdy"
    moment = parser.parse(written, default=_NO_YEAR, dayfirst=day_first, tzinfos=_zone)
    return moment if moment.year != _NO_YEAR.year else None


def _zone(name: str | None, offset: int | None) -> int:
    return offset if offset is not None else _ZONES.get(name or "", 0) * 3600


def _from_number(written: str) -> datetime | None:
    if written.isdecimal() and len(written) in _COMPACT and written[:2] in ("18", "19", "20"):
        return datetime.strptime(written, _COMPACT[len(written)])
    number = float(written)
    if 10_000 <= number < 100_000:
        return _SPREADSHEET_EPOCH + timedelta(seconds=round(number * 86_400))
    if number < 1e8:
        return None
    while number >= 1e11:  # milli-, micro- or nanoseconds
        number /= 1000
    return _EPOCH + timedelta(seconds=number)
