"""The half of the Python API that publishes."""

import getpass
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any

import msgspec

from ned_ops.api.reader import PathLike, as_paths
from ned_ops.api.research import Research, settings_from
from ned_ops.identity.corrections import Kind, Mention
from ned_ops.lake.jobs import Change
from ned_ops.lake.releases import Release, current_release
from ned_ops.progress import Progress
from ned_ops.queries.status import Status, crawl_row, status_of

if TYPE_CHECKING:
    from ned_ops.api.research import SettingsLike
    from ned_ops.settings import Settings
    from ned_ops.upkeep.vacuum import Vacuumed
    from ned_ops.upkeep.verify import Verified


class Outcome(msgspec.Struct, kw_only=True):
    published: bool  # False: the current release was already what was asked for
    status: Status
    warnings: list[str]
    crawl: dict[str, Any] | None = None  # what became of its records, as in the table `crawls`
    correction: int | None = None  # the number by which to undo it


class Lake(Research):
    """A lake at a folder or an fsspec URL.

    >>> lake = Lake("lake")
    >>> lake.run("crawl.jsonl", crawl="2026-11")
    >>> lake.lookup("Michael Jordan")
    """

    def __init__(
        self, url: PathLike, release: int | None = None, *, progress: Progress | None = None
    ) -> None:
        super().__init__(url, release)
        self.progress = progress or Progress()

    def run(
        self,
        inputs: PathLike | Sequence[PathLike],
        crawl: str | None = None,
        *,
        date: datetime | None = None,
        settings: SettingsLike = None,
    ) -> Outcome:
        """Add files, folders or globs as one crawl, and publish. An existing id is replaced.

        `settings` is a `Settings`, or overrides such as `{"method": "linkgraph"}`.
        """
        from ned_ops.stages.ingest import begin_ingest, finish_ingest
        from ned_ops.stages.local import LocalRunner

        chosen = settings_from(settings)
        date = date and (date if date.tzinfo else date.replace(tzinfo=UTC))
        with LocalRunner(chosen, self.progress) as runner:
            job = begin_ingest(self.storage, chosen, as_paths(inputs), crawl, date)
            ingested = finish_ingest(runner.complete(job))
            release = runner.resolve(self.storage, Change(add=[ingested]))
        return self._outcome(release, runner.warnings, crawl_row(ingested))

    def rebuild(self, settings: SettingsLike = None) -> Outcome:
        """Cluster every crawl afresh. Entities keep their ids where they keep their mentions."""
        return self.apply(Change(rebuild=True), settings_from(settings))

    def remove(self, crawl: str) -> Outcome:
        return self.apply(Change(remove=[crawl]))

    def rollback(self, release: int) -> Outcome:
        """Publish an earlier release's crawls and ids again, under today's corrections."""
        return self.apply(Change(rollback=release))

    def approve(
        self, hold: str | None = None, *, reason: str = "", author: str | None = None
    ) -> Outcome:
        """Publish a release that was stopped for scoring worse. `hold` says which, of several."""
        from ned_ops.lake.holds import approve_hold
        from ned_ops.settings.model import portable

        self.storage.require_lake()
        held = approve_hold(self.storage, hold, author or getpass.getuser(), reason)
        kept = portable(held.settings)
        return self.apply(held.change, settings_from(kept))

    def correct(
        self,
        kind: Kind,
        *mentions: tuple[str | None, str],
        reason: str,
        author: str | None = None,
        publish: bool = True,
    ) -> Outcome:
        """Say that two mentions, each `(doc_id, name)`, are the "same" or "differ", or that one is
        "not-a-name". Unless `publish`, it waits for the next release."""
        from ned_ops.upkeep.correct import record

        self.storage.require_lake()
        named = [Mention(*mention) for mention in mentions]
        made = record(self.storage, kind, named, author or getpass.getuser(), reason)
        change = Change(reason=f"correction {made.id}")
        outcome = self.apply(change) if publish else self._outcome(None, [])
        return msgspec.structs.replace(outcome, correction=made.id)

    def undo(
        self, correction: int, *, reason: str, author: str | None = None, publish: bool = True
    ) -> Outcome:
        from ned_ops.upkeep.correct import record_undo

        self.storage.require_lake()
        record_undo(self.storage, correction, author or getpass.getuser(), reason)
        change = Change(reason=f"undid correction {correction}")
        return self.apply(change) if publish else self._outcome(None, [])

    def forget(
        self, *, pages: Sequence[str] = (), sites: Sequence[str] = (), names: Sequence[str] = ()
    ) -> Outcome:
        """Erase these for good, and publish. Older releases hold them until `vacuum`."""
        from ned_ops.upkeep.forget import record

        self.storage.require_lake()
        asked = ([x] if isinstance(x, str) else x for x in (pages, sites, names))
        for warning in (unmatched := record(self.storage, *asked)):
            self.progress.warn(warning)
        outcome = self.apply(Change(reason="forgot records"))
        return msgspec.structs.replace(outcome, warnings=[*unmatched, *outcome.warnings])

    def vacuum(
        self, *, keep: int = 10, days: float = 30, job_hours: float = 48, dry_run: bool = False
    ) -> Vacuumed:
        """Keep the last `keep` releases, those younger than `days`, and what jobs active within
        `job_hours` need. Delete the rest, and any release that holds forgotten records."""
        from ned_ops.upkeep.vacuum import Retention, vacuum

        return vacuum(self.storage, Retention(keep, days, job_hours), dry_run)

    def verify(self) -> Verified:
        from ned_ops.upkeep.verify import verify

        return verify(self.storage, self.progress)

    def apply(self, change: Change, settings: Settings | None = None) -> Outcome:
        """Publish a change, by default with the settings of the release that it builds on."""
        from ned_ops.stages.local import LocalRunner
        from ned_ops.stages.resolve import inherited_settings

        self.storage.require_lake()
        with LocalRunner(
            settings or inherited_settings(self.storage, change), self.progress
        ) as runner:
            return self._outcome(runner.resolve(self.storage, change), runner.warnings)

    def _outcome(
        self, release: Release | None, warnings: list[str], crawl: dict[str, Any] | None = None
    ) -> Outcome:
        status = status_of(release or current_release(self.storage))
        return Outcome(published=release is not None, status=status, warnings=warnings, crawl=crawl)
