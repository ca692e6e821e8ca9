"""Runs a suite in Great Expectations, over every row of a DuckDB table."""

import json
import logging
import os
import re
from collections.abc import Iterator, Mapping
from typing import Any

import duckdb

os.environ["GX_ANALYTICS_ENABLED"] = "false"  # read on import

import great_expectations as gx
from great_expectations.expectations.expectation_configuration import ExpectationConfiguration

from ned_ops.quality import dialect
from ned_ops.quality.results import Check, Outcome
from ned_ops.quality.suites import Suite

SAMPLE_ROWS = 5
SAMPLE_CHARACTERS = 160
_INTERNAL = {"batch", "row", "page", "content_hash", "doc"}
_COUNTS = re.compile(r"[-+\d,.e]+( of [\d,]+ rows break it| offending rows?)?")
_WITH_ROWS = {"result_format": "COMPLETE", "include_unexpected_rows": True}

logging.getLogger("great_expectations").setLevel(logging.CRITICAL)  # failures are in the results


class Validator:
    def __init__(self, connection: duckdb.DuckDBPyConnection) -> None:
        # Ephemeral, as tasks that share a file context corrupt it.
        context = gx.get_context(mode="ephemeral")
        context.variables.progress_bars = {"globally": False}  # type: ignore[assignment]
        self._source = context.data_sources.add_sql(
            "lake",
            connection_string=dialect.URL,
            kwargs={"creator": lambda: dialect.Connection(connection)},
        )
        self._batches: dict[str, Any] = {}

    def validate(self, table: str, suite: Suite) -> Iterator[Check]:
        for entry in suite["expectations"]:
            yield self._check(table, suite["name"], entry)

    def _check(self, table: str, suite: str, entry: dict[str, Any]) -> Check:
        outcome: Outcome
        try:
            expectation = ExpectationConfiguration(**entry).to_domain_obj()
            result = self._batch(table).validate(expectation, result_format="BASIC")
            if crash := _crash(result.exception_info):
                raise RuntimeError(crash)
            found = result.result
            if not result.success:
                found = self._batch(table).validate(expectation, result_format=_WITH_ROWS).result
            stops = expectation.severity.value == "critical"
            outcome = "passed" if result.success else "stopped" if stops else "warned"
            seen, rows = _seen(result.result, entry["type"]), _rows(found)
            advice = "" if result.success else (entry.get("meta") or {}).get("advice", "")
        except Exception as error:  # whatever its severity, a check that broke vouches for nothing
            outcome, rows, advice = "stopped", [], f"Mend this check in the suite {suite}."
            seen = f"the check itself failed: {' '.join(str(error).split())[:400]}"
        expected = _expected(entry)
        check = (isinstance(entry, dict) and entry.get("description")) or expected
        return Check(
            table=table,
            suite=suite,
            check=check,
            outcome=outcome,
            expected=expected,
            seen=seen,
            quotes_data=not _COUNTS.fullmatch(seen),
            advice=advice,
            rows=rows,
        )

    def _batch(self, table: str) -> Any:
        if table not in self._batches:
            asset = self._source.add_table_asset(table, table_name=table)
            self._batches[table] = asset.add_batch_definition_whole_table("all").get_batch()
        return self._batches[table]


def _crash(info: Mapping[Any, Any] | None) -> str | None:
    """It reports an exception either directly, or once for each metric that raised it."""
    for one in [info] if not info or "raised_exception" in info else info.values():
        if one and one["raised_exception"]:
            return str(one["exception_message"] or "it is not supported on DuckDB")
    return None


def _expected(entry: Any) -> str:
    if not isinstance(entry, dict):
        return repr(entry)
    arguments = entry.get("kwargs") or {}
    if "unexpected_rows_query" in arguments:
        return f"no rows from: {arguments['unexpected_rows_query']}"
    return f"{entry.get('type')}({', '.join(f'{k}={v!r}' for k, v in arguments.items())})"


def _seen(result: Mapping[str, Any], kind: str) -> str:
    if "unexpected_count" in result:
        return f"{result['unexpected_count'] or 0:,} of {result['element_count']:,} rows break it"
    value = result.get("observed_value")
    if kind == "unexpected_rows_expectation":
        return f"{value:,} offending row{'s' * (value != 1)}"
    return f"{value:.4g}" if isinstance(value, float) else str(value)


def _rows(result: Mapping[str, Any]) -> list[str]:
    rows = result.get("unexpected_rows") or result.get("details", {}).get("unexpected_rows") or []
    briefs = (
        {
            key: _clip(value)
            for key, value in row.items()
            if value is not None and key not in _INTERNAL
        }
        for row in rows[:SAMPLE_ROWS]
    )
    return [json.dumps(brief, ensure_ascii=False) for brief in briefs]


def _clip(value: object) -> object:
    if isinstance(value, int | float):
        return value
    text = str(value)
    # A path or URL says most at its end.
    half = SAMPLE_CHARACTERS // 2
    return text if len(text) <= SAMPLE_CHARACTERS else f"{text[:half]}…{text[-half:]}"
