"""The columns in which scores are given and stored. docs/evaluation.md describes them."""

import pyarrow as pa

BASELINES = ("all_in_one", "one_in_one", "combined")
COUNTS = ("mentions", "missing", "cut", "entities", "clusters")  # summed; the rest are averaged
PAPER = ("e_t", "e_g", "r_m", "r_e", "c_rat")
WEPS = ("bcubed_f", "bcubed_precision", "bcubed_recall", "purity_f", "purity", "inverse_purity")
WITH_INTERVALS = (*WEPS, *PAPER)

_MEANS = (*WEPS, *PAPER, "gold_entropy", *(f"{b}_{metric}" for b in BASELINES for metric in WEPS))
_BOUNDS = [f"{metric}_{side}" for metric in WITH_INTERVALS for side in ("low", "high")]
_METRICS = dict.fromkeys(COUNTS, pa.int64()) | dict.fromkeys(_MEANS, pa.float64())
_OF = {"release": pa.int64(), "gold": pa.string()}

NAMES = pa.schema({"name": pa.string()} | _METRICS)
SUMMARY = {"names": pa.int64()} | _METRICS | dict.fromkeys(_BOUNDS, pa.float64())
STORED = {
    "scores": pa.schema(
        _OF
        | {"scope": pa.string(), "scored": pa.timestamp("us", "UTC"), "coverage": pa.float64()}
        | SUMMARY
        | dict.fromkeys(("change", "change_low", "change_high"), pa.float64())
        | {"worse": pa.bool_(), "approved_by": pa.string(), "reason": pa.string()}
    ),
    "name_scores": pa.unify_schemas([pa.schema(_OF), NAMES]),
    "confusion": pa.schema(
        _OF | dict.fromkeys(("name", "entity_id", "entity"), pa.string()) | {"mentions": pa.int64()}
    ),
}
