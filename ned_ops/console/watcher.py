"""Follows the lake from the web server, and does slow work away from requests."""

import gc
import logging
import threading
from collections.abc import Callable, Hashable
from concurrent.futures import Future, wait
from typing import Any

from ned_ops.api import Lake
from ned_ops.console.index import Index
from ned_ops.lake import corrections
from ned_ops.lake.releases import Release
from ned_ops.lake.storage import Entry, Storage
from ned_ops.quality.results import GateResult

POLL_SECONDS = 2
PATIENCE_SECONDS = 2.0  # how long a request waits for slow work before its page says so
QUICK_MENTIONS = 20_000  # so small a release is indexed sooner than a notice could be read
MOST_RESULTS = 64

log = logging.getLogger(__name__)


class NotReady(Exception):
    """The answer is being worked out. Ask again."""


class NothingPublished(Exception):
    """The lake has no release."""


class Folder[Value]:
    """The JSON files in a folder of the lake, each read again only if it has changed."""

    def __init__(self, storage: Storage, folder: str, kind: type[Value]) -> None:
        self._storage, self._folder, self._kind = storage, folder, kind
        self._known: dict[Entry, Value | None] = {}

    def read(self) -> list[Value]:
        known = self._known
        self._known = known = {
            entry: known.get(entry) or self._storage.load(entry.path, self._kind)
            for entry in self._storage.entries(self._folder)
            if entry.path.endswith(".json")
        }
        return [value for value in known.values() if value is not None]

    def clear(self) -> None:
        self._known = {}


class Watcher:
    """Serves the last release that has an index while the next one's is built, unless the older
    one may hold something that has been forgotten since."""

    def __init__(self, lake: Lake) -> None:
        self.lake, self.storage = lake, lake.storage
        self.releases: list[Release] = []  # those kept, oldest first
        self.gates = Folder(self.storage, "gates", GateResult)
        self._manifests = Folder(self.storage, "releases", Release)
        self._corrections = Folder(self.storage, "corrections", corrections.Entry)
        self._index: Index | None = None
        self._building: Future[None] | None = None
        self._results: dict[Hashable, Future[Any]] = {}
        self._numbers: dict[Hashable, Future[Any]] = {}
        self._lock, self._slots = threading.RLock(), threading.Semaphore(2)
        self._closed = threading.Event()
        threading.Thread(target=self._poll, name="ned-ops watcher", daemon=True).start()

    @property
    def current(self) -> Release:
        return (self.releases or [Release()])[-1]

    def close(self) -> None:
        self._closed.set()
        wait(filter(None, [self._building, *self._results.values(), *self._numbers.values()]))

    def refresh(self) -> None:
        releases = self._manifests.read()
        with self._lock:
            before, self.releases = self.releases, releases
            if [r.published for r in releases] != [r.published for r in before]:
                # Both forgetting and vacuum end here, so this lets go of all that they took.
                self._results.clear()
                self.gates.clear()
                self._corrections.clear()
                if self._building and self._building.done():
                    self._building = None
            if self._index and not self._may_serve(self._index.release):
                self._index = None
                gc.collect()  # or a cycle left by some request could keep its files open

    def log(self) -> corrections.Log:
        return corrections.Log(self._corrections.read())

    def index(self) -> Index:
        if not self.current.number:
            raise NothingPublished
        building = self._build()
        if building and (not self._index or self.current.counts["mentions"] < QUICK_MENTIONS):
            wait([building], PATIENCE_SECONDS)
        if building and building.done() and (error := building.exception()):
            self._building = None  # the next request tries again
            raise error
        if index := self._index:
            return index
        raise NotReady

    def later[Value](
        self, key: Hashable, work: Callable[[], Value], *, numbers: bool = False
    ) -> Future[Value]:
        """Do some work once. Only results that are mere `numbers` outlast the release."""
        with self._lock:
            results = self._numbers if numbers else self._results
            if key not in results:
                if len(results) >= MOST_RESULTS:
                    del results[next(iter(results))]
                results[key] = _in_background(work, self._slots)
            future = results[key]
            if future.done() and future.exception():
                del results[key]  # reported once, then tried again
            return future

    def _may_serve(self, release: Release) -> bool:
        def forgotten(of: Release) -> set[str]:
            return {crawl.forgotten for crawl in of.crawls.values()}

        kept = any(other.published == release.published for other in self.releases)
        return kept and forgotten(release) == forgotten(self.current)

    def _build(self) -> Future[None] | None:
        """The build that is under way or has failed. None if the index is current."""
        with self._lock:
            release, building = self.current, self._building
            if self._index and self._index.release.published == release.published:
                return None
            if not building or (building.done() and not building.exception()):
                self._building = _in_background(lambda: self._adopt(release), threading.Semaphore())
            return self._building

    def _adopt(self, release: Release) -> None:
        try:
            index = Index(self.storage, release)
        except Exception:
            log.exception("Cannot index release %d of %s", release.number, self.storage.url)
            raise
        with self._lock:
            if self._may_serve(release):
                self._index = index

    def _poll(self) -> None:
        """Also while nobody asks, so that an idle server lets go of forgotten records."""
        while not self._closed.wait(POLL_SECONDS):
            try:
                self.refresh()
            except Exception as error:  # a lake that cannot be read cannot vouch for the index
                log.warning("Cannot read the lake at %s: %s", self.storage.url, error)
                self._index = None


def if_ready[Value](future: Future[Value]) -> Value | None:
    return future.result() if wait([future], PATIENCE_SECONDS).done else None


def _in_background[Value](work: Callable[[], Value], slots: threading.Semaphore) -> Future[Value]:
    """In a daemon thread, as an executor's would keep the server from stopping."""
    future: Future[Value] = Future()

    def run() -> None:
        with slots:
            try:
                future.set_result(work())
            except Exception as error:
                future.set_exception(error)

    threading.Thread(target=run, name="ned-ops console", daemon=True).start()
    return future
