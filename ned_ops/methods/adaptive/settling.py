"""Settles clusters by their centroids, in turns.

Clusters merge with their nearest, and then each member moves to the cluster that suits it best, or
leaves. That undoes early slips before they chain.
"""

from typing import NamedTuple

import numpy as np

from ned_ops.arrays import Array, Ragged, group_offsets
from ned_ops.methods.adaptive.centroids import Nearest, Sums, nearest
from ned_ops.methods.adaptive.conflicts import keep_apart
from ned_ops.methods.adaptive.similarity import Space
from ned_ops.methods.components import components

OPENING, OPENING_TURNS = 1.35, 4  # the bar starts this much higher, so that sure merges come first

# Two clusters whose mentions agree by UNIT among themselves must agree across by BAR of that. The
# bar rises more slowly than their tightness, as a tight cluster is often one facet of an entity.
UNIT, BAR, BAR_POWER = 0.01, 0.28, 0.75
LARGE_CARE = 0.3  # added to the bar as a joiner grows from 8 mentions to 64: slips cost more
JOINER_SHARE = 0.8  # of the tightness that sets the bar, where the other cluster is a small one
PRIOR_MENTIONS = 1.5  # of typical tightness, to steady that of a small cluster
NEIGHBOUR_SHARE = 0.15  # typical tightness at first, as a share of the agreement with the nearest
# The background, which any two entities share, is added to the bar. It counts less where clusters
# are over FAINT times as tight, and never lifts the bar above ALIKE of the centre's tightness.
FAINT, ALIKE = 4, 0.85
# Chance makes small clusters tight. However tight one is, it may join a cluster of MEASURED
# mentions that it agrees with by FITTING of the way from the background to that one's tightness.
MEASURED, FITTING = 14, 0.6
DOMINANCE = 1.5  # the bar falls to nothing as a cluster's share grows from 1 - 1 / DOMINANCE to 1
SIZE_POWER = 0.17  # of a cluster's size, by which its affinity is multiplied
TYPICAL_POWER = 0.4  # of its size, as its say in the typical tightness: the largest are the loosest
# Among thousands of small clusters one is near by chance, so it must clear the bar this many times
# over. And that waits for the final turns, as a stretch would hand on its slips for good.
SECOND_CHANCE_FIT, SECOND_CHANCE_BELOW = 3.0, 1.29

# The weights of `_confidence`, by logistic regression on invented crowds and on real names joined
# into one: for a member of a part's sure cluster, of any other, and of none.
SURE_ODDS = 4.8, 0.0, -1.7, -7.1, 0.38
JOINED_ODDS = 2.8, 0.64, -1.5, -5.9, 0.31
ALONE_ODDS = 1.1, -1.0, -0.2, -4.0, -0.15

SAMPLE = 256  # mentions that make up a centroid, unless one member has more
MOST_CENTRES, CENTRE_ROWS = 4096, 100_000  # clusters that others can join in one step


class Settled(NamedTuple):
    """For each member."""

    label: Array  # the first member that has it
    confidence: Array


def _samples(label: Array, mass: Array, lengths: Array) -> tuple[Array, Array]:
    """Each cluster's largest members, up to SAMPLE mentions, and the clusters' offsets.

    Small members are the least sure, and would draw a large cluster's centroid away.
    """
    order = np.lexsort((-mass, label))
    bounds, before = group_offsets(label[order]), np.cumsum(lengths[order]) - lengths[order]
    chosen = order[before - before[bounds[:-1]].repeat(np.diff(bounds)) < SAMPLE]
    return chosen, group_offsets(label[chosen])


class _Survey(NamedTuple):
    """The clusters as they stand before a step."""

    label: Array  # for each member, numbered from 0
    mass: Array
    sums: Sums
    tightness: Array
    centres: Array  # the clusters that can be joined
    place: Array  # each cluster's index in `centres`, or -1
    sampled: Array  # the members that are in `sums`


