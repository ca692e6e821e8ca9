"""The words and names round each mention."""

from typing import NamedTuple

import numpy as np

from ned_ops.arrays import Array, Ragged, kernel

REACH = 24  # content words on each side of an occurrence
HALF_WAY = 3  # a word this far from the name counts half
NEAR_NAMES = 4  # on each side of an occurrence
NAMES_HALF_WAY = 10
_OFFSETS = np.arange(-REACH, REACH + 2)  # one more on the right, where the name itself stands
_NEARNESS = (HALF_WAY / (HALF_WAY + np.abs(_OFFSETS - 0.5))).astype(np.float32)


class Windows(NamedTuple):
    """For each mention, some of its page's distinct words or names."""

    offsets: Array
    entries: Array  # int32 indices into those of all pages
    nearness: Array  # float32


@kernel
def count_words(bag_offsets: Array, offsets: Array, sequence: Array) -> Array:
    """How often each page has each of its distinct words."""
    counts = np.zeros(bag_offsets[-1], np.float32)
    for doc in range(len(offsets) - 1):
        for at in range(offsets[doc], offsets[doc + 1]):
            counts[bag_offsets[doc] + sequence[at]] += 1
    return counts


@kernel
def word_windows(
    words: Ragged,
    offsets: Array,
    sequence: Array,
    doc: Array,
    bounds: Array,
    positions: Array,
    own: Array,
) -> Windows:
    """Each word once, however often it is near the name, and never the name's `own` words."""
    room = len(positions) * len(_NEARNESS) + 1
    out = Windows(
        np.zeros(len(doc) + 1, np.int64), np.empty(room, np.int32), np.empty(room, np.float32)
    )
    ends, entries, nearness = out
    sums, end = np.zeros(1 << 16, np.float32), 0
    for mention in range(len(doc)):
        base, start, stop = (
            words.offsets[doc[mention]],
            offsets[doc[mention]],
            offsets[doc[mention] + 1],
        )
        found = end
        for occurrence in range(bounds[mention], bounds[mention + 1]):
            left = start + positions[occurrence] - REACH
            for at in range(max(start, left), min(stop, left + len(_NEARNESS))):
                entries[found] = sequence[at]
                found += sums[sequence[at]] == 0
                sums[sequence[at]] += _NEARNESS[at - left]
        for at in range(end, found):
            word = entries[at]
            total, sums[word] = sums[word], 0
            entries[end], nearness[end] = base + word, min(total, np.sqrt(total))
            foreign = True
            for column in range(own.shape[1]):
                foreign &= words.values[base + word] != own[mention, column]
            end += foreign
        ends[mention + 1] = end
    return Windows(ends, entries[:end], nearness[:end])


@kernel
def name_windows(
    names: Ragged, places: Array, doc: Array, bounds: Array, positions: Array, own: Array
) -> Windows:
    """The names nearest to each occurrence. A page's `names` are in order of their `places`."""
    room = len(positions) * (2 * NEAR_NAMES + 1)
    out = Windows(
        np.zeros(len(doc) + 1, np.int64), np.empty(room, np.int32), np.empty(room, np.float32)
    )
    ends, entries, nearness = out
    end = 0
    for mention in range(len(doc)):
        first, stop = names.offsets[doc[mention]], names.offsets[doc[mention] + 1]
        following = first
        for occurrence in range(bounds[mention], bounds[mention + 1]):
            low, high = first, stop
            while low < high:
                middle = (low + high) >> 1
                if places[middle] < positions[occurrence]:
                    low = middle + 1
                else:
                    high = middle
            for at in range(max(following, low - NEAR_NAMES), min(stop, low + NEAR_NAMES + 1)):
                distance = abs(places[at] - positions[occurrence])
                entries[end], nearness[end] = at, NAMES_HALF_WAY / (NAMES_HALF_WAY + distance)
                end += names.values[at] != own[mention, 0] and places[at] >= 0
                following = at + 1
        ends[mention + 1] = end
    return Windows(ends, entries[:end], nearness[:end])


@kernel
def own_weights(words: Ragged, weights: Array, doc: Array, own: Array) -> Array:
    """The weight that each of a name's `own` words has on its page, or 0."""
    found = np.zeros(own.shape, np.float32)
    entry = np.zeros(1 << 18, np.int64)  # by hash: 1 + an entry, which may be an earlier page's
    first = mask = 0
    for mention in range(len(doc)):
        if mention == 0 or doc[mention] != doc[mention - 1]:
            first = words.offsets[doc[mention]]
            mask = 63
            while mask < 2 * (words.offsets[doc[mention] + 1] - first):
                mask = 2 * mask + 1
            for at in range(first, words.offsets[doc[mention] + 1]):
                slot = words.values[at] & mask
                while entry[slot] > first:
                    slot = (slot + 1) & mask
                entry[slot] = at + 1
        for column in range(own.shape[1]):
            slot = own[mention, column] & mask
            while entry[slot] > first and words.values[entry[slot] - 1] != own[mention, column]:
                slot = (slot + 1) & mask
            if entry[slot] > first:
                found[mention, column] = weights[entry[slot] - 1]
    return found
