"""Why two sets of mentions are together or apart, as log-odds for each view."""

from collections import Counter

import numpy as np

from ned_ops.arrays import Array
from ned_ops.methods.adaptive import inputs, views
from ned_ops.methods.adaptive.candidates import propose
from ned_ops.methods.adaptive.clusters import CERTAIN, barred, begin, join, survivors
from ned_ops.methods.adaptive.conflicts import REASONS, reason
from ned_ops.methods.adaptive.echoes import find_sources
from ned_ops.methods.adaptive.joining import GROUP
from ned_ops.methods.adaptive.judging import judge, trust_in
from ned_ops.methods.adaptive.merging import Room, merge_groups
from ned_ops.methods.adaptive.model import Model
from ned_ops.methods.adaptive.similarity import Space, pair
from ned_ops.methods.interface import Evidence, Explanation

EMBEDDING_SHARE = 0.02  # beside WORDING_SHARES: its cosine is about ten times a sparse view's
PRIOR = "sizes, rivals and the name itself"
MOST_SHARED = 24


def explain(space: Space, first: Array, second: Array, model: Model, stop: float) -> Explanation:
    """The rest of the block is merged as usual, and then the model is asked about the two sides.

    The weights add up to the score. That of the prior is the score if the two had nothing in
    common; the views share the difference as they share the two sides' likeness.
    """
    second = np.setdiff1d(second, first)[: GROUP // 2]
    first = first[: GROUP // 2]
    sources = find_sources(space, np.array([0, len(space.doc)]))
    first, second = (
        side[np.unique(sources[side], return_index=True)[1]] for side in (first, second)
    )
    rest = np.setdiff1d(sources, sources[np.concatenate((first, second))])[:GROUP]
    rows = np.concatenate((first, second, rest)).astype(np.int64)
    sides = len(first) + len(second)
    label = np.repeat([0, len(first)], [len(first), len(second)])
    if len(rest):
        label = np.append(
            label, sides + merge_groups(space, rest, np.array([0, len(rest)]), model, stop).cluster
        )

    room, n = Room.for_groups(space, rows, np.array([0, len(rows)])), len(rows)
    clusters, across = room.clusters, pair(0, len(first))
    begin(space, rows, room.inverted, True, clusters)
    inputs.describe_group(clusters, n, room.group)
    for one in np.flatnonzero(label != np.arange(n)).tolist():
        join(clusters, n, n, one, label[one], CERTAIN)
    count = survivors(clusters.alive, clusters.size, n)
    means = clusters.sums[across, : views.VIEWS] / (len(first) * len(second))
    score = _score(room, model, n, count, len(first))
    clusters.outward[[0, len(first)], : views.SUMS] -= clusters.sums[across, : views.SUMS]
    clusters.sums[across] = 0
    prior = _score(room, model, n, count, len(first))

    shares = np.append(views.WORDING_SHARES, [EMBEDDING_SHARE] * 2) * means.clip(0)
    weights = (score - prior) * shares / shares.sum() if shares.any() else shares
    shared = _shared_features(space, first, second)
    evidence = [
        Evidence(
            views.DESCRIPTIONS[view], float(weights[view]), _note(view, means[view]), shared[view]
        )
        for view in np.argsort(-np.abs(weights), kind="stable")
        if means[view] or view in (views.WORDS, views.NAMES, views.WINDOW)
    ]
    evidence.append(
        Evidence(PRIOR, score - float(weights.sum()), "the odds with nothing in common")
    )
    cause = ""
    if barred(clusters.objections, clusters.contested, clusters.size, 0, len(first)):
        found = Counter(reason(space.identity, one, other) for one in first for other in second)
        cause = REASONS[next(code for code, _ in found.most_common() if code)]
        veto = min(score, stop) - float(CERTAIN) - score
        evidence.insert(0, Evidence("parts of the name", veto, f"{cause}, which rules out a merge"))
        score += veto
    return Explanation("log-odds", score, stop, evidence, cause)


def _score(room: Room, model: Model, n: int, count: int, other: int) -> float:
    """The log-odds of joining the clusters 0 and `other`."""
    _, clusters, candidates, group, described, _ = room
    trust = trust_in(model, group, candidates.odds)
    propose(clusters, count, candidates)
    candidates.pairs[0] = (other, 0) if clusters.size[other] <= clusters.size[0] else (0, other)
    inputs.describe_pairs(clusters, n, count, candidates, 1, group, described)
    judge(model, trust, group, described, 1, False, candidates.odds)
    return float(candidates.odds[0])


def _note(view: int, cosine: float) -> str:
    if view < views.SPARSE:
        share = f"{cosine:.1%}" if cosine >= 0.001 else "under 0.1%"
        return f"{share} overlap" if cosine else "none in common"
    return (
        "much alike"
        if cosine > 0.5
        else "alike"
        if cosine > 0.2
        else "faintly alike"
        if cosine > 0
        else "unrelated"
    )


def _shared_features(space: Space, first: Array, second: Array) -> list[tuple[int, ...]]:
    """For each view, what both sides have, the heaviest first."""

    def gather(rows: Array) -> Counter[tuple[int, int]]:
        total: Counter[tuple[int, int]] = Counter()
        for (offsets, features, weights), owners in (
            (space[:3], space.doc[rows]),
            (space[4:7], rows),
        ):
            for owner in owners:
                span = slice(offsets[owner], offsets[owner + 1])
                for feature, weight in zip(
                    features[span].tolist(), weights[span].tolist(), strict=True
                ):
                    total[weight >> 8, feature] += weight & 255
        return total

    mine, theirs, own = gather(first), gather(second), set(space.own.ravel().tolist())
    both = sorted(mine.keys() & theirs.keys(), key=lambda key: (-mine[key] * theirs[key], key))
    return [
        tuple([feature for of, feature in both if of == view and feature not in own][:MOST_SHARED])
        for view in range(views.VIEWS)
    ]
