"""Every pair of a group's mentions, compared in every view."""

from typing import NamedTuple

import numpy as np

from ned_ops.arrays import Array, frozen, kernel, numbers, ragged
from ned_ops.methods.adaptive.lexicon import DIMENSIONS
from ned_ops.methods.adaptive.packing import STEPS, from_binary
from ned_ops.methods.adaptive.views import (
    CONTEXT,
    LANES,
    NAMES,
    PLACES,
    SPARSE,
    TITLE,
    TOPIC,
    VIEWS,
    WORDS,
)
from ned_ops.methods.interface import Vectors

# Added to a sparse vector's squared length, so that one light feature is no perfect match.
SLACK = (4.0 * STEPS) ** 2
MOST_FEATURES = 256  # of a mention and its page together; `weights` keeps no more
_IGNORED = -2  # in place of a posting: the feature is the name itself, or one of its words


class Space(NamedTuple):
    """Vectors as flat arrays: three for the pages' sparse views, the rest for the mentions."""

    page_offsets: Array
    page_features: Array
    page_weights: Array
    doc: Array
    offsets: Array
    features: Array
    weights: Array
    own: Array  # the feature of the name, and then those of its words
    embedding: Array
    traits: Array
    form: Array
    identity: Array

    @classmethod
    def of(cls, vectors: Vectors) -> Space:
        pages, mentions = vectors
        return cls(
            *ragged(pages["features"]),
            ragged(pages["weights"]).values,
            frozen(numbers(mentions["doc"]).astype(np.int64)),
            *ragged(mentions["features"]),
            ragged(mentions["weights"]).values,
            from_binary(mentions["own"], np.uint32),
            from_binary(mentions["embedding"], np.int8),
            from_binary(mentions["traits"], np.uint8),
            numbers(mentions["form"]),
            from_binary(mentions["identity"], np.uint32),
        )

    def entries(self, rows: Array) -> Array:
        """How many sparse features each of the mentions has, with its page's."""
        doc = self.doc[rows]
        of_page = self.page_offsets[doc + 1] - self.page_offsets[doc]
        return of_page + self.offsets[rows + 1] - self.offsets[rows]


class Index(NamedTuple):
    """Room for one group's inverted index: a hash table of features, and their postings."""

    keys: Array  # int64 for each slot: a feature and its view, or -1
    latest: Array  # int32 for each slot: its last posting
    postings: Array  # int32 rows: the posting before, a mention, a weight
    listed: Array  # room for one mention's `sparse_features`
    scales: Array  # for each mention and lane, one over its vector's length

    @classmethod
    def for_groups(cls, space: Space, rows: Array, offsets: Array) -> Index:
        totals = np.concatenate(([0], np.cumsum(space.entries(rows) + 2 * space.own.shape[1])))
        most = int(np.diff(totals[offsets]).max(initial=16))
        slots = 8 << most.bit_length()
        return cls(
            np.empty(slots, np.int64),
            np.empty(slots, np.int32),
            np.empty((most, 3), np.int32),
            np.empty((MOST_FEATURES, 2), np.int64),
            np.zeros((np.diff(offsets).max(initial=1), LANES), np.float32),
        )


@kernel
def pair(first: int, second: int) -> int:
    """Where a pair is in a triangular matrix that has its diagonal."""
    high = max(first, second)
    return (high * (high + 1) >> 1) + min(first, second)


@kernel
def cosines(space: Space, rows: Array, index: Index, sums: Array) -> None:
    """Fill each `pair` of `sums` with its cosine in each view, and its other lanes with 0."""
    for cell in range(len(rows) * (len(rows) + 1) >> 1):
        for lane in range(LANES):
            sums[cell, lane] = 0
    _sparse_products(space, rows, index, _clear_index(space, rows, index), sums)
    _dense_products(space.embedding, rows, sums)
    scales = index.scales
    for one in range(len(rows)):
        start = one * (one + 1) >> 1
        for view in range(VIEWS):
            scales[one, view] = 1 / np.sqrt(
                sums[start + one, view] + (SLACK if view < SPARSE else 1)
            )
        for other in range(one + 1):
            for lane in range(sums.shape[1]):
                sums[start + other, lane] *= scales[one, lane] * scales[other, lane]


@kernel
def _clear_index(space: Space, rows: Array, index: Index) -> int:
    """Leaves only the names' own features in the table, and returns the mask of its slots."""
    keys, entries, mask = index.keys, 2 * space.own.shape[1] * len(rows), 31
    for row in rows:
        entries += space.page_offsets[space.doc[row] + 1] - space.page_offsets[space.doc[row]]
        entries += space.offsets[row + 1] - space.offsets[row]
    while mask < 3 * entries:
        mask = 2 * mask + 1
    for unused in range(mask + 1):
        keys[unused] = -1
    for one in range(len(rows)):
        if one and space.own[rows[one], 0] == space.own[rows[one - 1], 0]:
            continue
        for own in range(space.own.shape[1]):
            for view in (WORDS, TITLE) if own else (NAMES, PLACES):
                key = np.int64(space.own[rows[one], own]) << 4 | view
                slot = slot_of(key, mask)
                while keys[slot] != key and keys[slot] >= 0:
                    slot = (slot + 1) & mask
                keys[slot], index.latest[slot] = key, _IGNORED
    return mask


@kernel
def sparse_features(space: Space, row: int, out: Array) -> int:
    """List a mention's features and its page's: a key that ends in the view, and a weight."""
    found = 0
    for offsets, features, weights, owner in (
        (space.page_offsets, space.page_features, space.page_weights, space.doc[row]),
        (space.offsets, space.features, space.weights, np.int64(row)),
    ):
        for at in range(np.uint64(offsets[owner]), np.uint64(offsets[owner + 1])):
            out[found, 0] = np.int64(features[at]) << 4 | weights[at] >> 8
            out[found, 1] = weights[at] & 255
            found += 1
    return found


@kernel
def slot_of(key: np.int64, mask: int) -> np.int64:
    return ((key >> 4) + (key & 15)) & mask


@kernel
def _sparse_products(space: Space, rows: Array, index: Index, mask: int, sums: Array) -> None:
    keys, latest, postings, listed, _ = index
    used = 0
    for one in range(len(rows)):
        start = one * (one + 1) >> 1
        for at in range(sparse_features(space, rows[one], listed)):
            key, weight = listed[at, 0], listed[at, 1]
            view, slot = key & 15, slot_of(key, mask)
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
                other = postings[before, 1]
                twice = 1 + (other == one)  # a word of both text and title is listed twice
                sums[start + other, view] += np.float32(twice * weight * postings[before, 2])
                before = postings[before, 0]


@kernel
def _dense_products(embedding: Array, rows: Array, sums: Array) -> None:
    for one in range(len(rows)):
        start, mine = one * (one + 1) >> 1, rows[one]
        for other in range(one + 1):
            theirs = rows[other]
            topic = context = np.int32(0)
            for d in range(DIMENSIONS):
                topic = np.int32(topic + embedding[mine, d] * embedding[theirs, d])
            for d in range(DIMENSIONS, 2 * DIMENSIONS):
                context = np.int32(context + embedding[mine, d] * embedding[theirs, d])
            sums[start + other, TOPIC], sums[start + other, CONTEXT] = topic, context
