"""What a gate found, as it is stored in the lake and told to people."""

import json
from datetime import datetime
from typing import Literal

import msgspec

from ned_ops.lake.storage import Storage

Outcome = Literal["passed", "warned", "stopped"]


class Check(msgspec.Struct, kw_only=True):
    table: str
    suite: str
    check: str  # what must hold, in a sentence
    outcome: Outcome
    expected: str
    seen: str
    quotes_data: bool = False  # whether `seen` may hold crawled text
    advice: str = ""
    rows: list[str] = []  # some offending rows, each as JSON

    def report(self) -> str:
        lines = [f'{self.table}: failed the check "{self.check}"', f"  seen: {self.seen}"]
        lines += [f"  row: {_in_brief(row)}" for row in self.rows]
        return "\n".join(lines + [f"  next: {self.advice}"] * bool(self.advice))


class GateResult(msgspec.Struct, kw_only=True):
    job: str
    stage: str
    crawls: list[str]  # those that the job was adding
    began: datetime  # when the job did
    checked: datetime
    checks: list[Check]

    def having(self, outcome: Outcome) -> list[Check]:
        return [check for check in self.checks if check.outcome == outcome]


def save_result(storage: Storage, result: GateResult) -> None:
    storage.put(f"gates/{result.checked:%Y%m%dT%H%M%S%f}-{result.job}-{result.stage}.json", result)


def load_results(storage: Storage) -> list[GateResult]:
    """Oldest first."""
    results = (storage.load(entry.path, GateResult) for entry in storage.entries("gates"))
    return [result for result in results if result]


def _in_brief(row: str) -> str:
    fields = json.loads(row).items()
    return ", ".join(f"{key}={json.dumps(value, ensure_ascii=False)}" for key, value in fields)
