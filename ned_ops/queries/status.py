"""What a release holds, from its manifest alone."""

from datetime import datetime
from typing import Any

import msgspec

from ned_ops.lake.releases import Crawl, Release


class Status(msgspec.Struct, kw_only=True):
    release: int | None  # None before the first
    crawls: list[str]  # oldest first
    documents: int
    mentions: int
    entities: int
    rejected: int
    skipped: int
    method: str | None
    published: datetime | None
    reason: str


def status_of(release: Release) -> Status:
    counts = release.counts
    crawls = crawl_rows(release)
    return Status(
        release=release.number or None,
        crawls=[crawl["crawl"] for crawl in crawls],
        documents=counts.get("documents", 0),
        mentions=counts.get("mentions", 0),
        entities=counts.get("entities", 0),
        rejected=counts.get("rejected", 0),
        skipped=sum(sum(crawl["skipped"].values()) for crawl in crawls),
        method=release.settings.get("method"),
        published=release.published,
        reason=release.reason,
    )


def crawl_rows(release: Release) -> list[dict[str, Any]]:
    """Oldest first; crawls without a date come last."""
    crawls = sorted(release.crawls.values(), key=lambda c: (c.date is None, c.date or 0, c.id))
    return [crawl_row(crawl) for crawl in crawls]


def crawl_row(crawl: Crawl) -> dict[str, Any]:
    counts = crawl.counts.items()
    skipped = {
        name.removeprefix("skipped: "): n for name, n in counts if name.startswith("skipped")
    }
    rest = {name: n for name, n in counts if not name.startswith("skipped")}
    return {"crawl": crawl.id, "date": crawl.date, "skipped": skipped, **rest}
