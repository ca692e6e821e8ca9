"""A trained model, and its file: JSON that holds nothing but numbers."""

import hashlib
import json
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ned_ops.errors import InputError
from ned_ops.methods.adaptive.lexicon import DATA
from ned_ops.methods.adaptive.merging import DOUBTS, INPUTS
from ned_ops.methods.adaptive.network import Network, layer_shapes

SHIPPED = DATA / "model.json"
FORMAT = "ned-ops adaptive model 1"  # changes with the meaning of any input


class Model(NamedTuple):
    merging: Network  # the log-odds that two clusters are one entity
    confidence: Network  # the log-odds that an assignment is right

    def to_json(self) -> str:
        networks = {
            name: [np.round(layer.astype(float), 5).tolist() for layer in network]
            for name, network in self._asdict().items()
        }
        return json.dumps({"format": FORMAT, **networks}, separators=(",", ":")) + "\n"

    @property
    def digest(self) -> str:
        layers = b"".join(layer.tobytes() for network in self for layer in network)
        return hashlib.sha256(layers).hexdigest()[:16]


def load_model(path: Path | None = None) -> Model:
    path = path or SHIPPED
    try:
        stored = json.loads(path.read_bytes())
        if stored["format"] != FORMAT:
            raise ValueError(f"its format is not {FORMAT!r}")
        return Model(_network(stored["merging"], INPUTS), _network(stored["confidence"], DOUBTS))
    except (OSError, ValueError, KeyError, TypeError, RecursionError) as error:
        raise InputError(
            f"Cannot use {path} as a model ({error}). Make one with `ned-ops train`, "
            "or unset adaptive.model."
        ) from error


def _network(layers: list[list[list[float]]], inputs: int) -> Network:
    """Kernels check no bounds, so every shape is checked here."""
    matrices = [np.array(layer, np.float32) for layer in layers]
    if [matrix.shape for matrix in matrices] != layer_shapes(inputs):
        raise ValueError("its layers have the wrong sizes")
    if not all(np.isfinite(matrix).all() for matrix in matrices):
        raise ValueError("it holds a value that is not a finite number")
    return Network(*matrices)
