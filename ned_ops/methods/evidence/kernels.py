"""Sections 2.4 and 2.5: finding each entity's best match in its block, and joining matches."""

from typing import NamedTuple

import numpy as np

from ned_ops.arrays import Array, kernel
from ned_ops.methods.components import find
from ned_ops.methods.evidence.context import KINDS, OWN_LIST
from ned_ops.methods.evidence.lexical import NEVER, absorb, detail_score, token_score

_KINDS = len(KINDS)


class Rivals(NamedTuple):
    """Mentions in one ring never share an entity, unless they have one spelling and sense."""

    ring: Array  # the next mention
    spelling: Array


class Contexts(NamedTuple):
    """Items are int32, numbered from 0."""

    offsets: Array  # for each document, into the next three
    item: Array
    kind: Array
    weight: Array
    doc: Array  # for each mention, as are the rest
    own_name: Array
    own_offsets: Array  # into `own_words`
    own_words: Array
    own_list: Array  # -1 if none
    own_list_weight: Array
    listed: Array
    rivals: Rivals


class Entities(NamedTuple):
    """A row for each mention. An entity's values are in the row of its first one, its root."""

    parent: Array
    member: Array  # rings of the mentions of one entity
    size: Array
    parts: Array
    information: Array


class Rules(NamedTuple):
    trust: Array  # for each kind of item: multiplies the evidence of those shared
    lack: Array  # for each kind: multiplies the evidence of those not shared
    dilution: float  # how far an item fades when few of an entity's pages have it
    unlisted: float  # the cost of a name in a list meeting one on its own
    reach: int  # an entity meets this many others by name alone, and as many through each item


class Index(NamedTuple):
    """An entry for each item of each entity in a block, chained to the item's previous entry."""

    item: Array
    kind: Array
    value: Array  # this entity's half of the item's weight
    holder: Array  # the entity's place in the block
    previous: Array
    pages: Array


@kernel
def _new_index(contexts: Contexts, member: Array, roots: Array) -> Index:
    room = 0
    for root in roots:
        row = root
        while True:
            doc, row = contexts.doc[row], member[row]
            room += contexts.offsets[doc + 1] - contexts.offsets[doc] + 1
            if row == root:
                break
    return Index(
        np.empty(room, np.int32),
        np.empty(room, np.uint8),
        np.empty(room, np.float32),
        np.empty(room, np.int32),
        np.empty(room, np.int32),
        np.empty(room, np.int32),
    )


@kernel
def _enter(
    contexts: Contexts,
    member: Array,
    root: int,
    first: int,
    index: Index,
    last: Array,
    own: Array,
    sizes: Array,
) -> int:
    """Adds an entity's items from entry `first` on, and returns where they stop.

    `sizes` gets its items of each kind, and then its mentions that are in lists.
    """
    items, kinds, values, _, previous, pages = index
    row, stop = root, first
    while True:
        own[contexts.own_name[row]] = row
        for at in range(contexts.own_offsets[row], contexts.own_offsets[row + 1]):
            own[contexts.own_words[at]] = row
        sizes[_KINDS] += contexts.listed[row]
        start, end = contexts.offsets[contexts.doc[row]], contexts.offsets[contexts.doc[row] + 1]
        for at in range(start, end + (contexts.own_list[row] >= 0)):
            item = contexts.item[at] if at < end else contexts.own_list[row]
            if own[item] == row:
                continue
            kind = contexts.kind[at] if at < end else np.uint8(OWN_LIST)
            sizes[kind] += 1
            if last[item] < first:
                items[stop], kinds[stop], previous[stop], pages[stop] = item, kind, last[item], 0
                values[stop] = contexts.weight[at] if at < end else contexts.own_list_weight[row]
                last[item], stop = stop, stop + 1
            pages[last[item]] += 1
        row = member[row]
        if row == root:
            return stop


@kernel
def are_rivals(rivals: Rivals, entities: Entities, i: int, j: int) -> bool:
    """Whether two entities hold mentions that one page keeps apart."""
    root, other = (i, j) if entities.size[i] <= entities.size[j] else (j, i)
    row, (ring, spelling) = root, rivals
    while True:
        rival = ring[row]
        while rival != row:
            if spelling[rival] != spelling[row] and find(entities.parent, rival) == other:
                return True
            rival = ring[rival]
        row = entities.member[row]
        if row == root:
            return False