class Crowd:
    def __init__(self, space: Space, members: Ragged, mass: Array, stop: float) -> None:
        self.space, self.members, self.mass, self.stop = space, members, mass, stop
        self.sums = Sums.of(space, members)
        self.tightness = self.sums.tightness()
        everyone = np.arange(len(mass)), np.array([0, len(mass)])
        self.background = self.overall = float(self.sums.grouped(*everyone).tightness()[0])
        self.typical = 0.0  # the tightness of a mention's cluster

    def settle(self, turns: int, strictness: float) -> Settled:
        label = np.arange(len(self.mass))
        for turn in range(turns):
            strict = strictness * OPENING ** max(0, 1 - turn / OPENING_TURNS)
            label = self._merge(self._survey(label, 2 * turn, 1), strict)
            label, confidence = self._move(self._survey(label, 2 * turn + 1, 2), strict)
        return Settled(keep_apart(self.space, self.members, self.mass, label), confidence)

    def _survey(self, label: Array, step: int, least: int) -> _Survey:
        """Centres are the largest clusters, give or take a draw, so that each has its chance."""
        label = np.unique(label, return_inverse=True)[1]
        mass = np.bincount(label, self.mass)
        sampled, bounds = _samples(label, self.mass, self.sums.size)
        sums = self.sums.grouped(sampled, bounds)
        tightness, several = sums.tightness(), sums.size > 1
        if several.any():
            self.typical = np.exp(
                np.average(np.log(tightness[several]), weights=mass[several] ** TYPICAL_POWER)
            )
            together = (np.bincount(label, self.sums.size) / self.sums.size.sum())[several] ** 2
            across = (self.overall - together @ tightness[several]) / (1.01 - together.sum())
            self.background = max(across, 0)
        draw = np.random.default_rng(step).uniform(0.2, 1.2, len(mass))
        centres = np.argsort(-mass / draw, kind="stable")
        centres = centres[mass[centres] >= least][:MOST_CENTRES]
        centres = centres[np.cumsum(sums.size[centres]) <= CENTRE_ROWS]
        place = np.full(len(mass), -1)
        place[centres] = np.arange(len(centres))
        return _Survey(label, mass, sums, tightness, centres, place, sampled)

    def _offer(
        self, queries: Sums, home: Array, least: Array, survey: _Survey, strictness: float
    ) -> tuple[Nearest, Array]:
        """Each query's nearest cluster, and their agreement as a multiple of the bar.

        A large cluster is the likelier, so it can be the nearest and yet not near enough. The query
        then has a second chance, regardless of size. Without it, rare entities would not form.
        """
        centres, tightness = survey.sums.take(survey.centres), queries.tightness()

        def ask(some: Sums, rows: Array | slice, power: float) -> tuple[Nearest, Array]:
            prior = survey.mass[survey.centres] ** power
            found = nearest(some, centres, prior, home[rows], least[rows])
            found = found._replace(centre=np.append(survey.centres, -1)[found.centre])
            if not self.typical:
                self.typical = NEIGHBOUR_SHARE * np.exp(np.log(found.across + 1e-3).mean())
            bar = self._bar(some.size, tightness[rows], found, survey, strictness)
            return found, found.across / bar

        found, fit = ask(queries, slice(None), SIZE_POWER)
        if strictness < SECOND_CHANCE_BELOW and len(refused := np.flatnonzero(fit <= 1)):
            other, other_fit = ask(queries.take(refused), refused, 0)
            taken = other_fit > SECOND_CHANCE_FIT
            for column, values in zip((*found, fit), (*other, other_fit), strict=True):
                column[refused[taken]] = values[taken]
        return found, fit

    def _merge(self, survey: _Survey, strictness: float) -> Array:
        """No cluster joins a much smaller one, which could be a bridge between two entities."""
        sums = survey.sums
        found, fit = self._offer(sums, survey.place, sums.size // 2, survey, strictness)
        joiners = np.flatnonzero(fit > 1)
        return components(len(survey.mass), [(joiners, found.centre[joiners])])[survey.label]

    def _move(self, survey: _Survey, strictness: float) -> tuple[Array, Array]:
        label, least = survey.label, np.maximum(self.sums.size // 2, 2)
        home = np.full(len(label), -1)
        home[survey.sampled] = survey.place[label[survey.sampled]]
        found, fit = self._offer(self.sums, home, least, survey, strictness)
        unasked = survey.place[label] < 0  # its own cluster was not among the centres
        apart = np.where(unasked, label, len(survey.mass) + np.arange(len(label)))
        return np.where(fit > 1, found.centre, apart), _confidence(fit, found, survey, strictness)

    def _bar(
        self, size: Array, tightness: Array, found: Nearest, survey: _Survey, strictness: float
    ) -> Array:
        """The agreement that each query must have with its nearest cluster."""

        def steadied(count: Array, measured: Array) -> Array:
            trust = (count - 1) / (count - 1 + PRIOR_MENTIONS)
            return self.typical * (measured / self.typical) ** trust

        share = survey.mass[found.centre] / survey.mass.sum()
        mine = JOINER_SHARE * (1 - 2 * share).clip(0)
        theirs = steadied(found.size, found.within)
        within = steadied(size, tightness) ** mine * theirs ** (1 - mine)
        ground = self.background * min(FAINT * self.background / self.typical, 1)
        care = strictness * (1 + LARGE_CARE * (np.log(size / 8) / np.log(8)).clip(0, 1))
        plain = care * BAR * UNIT * ((within - ground).clip(0) / UNIT) ** BAR_POWER
        bar = np.minimum(plain + ground, ALIKE * theirs)
        fitting = self.background + FITTING * (theirs - self.background).clip(0)
        bar = np.where(found.size >= MEASURED, np.minimum(bar, fitting), np.maximum(bar, plain))
        bar *= (DOMINANCE * (1 - share) + 0.05).clip(max=1) * np.exp(self.stop / 2)
        return np.where(found.centre < 0, np.inf, bar)


def _confidence(fit: Array, found: Nearest, survey: _Survey, strictness: float) -> Array:
    """A rough guide. Most telling is how close the runner-up comes, here and in the whole crowd."""
    rivalry = found.affinity[:, 1] / (found.affinity[:, 0] + 1e-9)
    terms = 1, np.log(fit + 0.05), rivalry, rivalry.mean(), np.log(survey.mass[found.centre])
    weights = np.where(fit[:, None] > 1, SURE_ODDS if strictness > 2 else JOINED_ODDS, ALONE_ODDS)
    odds = (weights * np.column_stack(np.broadcast_arrays(*terms))).sum(axis=1)
    return (1 / (1 + np.exp(-odds))).astype(np.float32)
