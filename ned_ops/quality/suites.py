"""Finds the suites for a table: ours in expectations/, and the user's in their own folders."""

import json
from pathlib import Path
from typing import Any

from ned_ops.errors import UsageError
from ned_ops.resources import EXPECTATIONS
from ned_ops.settings.model import GateSettings

Suite = dict[str, Any]  # as Great Expectations saves one


def suites_for(table: str, settings: GateSettings) -> list[Suite]:
    own = [suite for its_table, suite in user_suites(settings) if its_table == table]
    return [_load(EXPECTATIONS / f"{table}.json"), *own]


def user_suites(settings: GateSettings) -> list[tuple[str, Suite]]:
    """Each with its table. A suite that would never run is an error, not a silent pass."""
    gated = sorted(path.stem for path in EXPECTATIONS.glob("*.json"))
    found = []
    for folder in map(Path, settings.suites):
        paths = [folder] if folder.is_file() else sorted(folder.rglob("*.[jJ][sS][oO][nN]"))
        if not paths:
            raise UsageError(f"There are no suites in {folder}. Check the setting gates.suites.")
        for path in paths:
            suite = _load(path)
            table = (suite.get("meta") or {}).get("table") or path.name.partition(".")[0]
            if table not in gated:
                raise UsageError(
                    f"{path} is for no table that a gate checks. Name it after one, as in "
                    f"documents.json, or set meta.table. The tables: {', '.join(gated)}."
                )
            found.append((table, suite))
    return found


def _load(path: Path) -> Suite:
    try:
        suite = json.loads(path.read_bytes())
    except (OSError, ValueError) as error:
        raise UsageError(f"Cannot read the suite {path}: {error}") from None
    checks = isinstance(suite, dict) and suite.get("expectations")
    if not checks or not isinstance(checks, list) or not all(isinstance(c, dict) for c in checks):
        raise UsageError(f'The suite {path} lists no "expectations", so it could never fail.')
    return {"name": path.stem} | suite
