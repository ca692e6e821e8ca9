"""Every pair of a group's mentions, compared in every view."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa

from ned_ops.arrays import Array, Column, frozen, kernel, numbers, ragged, whole
from ned_ops.methods.adaptive.lexicon import ROLE_DIMENSIONS, WORD_DIMENSIONS
from ned_ops.methods.adaptive.views import (
    CONTEXT,
    LANES,
    NAMES,
    PLACES,
    ROLE,
    SPARSE,
    TITLE,
    TOPIC,
    VIEWS,
    WORDS,
)
from ned_ops.methods.interface import Vectors

# Added to a vector's squared length, so that one light feature in common is no perfect match.
SLACK = 32.0**2
_IGNORED = -2  # in place of a posting: the feature is part of the name itself


class Space(NamedTuple):
    """Vectors as flat arrays."""

    page_offsets: Array
    page_features: Array
    page_weights: Array
    doc: Array
    offsets: Array
    features: Array
    weights: Array
    own: Array
    embedding: Array
    traits: Array
    form: Array
    parts: Array

    @classmethod
    def of(cls, vectors: Vectors) -> "Space":
        pages, mentions = vectors
        return cls(
            *ragged(pages["features"]),
            ragged(pages["weights"]).values,
            frozen(numbers(mentions["doc"]).astype(np.int64)),
            *ragged(mentions["features"]),
            ragged(mentions["weights"]).values,
            _matrix(mentions["own"], np.uint32),
            _matrix(mentions["embedding"], np.int8),
            _matrix(mentions["traits"], np.float32),
            numbers(mentions["form"]),
            _matrix(mentions["parts"], np.uint32),
        )


def _matrix(column: Column, kind: type) -> Array:
    rows = whole(column)
    if not pa.types.is_fixed_size_binary(rows.type):  # DuckDB returns them as plain binary
        rows = rows.cast(pa.binary(len(rows[0].as_py())))
    width = rows.type.byte_width
    data = np.frombuffer(rows.buffers()[1], np.uint8, len(rows) * width, rows.offset * width)
    return frozen(data.reshape(-1, width).view(kind))


class Index(NamedTuple):
    """Room for one group's inverted index: a hash table of features, and their postings."""

    keys: Array  # int64 for each slot: a feature and its view, or -1
    latest: Array  # int32 for each slot: its last posting
    postings: Array  # int32 rows: the posting before, a mention, a weight

    @classmethod
    def for_groups(cls, space: Space, rows: Array, offsets: Array) -> "Index":
        entries = np.diff(space.page_offsets)[space.doc[rows]] + np.diff(space.offsets)[rows]
        totals = np.concatenate(([0], np.cumsum(entries + 2 * space.own.shape[1])))
        most = int(np.diff(totals[offsets]).max(initial=0))
        slots = 4 << most.bit_length()
        return cls(
            np.empty(slots, np.int64), np.empty(slots, np.int32), np.empty((most, 3), np.int32)
        )


@kernel
def pair(first: int, second: int) -> int:
    """Where a pair is in a triangular matrix that has its diagonal."""
    high = max(first, second)
    return (high * (high + 1) >> 1) + min(first, second)


@kernel
def cosines(space: Space, rows: Array, index: Index, sums: Array) -> None:
    """Fill each `pair` of `sums` with its cosine in each view."""
    for cell in range(pair(len(rows), 0)):
        for lane in range(LANES):
            sums[cell, lane] = 0
    _sparse_products(space, rows, index, sums)
    _dense_products(space.embedding, rows, sums)
    scale = np.zeros((len(rows), LANES), np.float32)
    for one in range(len(rows)):
        start = pair(one, 0)
        for view in range(VIEWS):
            scale[one, view] = 1 / np.sqrt(sums[start + one, view] + SLACK * (view < SPARSE) + 1)
        for other in range(one + 1):
            for lane in range(LANES):
                sums[start + other, lane] *= scale[one, lane] * scale[other, lane]


@kernel
def _sparse_products(space: Space, rows: Array, index: Index, sums: Array) -> None:
    keys, latest, postings = index
    entries = 2 * space.own.shape[1] * len(rows)
    for row in rows:
        doc = space.doc[row]
        entries += space.page_offsets[doc + 1] - space.page_offsets[doc]
        entries += space.offsets[row + 1] - space.offsets[row]
    mask = 63
    while mask < 2 * entries:
        mask = 2 * mask + 1
    for slot in range(mask + 1):
        keys[slot] = -1
    for one in range(len(rows)):
        if one and space.own[rows[one], 0] == space.own[rows[one - 1], 0]:
            continue
        for own in range(space.own.shape[1]):
            for view in (NAMES, PLACES) if own == 0 else (WORDS, TITLE):
                feature = np.int64(space.own[rows[one], own])
                key, slot = feature << 4 | view, (feature + view) & mask
                while keys[slot] != key and keys[slot] >= 0:
                    slot = (slot + 1) & mask
                keys[slot], latest[slot] = key, _IGNORED

    used = 0
    for one in range(len(rows)):
        start = pair(one, 0)
        for of_page in (True, False):
            offsets = space.page_offsets if of_page else space.offsets
            features = space.page_features if of_page else space.features
            weights = space.page_weights if of_page else space.weights
            row = space.doc[rows[one]] if of_page else rows[one]
            for at in range(offsets[row], offsets[row + 1]):
                feature, view, weight = np.int64(features[at]), weights[at] >> 8, weights[at] & 255
                key, slot = feature << 4 | view, (feature + view) & mask
                while keys[slot] != key and keys[slot] >= 0:
                    slot = (slot + 1) & mask
                before = latest[slot] if keys[slot] == key else -1
                if before == _IGNORED:
                    continue
                keys[slot], latest[slot] = key, used
                postings[used, 0], postings[used, 1], postings[used, 2] = before, one, weight
                used += 1
                sums[start + one, view] += np.float32(weight * weight)
                while before >= 0:
                    sums[start + postings[before, 1], view] += np.float32(
                        weight * postings[before, 2]
                    )
                    before = postings[before, 0]


@kernel
def _dense_products(embedding: Array, rows: Array, sums: Array) -> None:
    for one in range(len(rows)):
        start, mine = pair(one, 0), rows[one]
        for other in range(one + 1):
            theirs = rows[other]
            topic = context = role = np.int32(0)
            for d in range(WORD_DIMENSIONS):
                topic = np.int32(topic + embedding[mine, d] * embedding[theirs, d])
            for d in range(WORD_DIMENSIONS, 2 * WORD_DIMENSIONS):
                context = np.int32(context + embedding[mine, d] * embedding[theirs, d])
            for d in range(2 * WORD_DIMENSIONS, 2 * WORD_DIMENSIONS + ROLE_DIMENSIONS):
                role = np.int32(role + embedding[mine, d] * embedding[theirs, d])
            sums[start + other, TOPIC] = topic
            sums[start + other, CONTEXT] = context
            sums[start + other, ROLE] = role
