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


Order = Literal["dmy", "mdy"]


def orders_of(value: object) -> set[Order]:
    """The ways in which a date like 01/02/2024 can be read. None where its order is no question."""
    parts = _YEAR_LAST.match(value.strip()) if isinstance(value, str) else None
    if not parts or parts[2] == "." or int(parts[1]) == int(parts[3]):
        return set()
    months: dict[Order, str] = {"dmy": parts[3], "mdy": parts[1]}
    return {order for order, month in months.items() if int(month) <= 12}


def parse_date(value: object, order: Order | None = None) -> datetime | None:
    """The moment in UTC, which is also the default zone.

    None for what is no date, an impossible one, or one that needs an `order` and has none.
    """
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
    except ValueError, ArithmeticError:
        return None


def _from_text(written: str, order: str | None) -> datetime | None:
    if _NUMBER.fullmatch(written):
        return _from_number(written.removesuffix(".0"))
    try:
        return datetime.fromisoformat(written)
    except ValueError:
        pass
    if not order and len(orders_of(written)) > 1:
        return None
    day_first = order != "mdy" and bool(_YEAR_LAST.match(written))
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
