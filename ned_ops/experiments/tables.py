"""The columns of an experiment's tables. docs/experiments.md describes them."""

import pyarrow as pa

from ned_ops.metrics.tables import PAPER, SUMMARY

TEXT, COUNT, REAL = pa.string(), pa.int64(), pa.float64()
_RUN = {"gold": TEXT, "method": TEXT, "variant": TEXT, "sample": REAL}

RUNS = pa.schema(
    _RUN
    | {"seed": COUNT, "documents": COUNT, "cpu_seconds": REAL, "found_bcubed_f": REAL}
    | SUMMARY
)
MATCHES = pa.schema(
    _RUN
    | dict.fromkeys(PAPER, REAL)
    | {"matched_variant": TEXT, "matched_sample": REAL}
    | {f"matched_{metric}": REAL for metric in PAPER}
    | dict.fromkeys(("sample_ratio", "r_m_ratio", "r_e_ratio"), REAL)
)
INFORMATION = pa.schema(
    {"entity_type": TEXT, "context": TEXT, "entities": COUNT, "values": COUNT}
    | {"information": REAL, "by_chance": REAL}
)

# What its stages pass on. None: the columns of the lake's table of that name.
PASSING = {
    "trial_gold": pa.schema({"gold": TEXT, "doc_id": COUNT, "name": TEXT, "entity": TEXT}),
    "trial_blocks": pa.schema({"key": COUNT}),
    "sample_mentions": None,
    "sample_signatures": None,
    "sample_pages": None,
    "sample_statistics": None,
    "runs": RUNS,
    "information": INFORMATION,
}
