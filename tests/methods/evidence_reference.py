"""The context score and the greedy merging of docs/evidence.md, plain and slow."""

from collections import Counter
from math import log, log1p, sqrt

from ned_ops.methods.evidence.context import KINDS, OWN_LIST


def contexts(vectors):
    """For each mention, {item: (kind, weight)} and whether it is in a list."""
    documents, found = vectors.documents.to_pylist(), []
    for mention in vectors.mentions.to_pylist():
        page, own = documents[mention["doc"]], {mention["own_name"], *mention["own_words"]}
        rows = zip(page["items"], page["kinds"], page["weights"], strict=True)
        items = {item: (kind, weight) for item, kind, weight in rows if item not in own}
        if mention["own_list"]:
            items[mention["own_list"]] = OWN_LIST, mention["own_list_weight"]
        found.append((items, mention["listed"]))
    return found


def context_score(first, second, rules):
    """Each side is the `contexts` of an entity's mentions."""
    score = 0.0
    for kind in range(len(KINDS)):
        weights, shares = {}, []
        for side in (first, second):
            of_kind = [(i, w) for items, _ in side for i, (k, w) in items.items() if k == kind]
            weights.update(of_kind)
            shares.append({i: n / len(side) for i, n in Counter(i for i, _ in of_kind).items()})
        shared = [
            weights[item] + rules.dilution * log(shares[0][item] * shares[1][item])
            for item in shares[0].keys() & shares[1].keys()
        ]
        shared = [weight for weight in shared if weight > 0]
        expected = min(sum(share.values()) for share in shares)
        score += rules.trust[kind] * sqrt(sum(weight**2 for weight in shared))
        score -= rules.lack[kind] * max(0, log1p(expected) - log1p(len(shared)))
    listed = [sum(listed for _, listed in side) / len(side) for side in (first, second)]
    return score - rules.unlisted * abs(listed[0] - listed[1])


def merge(mentions, needed, rules):
    """Entities of one name, as sorted rows, when context must score `needed`."""
    entities = [[row] for row in range(len(mentions))]
    while True:
        sides, pairs = [[mentions[row] for row in entity] for entity in entities], []
        for here, side in enumerate(sides):
            scores = {n: context_score(side, s, rules) for n, s in enumerate(sides) if n != here}
            if scores and max(scores.values()) >= needed:
                pairs.append((entities[here][0], entities[max(scores, key=scores.get)][0]))
        if not pairs:
            return entities
        for pair in pairs:
            joined = sorted(row for e in entities if set(pair) & set(e) for row in e)
            entities = sorted([joined, *(e for e in entities if not set(pair) & set(e))])
