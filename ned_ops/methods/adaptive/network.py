"""A small neural network as plain arrays, and the kernel that scores with it."""

from typing import NamedTuple

import numpy as np

from ned_ops.arrays import Array, kernel

HIDDEN, INNER = 64, 16  # units in the two rectified layers


class Network(NamedTuple):
    """Each float32 matrix has a row for each input, and then one of biases."""

    first: Array
    second: Array
    last: Array


def layer_shapes(inputs: int) -> list[tuple[int, int]]:
    return [(inputs + 1, HIDDEN), (HIDDEN + 1, INNER), (INNER + 1, 1)]


@kernel
def log_odds(network: Network, inputs: Array, count: int, out: Array) -> None:
    """Score the first `count` rows, each by itself, so that no batch can change a result.

    The number of inputs must be a multiple of four.
    """
    first, second, last = network
    hidden, inner = np.empty(HIDDEN, np.float32), np.empty(INNER, np.float32)
    width = len(first) - 1
    for row in range(count):
        for unit in range(HIDDEN):
            hidden[unit] = first[width, unit]
        for at in range(0, width, 4):
            a, b, c, d = (
                inputs[row, at],
                inputs[row, at + 1],
                inputs[row, at + 2],
                inputs[row, at + 3],
            )
            for unit in range(HIDDEN):
                hidden[unit] += (a * first[at, unit] + b * first[at + 1, unit]) + (
                    c * first[at + 2, unit] + d * first[at + 3, unit]
                )
        for unit in range(INNER):
            inner[unit] = second[HIDDEN, unit]
        for at in range(HIDDEN):
            active = max(hidden[at], np.float32(0))
            for unit in range(INNER):
                inner[unit] += active * second[at, unit]
        total = last[INNER, 0]
        for at in range(INNER):
            total += max(inner[at], np.float32(0)) * last[at, 0]
        out[row] = total


def probabilities(network: Network, inputs: Array) -> Array:
    odds = np.empty(len(inputs), np.float32)
    log_odds(network, inputs, len(inputs), odds)
    return 0.5 + 0.5 * np.tanh(odds / 2)
