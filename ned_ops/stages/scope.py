"""What a resolve has to do: how its crawls, settings and corrections differ from the last."""

from dataclasses import dataclass
from functools import cached_property

import msgspec

from ned_ops.identity.corrections import Correction
from ned_ops.lake.files import Tables, join_tables
from ned_ops.lake.jobs import Change
from ned_ops.lake.releases import Crawl, Release, load_release
from ned_ops.stages.stage import Run


class Request(msgspec.Struct):
    """A resolve job's request, fixed when it begins."""

    change: Change
    stamp: str
    corrections: list[Correction]  # those in force
    undone: list[Correction]  # in force in the base release, and no longer


@dataclass
class Scope:
    run: Run

    @cached_property
    def request(self) -> Request:
        return msgspec.convert(self.run.job.request, Request)

    @property
    def number(self) -> int:
        """Of the release that is being made."""
        return self.run.job.parent + 1

    @cached_property
    def base(self) -> Release:
        """The release to build on: the current one, except in a rollback."""
        target = self.request.change.rollback
        return self.run.parent if target is None else load_release(self.run.storage, target)

    @property
    def everything(self) -> bool:
        """Whether all blocks are clustered afresh."""
        survivors = len(self.base.crawls) - len(self.dropped)
        return self.request.change.rebuild or self.base.stamp != self.request.stamp or not survivors

    @property
    def arrivals(self) -> list[Crawl]:
        return _unmatched(self.run.job.crawls, self.base.crawls)

    @property
    def dropped(self) -> list[Crawl]:
        """Crawls that are removed, and the old versions of those replaced."""
        return _unmatched(self.base.crawls, self.run.job.crawls)

    def tables(self, crawls: list[Crawl] | None = None) -> Tables:
        """Of some crawls; by default, of all that the new release will have."""
        chosen = self.run.job.crawls.values() if crawls is None else crawls
        return join_tables(crawl.tables for crawl in chosen)


def _unmatched(crawls: dict[str, Crawl], others: dict[str, Crawl]) -> list[Crawl]:
    return [
        crawl
        for crawl in crawls.values()
        if crawl.id not in others or others[crawl.id].tables["mentions"] != crawl.tables["mentions"]
    ]
