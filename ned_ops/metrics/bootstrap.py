"""Percentile bootstrap intervals for a mean over names."""

import numpy as np

from ned_ops.arrays import Array

RESAMPLES = 1000


def intervals(values: Array) -> Array:
    """The 95% interval (low, high) of the mean of each row. The same draws serve every row."""
    random, names = np.random.default_rng(0), values.shape[1]
    means = [
        values @ np.bincount(random.integers(names, size=names), minlength=names) / names
        for _ in range(RESAMPLES)
    ]
    return np.quantile(means, [0.025, 0.975], axis=0).T
