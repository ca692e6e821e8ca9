"""Section 2.4: the score of two entities, and each entity's best match in its block."""

from typing import NamedTuple

import numpy as np

from ned_ops.arrays import Array, kernel
from ned_ops.methods.evidence.context import KINDS, OWN_LIST
from ned_ops.methods.evidence.entities import Entities, Rivals, are_rivals
from ned_ops.methods.evidence.index import Contexts, Index, enter, new_index, settle
from ned_ops.methods.evidence.lexical import NEVER, detail_score, token_score

_KINDS = len(KINDS)


class Rules(NamedTuple):
    trust: Array  # for each kind of item: multiplies the evidence of those shared
    lack: Array  # for each kind: multiplies the evidence of those not shared
    dilution: float  # how far an item fades when few of an entity's pages have it
    unlisted: float  # the cost of a name in a list meeting one on its own
    reach: int  # an entity meets this many others by name alone, and as many through each item


class Overlaps(NamedTuple):
    """What one entity has in common with each earlier one of its block."""

    met: Array  # the last entity that it met
    lexical: Array
    squares: Array  # by kind, the sum of the squared weights of shared items
    shared: Array  # by kind, their number
    candidates: Array  # a list of those met whose names are compatible


@kernel
def _meet(
    index: Index,
    entities: Entities,
    roots: Array,
    here: int,
    first: int,
    stop: int,
    reach: int,
    overlaps: Overlaps,
) -> int:
    """Fills in the overlaps of the entity with entries `first:stop`, and counts its candidates."""
    _, kinds, values, holder, previous, _, _ = index
    met, lexical, squares, shared, candidates = overlaps
    parts, information, root, found = entities.parts, entities.information, roots[here], 0
    for there in range(max(0, here - reach), here):
        met[there], lexical[there] = here, token_score(parts, information, root, roots[there])
        candidates[found], found = there, found + (lexical[there] > NEVER)
    if not found and here <= reach:
        return 0
    for entry in range(first, stop):
        other, steps = previous[entry], 0
        while other >= 0 and steps < reach:
            there, weight = holder[other], values[entry] + values[other]
            if met[there] != here:
                met[there] = here
                lexical[there] = token_score(parts, information, root, roots[there])
                candidates[found], found = there, found + (lexical[there] > NEVER)
            if weight > 0 and lexical[there] > NEVER:
                kind = max(kinds[entry], kinds[other])  # the pages may differ on a name's type
                squares[there, kind] += weight * weight
                shared[there, kind] += 1
            other, steps = previous[other], steps + 1
    return found


@kernel
def _offer(
    sizes: Array,
    entities: Entities,
    rivals: Rivals,
    roots: Array,
    here: int,
    found: int,
    rules: Rules,
    overlaps: Overlaps,
    best: Array,
    partner: Array,
    terms: Array,
) -> None:
    """Scores an entity with each of its candidates, for both, and clears the overlaps."""
    _, lexical, squares, shared, candidates = overlaps
    trust, lack, _, unlisted, _ = rules
    _, _, size, listed, parts, _ = entities
    for candidate in range(found):
        there = candidates[candidate]
        i, j = roots[here], roots[there]
        score = lexical[there] + detail_score(parts, i, j)
        for kind in range(_KINDS):
            term, missing = 0.0, min(sizes[here, kind], sizes[there, kind])
            if shared[there, kind]:
                term = trust[kind] * np.sqrt(squares[there, kind])
                missing = max(0.0, missing - np.log1p(shared[there, kind]))
                squares[there, kind] = shared[there, kind] = 0
            if kind == OWN_LIST:
                term -= unlisted * abs(listed[i] / size[i] - listed[j] / size[j])
            terms[kind] = term - lack[kind] * missing
            score += terms[kind]
        if score > min(best[here], best[there]) and not are_rivals(rivals, entities, i, j):
            if score > best[here]:
                best[here], partner[here] = score, j
            if score > best[there]:
                best[there], partner[there] = score, i


@kernel
def best_matches(
    contexts: Contexts,
    entities: Entities,
    rivals: Rivals,
    roots: Array,
    fresh: Array,
    bounds: Array,
    rules: Rules,
    scratch: tuple[Array, Array],
    best: Array,
    partner: Array,
) -> Array:
    """Raises `best` to each entity's best score in its block, and names that `partner`.

    Each `fresh` entity meets those before it. The scratch arrays start with -1 for each item.
    Returns the score of each kind of item for the last pair compared.
    """
    (last, own), terms = scratch, np.zeros(_KINDS)
    for number in range(len(bounds) - 1):
        span = slice(bounds[number], bounds[number + 1])
        block, bests, partners = roots[span], best[span], partner[span]
        index, stop, n = new_index(contexts, entities.member, block), int(np.int64(0)), len(block)
        met, candidates = np.zeros(n, np.int64), np.zeros(n, np.int64)
        seen = Overlaps(met, np.zeros(n), np.zeros((n, _KINDS)), np.zeros((n, _KINDS)), candidates)
        for here in range(n):
            first, stop = (
                stop,
                enter(contexts, entities.member, block[here], stop, index, last, own),
            )
            settle(index, here, first, stop, entities.size[block[here]], rules.dilution)
            if fresh[bounds[number] + here]:
                found = _meet(index, entities, block, here, first, stop, rules.reach, seen)
                scoring = (block, here, found, rules, seen, bests, partners, terms)
                _offer(index.sizes, entities, rivals, *scoring)
        for entry in range(stop):
            last[index.item[entry]] = -1
    return terms
