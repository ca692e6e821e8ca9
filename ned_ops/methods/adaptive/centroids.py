"""Clusters as the sums of their mentions' vectors, and for each the nearest of some thousands."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ned_ops.arrays import Array, Ragged, kernel
from ned_ops.methods.adaptive.lexicon import DIMENSIONS
from ned_ops.methods.adaptive.similarity import (
    MOST_FEATURES,
    SLACK,
    Space,
    slot_of,
    sparse_features,
)
from ned_ops.methods.adaptive.views import (
    NAMES,
    PLACES,
    SPARSE,
    TITLE,
    WORDING_SHARES,
    WORDS,
    agreement,
)

if TYPE_CHECKING:
    from scipy.sparse import csr_array

F = np.float32
WORDING, MEANING = 0, 1  # the last axis of every product here
# Two clusters of this size that differ in topic may be facets, so only their wording can part them.
LARGE = 32
MIX = (1.0, 0.28)
SHORTLIST = 4  # centres that are closest in wording, and so are compared in meaning too


class Sums(NamedTuple):
    """A row for each cluster. Two mentions' products are their `views` wording and meaning."""

    sparse: csr_array
    dense: Array
    selves: Array  # the products of each mention with itself, summed
    size: Array

    @classmethod
    def of(cls, space: Space, members: Ragged) -> Sums:
        rows, size = members.values, np.diff(members.offsets)
        room = int(space.entries(rows).sum())
        offsets = np.zeros(len(size) + 1, np.int32)
        columns, weights = np.empty(room, np.int32), np.empty(room, F)
        dense, selves = np.zeros((len(size), 2 * DIMENSIONS), F), np.zeros((len(size), 2), F)
        table = np.full(1024 << min(max(len(rows).bit_length(), 10), 13), -1, np.int32)
        width = _add_wording(space, members, table, offsets, columns, weights, selves)
        _add_meaning(space.embedding, members, dense, selves)
        return cls(_matrix(weights, columns, offsets, width), dense, selves, size)

    def grouped(self, rows: Array, offsets: Array) -> Sums:
        """The sum of each `rows[offsets[i]:offsets[i + 1]]`."""
        adding = _matrix(np.ones(len(rows), F), rows, offsets, len(self.size))
        size = np.add.reduceat(self.size[rows], offsets[:-1])
        return Sums(adding @ self.sparse, adding @ self.dense, adding @ self.selves, size)

    def take(self, rows: Array) -> Sums:
        return Sums(*(column[rows] for column in self))

    def tightness(self) -> Array:
        """The agreement among each cluster's mentions."""
        pairs = (self.size * (self.size - 1)).clip(1)
        return _agreement((self.squares() - self.selves) / pairs[:, None])

    def squares(self) -> Array:
        """Each sum's products with itself."""
        return _squares(self.sparse.indptr, self.sparse.data, self.dense)


def _matrix(weights: Array, columns: Array, offsets: Array, width: int) -> csr_array:
    from scipy.sparse import csr_array  # slow to import, and most runs meet no crowd

    indices = (given.astype(np.int32, copy=False) for given in (columns, offsets))
    return csr_array((weights, *indices), (len(offsets) - 1, width))


class Nearest(NamedTuple):
    """For each query. A centre is taken without the query, if that is a part of it."""

    centre: Array  # -1 if none has any wording in common
    size: Array
    across: Array  # the agreement of the query's mentions with the centre's
    within: Array  # the centre's tightness
    affinity: Array  # to the centre, and to the runner-up


def _agreement(means: Array) -> Array:
    """Of the mean products, which is near enough to the mean agreement. Never 0."""
    return agreement(means[:, WORDING].clip(0), means[:, MEANING]) + 1e-5


@kernel
def _add_wording(
    space: Space,
    members: Ragged,
    table: Array,
    offsets: Array,
    columns: Array,
    weights: Array,
    selves: Array,
) -> int:
    """Returns the number of columns. Features that share a slot of `table` share a column."""
    listed, scales = np.empty((MOST_FEATURES, 3), np.int64), np.empty(SPARSE, F)
    own, width, used, before = space.own, 0, 0, 0
    # For each column, its last entry in `columns`, and among the features of all mentions so far.
    latest = np.empty((len(table), 2), np.int32)
    for cluster in range(len(selves)):
        for row in members.values[members.offsets[cluster] : members.offsets[cluster + 1]]:
            found = sparse_features(space, row, listed)
            for at in range(found):
                feature, view = listed[at, 0] >> 4, listed[at, 0] & 15
                if view in (NAMES, PLACES):
                    listed[at, 1] *= feature != own[row, 0]
                elif view in (WORDS, TITLE):
                    for word in range(1, own.shape[1]):
                        listed[at, 1] *= feature != own[row, word]
                slot = slot_of(listed[at, 0], len(table) - 1)
                if table[slot] < 0:
                    table[slot], latest[width, 0], latest[width, 1] = width, -1, -1
                    width += 1
                column = listed[at, 2] = table[slot]
                earlier, latest[column, 1] = latest[column, 1] - before, before + at
                if earlier >= 0:  # a word of both text and title is listed twice
                    listed[at, 1], listed[earlier, 1] = listed[at, 1] + listed[earlier, 1], 0
            before += found
            scales.fill(SLACK)
            for at in range(found):
                scales[listed[at, 0] & 15] += listed[at, 1] * listed[at, 1]
            for view in range(SPARSE):
                selves[cluster, WORDING] += WORDING_SHARES[view] * (1 - SLACK / scales[view])
                scales[view] = np.sqrt(WORDING_SHARES[view] / scales[view])
            for at in range(found):
                if listed[at, 1]:
                    column = listed[at, 2]
                    if latest[column, 0] < offsets[cluster]:
                        latest[column, 0], columns[used], weights[used] = used, column, 0
                        used += 1
                    weights[latest[column, 0]] += F(listed[at, 1]) * scales[listed[at, 0] & 15]
        offsets[cluster + 1] = used
    return width


