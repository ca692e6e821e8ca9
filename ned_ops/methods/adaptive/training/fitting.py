"""Fits a network by Adam, in NumPy."""

import numpy as np

from ned_ops.arrays import Array
from ned_ops.methods.adaptive.network import HIDDEN, INNER, Network

BATCH = 512
RATE = 0.004
DECAY = 0.5  # strong, as a corpus has far fewer names than pairs


def fit(
    inputs: Array, target: Array, weight: Array, steps: int, noise: Array | float, seed: int = 0
) -> Network:
    """Minimises weighted log loss. `target` is a probability; `noise` is in standard deviations."""
    random = np.random.default_rng(seed)
    mean, spread = inputs.mean(axis=0), inputs.std(axis=0)
    scale = np.where(spread > 1e-6, 1 / (spread + 0.03), 0).astype(np.float32)
    shapes = [(inputs.shape[1], HIDDEN), (HIDDEN, INNER), (INNER, 1)]
    layers = [
        np.vstack((random.normal(0, (1 / a) ** 0.5, (a, b)), np.zeros(b))).astype(np.float32)
        for a, b in shapes
    ]
    momenta, squares = ([np.zeros_like(layer) for layer in layers] for _ in range(2))
    edges = np.cumsum(weight, dtype=np.float64)
    drawn = np.searchsorted(
        edges, np.linspace(0, edges[-1], steps * BATCH, endpoint=False), "right"
    )
    jitter = random.standard_normal((BATCH * 16, inputs.shape[1]), np.float32) * np.asarray(
        noise, np.float32
    )
    for step, rows in enumerate(random.permutation(drawn).reshape(steps, BATCH)):
        active = [(inputs[rows] - mean) * scale + jitter[random.integers(BATCH * 15) :][:BATCH]]
        for layer in layers[:-1]:
            active.append(np.maximum(active[-1] @ layer[:-1] + layer[-1], 0))
        odds = active[-1] @ layers[-1][:-1] + layers[-1][-1]
        error = (0.5 + 0.5 * np.tanh(odds / 2) - target[rows, None]) / BATCH
        pace = RATE * min((step + 1) / 50, 1 - step / steps)
        for depth in reversed(range(len(layers))):
            gradient = np.vstack((active[depth].T @ error, error.sum(axis=0)))
            if depth:
                error = (error @ layers[depth][:-1].T) * (active[depth] > 0)
            momenta[depth] += 0.1 * (gradient - momenta[depth])
            squares[depth] += max(0.01, 1 / (step + 1)) * (gradient**2 - squares[depth])
            layers[depth][:-1] *= 1 - pace * DECAY
            layers[depth] -= pace * momenta[depth] / (np.sqrt(squares[depth]) + 1e-7)
    layers[0][:-1] *= scale[:, None]
    layers[0][-1] -= mean @ layers[0][:-1]
    return Network(*layers)
