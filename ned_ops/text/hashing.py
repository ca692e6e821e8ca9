"""The hash behind every key and feature: 64-bit FNV-1a, then SplitMix64's finaliser.

Keys are the result as a signed 64-bit integer; features are its top 32 bits. Both are stored,
so a change here is a change of lake format.
"""

import numpy as np

from ned_ops.arrays import Array, Column, frozen, kernel, utf8

FNV_START = np.uint64(0xCBF29CE484222325)
FNV_PRIME = np.uint64(0x100000001B3)


@kernel
def mix(state: np.uint64) -> np.uint64:
    state = (state ^ (state >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    state = (state ^ (state >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return state ^ (state >> np.uint64(31))


@kernel
def _hash_rows(offsets: Array, data: Array) -> Array:
    keys = np.empty(len(offsets) - 1, np.uint64)
    for row in range(len(keys)):
        state = FNV_START
        for at in range(offsets[row], offsets[row + 1]):
            state = (state ^ np.uint64(data[at])) * FNV_PRIME
        keys[row] = mix(state)
    return keys


@kernel
def _hash_pairs(first: Array, second: Array) -> Array:
    keys = np.empty(len(first), np.uint64)
    for row in range(len(keys)):
        keys[row] = mix(mix(first[row]) + second[row])
    return keys


def keys_of(strings: Column) -> Array:
    """The int64 key of each string's UTF-8 bytes."""
    return _hash_rows(*utf8(strings)).view(np.int64)


def combine(first: Array, second: Array) -> Array:
    """One int64 key for each ordered pair of int64 keys."""
    return _hash_pairs(frozen(first.view(np.uint64)), frozen(second.view(np.uint64))).view(np.int64)


def features_of(keys: Array) -> Array:
    """The uint32 feature of each int64 key."""
    return (keys.view(np.uint64) >> np.uint64(32)).astype(np.uint32)