@kernel
def _match_block(
    contexts: Contexts,
    entities: Entities,
    roots: Array,
    fresh: Array,
    rules: Rules,
    last: Array,
    own: Array,
    best: Array,
    partner: Array,
    terms: Array,
) -> None:
    index, parts, information = (
        _new_index(contexts, entities.member, roots),
        entities.parts,
        entities.information,
    )
    items, kinds, values, holder, previous, pages = index
    trust, lack, dilution, unlisted, reach = rules
    sizes, lexical = np.zeros((len(roots), _KINDS + 1)), np.zeros(len(roots))
    squares, shared = np.zeros((len(roots), _KINDS)), np.zeros((len(roots), _KINDS))
    met, candidates, stop = np.zeros(len(roots), np.int64), np.zeros(len(roots), np.int64), 0
    for here in range(len(roots)):
        root, first = roots[here], stop
        stop = _enter(contexts, entities.member, root, first, index, last, own, sizes[here])
        size = entities.size[root]
        for entry in range(first, stop):
            faded = dilution * np.log(size / pages[entry]) if pages[entry] < size else 0.0
            values[entry], holder[entry] = values[entry] / 2 - faded, here
        for kind in range(_KINDS):
            sizes[here, kind] = np.log1p(sizes[here, kind] / size)
        sizes[here, _KINDS] /= size
        if not fresh[here]:
            continue

        found = 0
        for there in range(max(0, here - reach), here):
            met[there], lexical[there] = here, token_score(parts, information, root, roots[there])
            candidates[found], found = there, found + (lexical[there] > NEVER)
        for entry in range(first, stop if found or here > reach else first):
            other = previous[entry]
            for _ in range(reach):
                if other < 0:
                    break
                there = holder[other]
                if met[there] != here:
                    met[there] = here
                    lexical[there] = token_score(parts, information, root, roots[there])
                    candidates[found], found = there, found + (lexical[there] > NEVER)
                weight = values[entry] + values[other]
                if weight > 0 and lexical[there] > NEVER:
                    kind = max(kinds[entry], kinds[other])  # the pages may differ on a name's type
                    squares[there, kind] += weight * weight
                    shared[there, kind] += 1
                other = previous[other]

        for there in candidates[:found]:
            score = lexical[there] + detail_score(parts, root, roots[there])
            for kind in range(_KINDS):
                term, missing = 0.0, min(sizes[here, kind], sizes[there, kind])
                if shared[there, kind]:
                    term = trust[kind] * np.sqrt(squares[there, kind])
                    missing = max(0.0, missing - np.log1p(shared[there, kind]))
                    squares[there, kind] = shared[there, kind] = 0
                terms[kind] = term - lack[kind] * missing
                score += terms[kind]
            alone = unlisted * abs(sizes[here, _KINDS] - sizes[there, _KINDS])
            terms[OWN_LIST], score = terms[OWN_LIST] - alone, score - alone
            if score > min(best[here], best[there]) and not are_rivals(
                contexts.rivals, entities, root, roots[there]
            ):
                if score > best[here]:
                    best[here], partner[here] = score, roots[there]
                if score > best[there]:
                    best[there], partner[there] = score, root
    for entry in range(stop):
        last[items[entry]] = -1


@kernel
def best_matches(
    contexts: Contexts,
    entities: Entities,
    roots: Array,
    fresh: Array,
    bounds: Array,
    rules: Rules,
    last: Array,
    own: Array,
    best: Array,
    partner: Array,
) -> Array:
    """Raises `best` to each entity's best score in its block, and names that `partner`.

    Each `fresh` entity meets those before it. `last` and `own` are scratch, with -1 for each item.
    Returns the score of each kind of item for the last pair compared.
    """
    terms = np.zeros(_KINDS)
    for block in range(len(bounds) - 1):
        a, b = bounds[block], bounds[block + 1]
        _match_block(
            contexts,
            entities,
            roots[a:b],
            fresh[a:b],
            rules,
            last,
            own,
            best[a:b],
            partner[a:b],
            terms,
        )
    return terms


@kernel
def join(rivals: Rivals, entities: Entities, first: Array, second: Array, checked: bool) -> None:
    """Joins pairs in turn. If `checked`, skips those that earlier joins have made conflict."""
    parent, member, size, parts, information = entities
    for pair in range(len(first)):
        i, j = find(parent, first[pair]), find(parent, second[pair])
        i, j = min(i, j), max(i, j)
        if i == j or (
            checked
            and (
                token_score(parts, information, i, j) == NEVER or are_rivals(rivals, entities, i, j)
            )
        ):
            continue
        absorb(parts, information, i, j)
        parent[j], size[i] = i, size[i] + size[j]
        member[i], member[j] = member[j], member[i]
