"""What a crawl is called, and the date that its name gives it."""

import hashlib
import re
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path

from ned_ops.errors import UsageError

PATTERN = r"^[^\W_][\w.+=@:, -]{0,99}$"

_WEEK = re.compile(r"CC-MAIN-(\d{4})-(\d\d)(?!\d)", re.IGNORECASE)
_DAY = re.compile(r"(?<!\d)((?:19|20)\d\d)(?:[-_.](\d\d?)(?:[-_.](\d\d?))?|(\d\d)(\d\d))(?!\d)")


def check_id(crawl_id: str) -> str:
    if not re.fullmatch(PATTERN, crawl_id) or len(crawl_id.encode()) > 200:
        raise UsageError(
            f"{crawl_id!r} cannot be a crawl id. Use up to 100 letters, digits, dots, dashes and "
            "underscores, starting with a letter or digit, as in 2026-11-03."
        )
    return crawl_id


def default_id(inputs: Sequence[str]) -> str:
    """The same inputs are the same crawl. Files that only share a name never replace each other."""
    places = sorted({text if "://" in text else str(Path(text).resolve()) for text in inputs})
    if not places:
        raise UsageError("There are no inputs. Give files, folders or globs.")
    name = places[0].rstrip("/").rpartition("/")[2].partition(".")[0]
    stem = re.sub(r"[\W_]+", "-", name).strip("-")[:40] or "crawl"
    digest = hashlib.sha256("\n".join(places).encode(errors="surrogateescape")).hexdigest()
    return f"{stem}-x{digest[:7]}"


def date_in_id(crawl_id: str) -> datetime | None:
    """The day of 2026-11-03, the 1st of 2026-11, or the Monday of CC-MAIN-2026-44."""
    try:
        if week := _WEEK.search(crawl_id):
            return datetime.fromisocalendar(int(week[1]), int(week[2]), 1).replace(tzinfo=UTC)
        if day := _DAY.search(re.sub(r"-x[\da-f]{7}$", "", crawl_id)):
            year, month, number = day[1], day[2] or day[4], day[3] or day[5] or 1
            return datetime(int(year), int(month), int(number), tzinfo=UTC)
    except ValueError:
        pass
    return None
