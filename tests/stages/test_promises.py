"""Mixes every kind of change, and checks the product's promises after each."""

import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from ned_ops import Lake, Settings, UsageError
from tests.corpus import NAME, TOPICS, annotated, grouping, page, write

SETTINGS = Settings(method="linkgraph", workers=1, part_size=4, profile_size=2)
KEY = ("crawl", "doc_id", "name", "sense")
WHY = {"reason": "a test", "author": "a test"}


def document(number, topic):
    """Ids are few, so pages recur and change. A bridge makes entities merge."""
    if topic == "bridge":
        return annotated(
            f"d{number}", f"[{NAME}] [Skylark Air] [Kiln Yard] [Eastwick] [Harrowmere]"
        )
    return page(topic, number) | {"id": f"d{number}"}


crawls = st.dictionaries(
    st.integers(0, 7), st.sampled_from([*TOPICS, *TOPICS, "bridge"]), min_size=2
)
crawl_ids = st.sampled_from(["2026-01", "2026-02", "2026-03"])
choices = st.integers(0, 99)


class Promises(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp())
        self.lake = Lake(self.folder / "lake")
        self.crawls, self.crawls_of, self.rows_of = {}, {}, {}
        self.corrections, self.published, self.rows = {}, set(), {}

    @initialize(pages=crawls)
    def begin(self, pages):
        self.add("2026-02", pages)

    @rule(crawl=crawl_ids, pages=crawls)
    def add(self, crawl, pages):
        self.crawls[crawl] = [document(*entry) for entry in pages.items()]
        self.lake.run(write(self.folder / "in.jsonl", self.crawls[crawl]), crawl, settings=SETTINGS)

    @precondition(lambda self: self.crawls)
    @rule(choice=choices)
    def remove(self, choice):
        crawl = sorted(self.crawls)[choice % len(self.crawls)]
        self.lake.remove(crawl)
        del self.crawls[crawl]

    @precondition(lambda self: self.rows)
    @rule(kind=st.sampled_from(["same", "differ", "not-a-name"]), picks=st.tuples(choices, choices))
    def correct(self, kind, picks):
        known = sorted({key[1:3] for key in self.rows if key[2] in (NAME, "Eastwick")})
        mentions = [known[pick % len(known)] for pick in picks if known][
            : 1 + (kind != "not-a-name")
        ]
        with suppress(UsageError):  # a contradiction
            self.corrections[self.lake.correct(kind, *mentions, **WHY).correction] = kind, mentions

    @precondition(lambda self: self.corrections)
    @rule(choice=choices)
    def undo(self, choice):
        number = sorted(self.corrections)[choice % len(self.corrections)]
        self.lake.undo(number, **WHY)
        del self.corrections[number]

    @rule(choice=choices)
    def rollback(self, choice):
        number = sorted(self.rows_of)[choice % len(self.rows_of)]
        self.lake.rollback(number)
        self.crawls = dict(self.crawls_of[number])
        if not self.lake.table("corrections"):
            assert read(self.lake.table()) == self.rows_of[number]

    @rule(keep=st.integers(1, 3))
    def vacuum(self, keep):
        for number in self.lake.vacuum(keep=keep, days=0).releases:
            del self.rows_of[number]
        for number, rows in self.rows_of.items():
            assert read(Lake(self.lake.storage.url, number).table()) == rows

    @precondition(lambda self: self.crawls and not self.corrections)
    @rule()
    def rebuild(self):
        fresh = Lake(tempfile.mkdtemp(dir=self.folder))
        for crawl, documents in sorted(self.crawls.items(), reverse=True):
            fresh.run(write(self.folder / "again.jsonl", documents), crawl, settings=SETTINGS)
        for lake in (fresh, self.lake):
            lake.rebuild(SETTINGS)
        assert grouping(self.lake) == grouping(fresh)

    @invariant()
    def promises_hold(self):
        status, self.rows = self.lake.status(), read(self.lake.table())
        self.crawls_of[status.release], self.rows_of[status.release] = dict(self.crawls), self.rows
        entity = {key[1:3]: entity_id for key, entity_id in self.rows.items()}
        alive = set(entity.values())

        erased = {
            mentions[0] for kind, mentions in self.corrections.values() if kind == "not-a-name"
        }
        expected = {
            (crawl, d["id"], name, 0)
            for crawl, documents in self.crawls.items()
            for d in documents
            for name in (d["text"][span["start"] : span["end"]] for span in d["spans"])
            if (d["id"], name) not in erased
        }
        assert self.rows.keys() == expected
        assert all(entity[key[1:3]] == entity_id for key, entity_id in self.rows.items())
        assert (status.mentions, status.entities) == (len(self.rows), len(alive))

        for kind, mentions in self.corrections.values():
            if kind != "not-a-name" and all(mention in entity for mention in mentions):
                assert (entity[mentions[0]] == entity[mentions[1]]) == (kind == "same")

        self.published |= alive
        redirects = self.lake.table("redirects").to_pydict()
        assert set(redirects["entity_id"]) == self.published - alive
        assert set(redirects["successor_id"]) <= alive | {None}

        oldest = min(self.rows_of)
        replayed = dict(self.rows_of[oldest])
        for change in self.lake.table(since=oldest).to_pylist():
            key = tuple(change[column] for column in KEY)
            if change["op"] == "delete":
                del replayed[key]
            else:
                replayed[key] = change["entity_id"]
        assert replayed == self.rows

    def teardown(self):
        shutil.rmtree(self.folder)


def read(assignments):
    return {
        tuple(row[column] for column in KEY): row["entity_id"] for row in assignments.to_pylist()
    }


TestPromises = Promises.TestCase
TestPromises.settings = settings(max_examples=6, stateful_step_count=12, phases=[Phase.generate])