@kernel
def _add_meaning(embedding: Array, members: Ragged, dense: Array, selves: Array) -> None:
    for cluster in range(len(selves)):
        for row in members.values[members.offsets[cluster] : members.offsets[cluster + 1]]:
            for start in (0, DIMENSIONS):
                length = 0
                for d in range(start, start + DIMENSIONS):
                    length += embedding[row, d] * embedding[row, d]
                scale = F(1 / np.sqrt(2 * length + 2))
                selves[cluster, MEANING] += length * scale * scale
                for d in range(start, start + DIMENSIONS):
                    dense[cluster, d] += scale * F(embedding[row, d])


@kernel
def _dot(one: Array, row: int, other: Array, other_row: int) -> np.float32:
    """In four running sums, as one would wait for itself."""
    a = b = c = d = F(0)
    for at in range(0, 2 * DIMENSIONS, 4):
        a += one[row, at] * other[other_row, at]
        b += one[row, at + 1] * other[other_row, at + 1]
        c += one[row, at + 2] * other[other_row, at + 2]
        d += one[row, at + 3] * other[other_row, at + 3]
    return (a + b) + (c + d)


@kernel
def _squares(offsets: Array, weights: Array, dense: Array) -> Array:
    squares = np.empty((len(dense), 2), F)
    for row in range(len(dense)):
        total = 0.0
        for at in range(np.uint32(offsets[row]), np.uint32(offsets[row + 1])):
            total += weights[at] * weights[at]
        squares[row, WORDING], squares[row, MEANING] = total, _dot(dense, row, dense, row)
    return squares


class _Side(NamedTuple):
    """`Sums` as a kernel takes them: a query's features by row, the centres' by column."""

    offsets: Array
    indices: Array
    weights: Array
    dense: Array
    selves: Array
    size: Array
    squares: Array


def nearest(queries: Sums, centres: Sums, prior: Array, home: Array, least: Array) -> Nearest:
    """By affinity: the cosines in their MIX, times the centre's `prior`.

    `home` is the centre that each query is a part of, or -1. Any other must be of the size `least`.
    """
    count = len(home)
    out = Nearest(np.full(count, -1), np.ones(count, np.int64), *np.zeros((3, count, 2), F))
    asking, asked = (
        _Side(matrix.indptr, matrix.indices, matrix.data, *sums[1:], sums.squares())
        for sums, matrix in ((queries, queries.sparse), (centres, centres.sparse.tocsc()))
    )
    _nearest(asking, asked, prior.astype(F), home, least, out)
    large = np.minimum(queries.size, out.size) >= LARGE
    out.across[large, MEANING] = np.maximum(out.across, out.within)[large, MEANING]
    return out._replace(across=_agreement(out.across), within=_agreement(out.within))


@kernel
def _nearest(
    queries: _Side, centres: _Side, prior: Array, home: Array, least: Array, out: Nearest
) -> None:
    starts, holders, weights, dense, selves, size, squares = centres
    products, scales = np.zeros(len(size), F), np.empty(len(size), F)
    for centre in range(len(size)):
        scales[centre] = prior[centre] / np.sqrt(squares[centre, WORDING] + F(0.01))
    listed, scores = np.empty(SHORTLIST + 1, np.int64), np.empty(SHORTLIST, F)
    across, within = np.empty(2, F), np.empty(2, F)
    for query in range(len(home)):
        n, own, fewest = queries.size[query], home[query], least[query]
        products.fill(0)
        for entry in range(queries.offsets[query], queries.offsets[query + 1]):
            column, weight = queries.indices[entry], queries.weights[entry]
            for at in range(np.uint32(starts[column]), np.uint32(starts[column + 1])):
                products[np.uint32(holders[at])] += weight * weights[at]
        listed.fill(-1)
        scores.fill(0)
        lowest = F(0)
        for centre in range(len(size)):
            score = products[centre] * scales[centre]
            if score > lowest and centre != own and size[centre] >= fewest:
                rank = SHORTLIST - 1
                while rank and score > scores[rank - 1]:
                    listed[rank], scores[rank], rank = listed[rank - 1], scores[rank - 1], rank - 1
                listed[rank], scores[rank] = centre, score
                lowest = scores[SHORTLIST - 1]
        listed[SHORTLIST] = own

        best = second = F(0)
        for rank in range(SHORTLIST + 1):
            centre = listed[rank]
            inside = centre == own
            if centre < 0 or (inside and size[centre] == n):
                continue
            m, affinity = size[centre] - inside * n, F(0)
            across[WORDING] = products[centre]
            across[MEANING] = _dot(queries.dense, query, dense, centre)
            for part in range(2):
                mine = queries.squares[query, part]
                across[part] -= inside * mine
                square = squares[centre, part] - inside * (2 * across[part] + mine)
                within[part] = square - selves[centre, part] + inside * queries.selves[query, part]
                lengths = np.sqrt((abs(square) + F(0.01)) * (mine + F(0.01)))
                affinity += prior[centre] * MIX[part] * across[part] / lengths
            second = max(second, min(affinity, best))
            if affinity > best:
                out.centre[query], out.size[query], best = centre, m, affinity
                for part in range(2):
                    out.across[query, part] = across[part] / (n * m)
                    out.within[query, part] = within[part] / max(m * m - m, 1)
        out.affinity[query, 0], out.affinity[query, 1] = best, second
