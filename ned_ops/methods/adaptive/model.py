"""A trained model, and its file: JSON that holds nothing but numbers."""

import hashlib
import json
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ned_ops.arrays import Array
from ned_ops.errors import InputError
from ned_ops.methods.adaptive.doubts import DOUBTS
from ned_ops.methods.adaptive.inputs import GROUP_INPUTS, INPUTS
from ned_ops.methods.adaptive.lexicon import DATA
from ned_ops.methods.adaptive.network import Network, layer_shapes

SHIPPED = DATA / "model.json"
FORMAT = "ned-ops adaptive model 3"  # changes with the meaning of any input
_INPUTS = {"merging": INPUTS, "familiarity": GROUP_INPUTS, "confidence": DOUBTS}


class Model(NamedTuple):
    """Each network gives log-odds."""

    merging: Network  # that two clusters are one entity
    familiarity: Network  # that a group is of a kind which `merging` was trained on
    confidence: Network  # that an assignment is right
    rule: Array  # the plain rule: a weight for each input of `merging`, and a constant
    trust: float  # the share of `merging` in a decision, where a group is wholly familiar

    @classmethod
    def rule_only(cls, rule: Array) -> Model:
        def blank(inputs: int) -> Network:
            return Network(*(np.zeros(shape, np.float32) for shape in layer_shapes(inputs)))

        return cls(blank(INPUTS), blank(GROUP_INPUTS), blank(DOUBTS), rule.astype(np.float32), 0.0)

    def to_json(self) -> str:
        stored = {"format": FORMAT, "rule": _rounded(self.rule), "trust": self.trust}
        for name in _INPUTS:
            stored[name] = [_rounded(layer) for layer in getattr(self, name)]
        return json.dumps(stored, separators=(",", ":")) + "\n"

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.to_json().encode()).hexdigest()[:16]


def load_model(path: Path | None = None) -> Model:
    path = path or SHIPPED
    try:
        stored = json.loads(path.read_bytes())
        if stored["format"] != FORMAT:
            raise ValueError(f"its format is not {FORMAT!r}")
        merging, familiarity, confidence = (_network(stored[n], i) for n, i in _INPUTS.items())
        rule, trust = _weights(stored["rule"], (INPUTS + 1,)), float(stored["trust"])
        if not 0 <= trust <= 1:
            raise ValueError("its trust is out of range")
        return Model(merging, familiarity, confidence, rule, trust)
    except (OSError, ValueError, KeyError, TypeError, RecursionError) as error:
        raise InputError(
            f"Cannot use {path} as a model ({error}). Make one with `ned-ops train`, "
            "or unset adaptive.model."
        ) from error


def _network(layers: list[Any], inputs: int) -> Network:
    return Network(*map(_weights, layers, layer_shapes(inputs), strict=True))


def _weights(stored: list[Any], shape: tuple[int, ...]) -> Array:
    """Kernels check no bounds, so every shape is checked here."""
    weights = np.array(stored, np.float32)
    if weights.shape != shape:
        raise ValueError("its layers have the wrong sizes")
    if not np.isfinite(weights).all():
        raise ValueError("it holds a value that is not a finite number")
    return weights


def _rounded(weights: Array) -> Any:
    return weights.astype(float).round(5).tolist()
