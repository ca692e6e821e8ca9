"""The score of two entities, term by term."""

import numpy as np

from ned_ops.arrays import Array
from ned_ops.methods.evidence.context import KINDS, OWN_LIST
from ned_ops.methods.evidence.entities import are_rivals
from ned_ops.methods.evidence.lexical import NEVER, detail_score, token_score
from ned_ops.methods.evidence.merging import Merger
from ned_ops.methods.interface import Evidence, Explanation
from ned_ops.names.parts import CONFLICTS, conflict


def explain(merger: Merger, first: Array, second: Array) -> Explanation:
    entities = merger.entities
    merger.mark_rivals(np.zeros(len(entities.parent), np.int64))
    for rows in (first, second):
        merger.join(np.full(len(rows), rows[0]), rows)
    i, j = int(first.min()), int(second.min())
    name = token_score(entities.parts, entities.information, i, j)
    details, reason = detail_score(entities.parts, i, j), conflict(entities.parts, i, j)
    note = CONFLICTS[reason] if reason or name > NEVER else "only one is a person's"
    if name > NEVER and are_rivals(merger.rivals, entities, i, j):
        name, note = NEVER, "one page tells the two apart"

    evidence = _of_context(merger, first, second)
    if name == NEVER:
        # No finite weight stands for a veto, so it is shown as cancelling the rest.
        against = -max(0.0, sum(found.weight for found in evidence))
        evidence.insert(0, Evidence("the name", against, f"{note}, which rules a match out"))
    else:
        if details:
            evidence.insert(0, Evidence("middle names, suffix, nickname, title or gender", details))
        evidence.insert(0, Evidence("the name", name, note))
    score = sum(found.weight for found in evidence)
    veto = note if name == NEVER else ""
    return Explanation("nats", score, float(merger.threshold[i]), evidence, veto)


def _of_context(merger: Merger, first: Array, second: Array) -> list[Evidence]:
    roots = np.array([first.min(), second.min()], np.int64)
    merger.entities.parts[roots[1]] = merger.entities.parts[roots[0]]  # so that they are compared
    *_, terms = merger.best_matches(roots, np.ones(2, bool), np.array([0, 2]), np.zeros(2))
    mine, theirs = _items(merger, first), _items(merger, second)
    shared = sorted(mine.keys() & theirs.keys(), key=lambda item: -mine[item][1])
    evidence = []
    for kind, words in enumerate(KINDS):
        features = tuple(item for item in shared if max(mine[item][0], theirs[item][0]) == kind)
        note = f"{len(features)} in common" if features else "none in common"
        if kind == OWN_LIST:
            note = "the same list" if terms[kind] > 0 else "one is in a list more often"
        if terms[kind] or features:
            evidence.append(Evidence(words, float(terms[kind]), note, features))
    return evidence


def _items(merger: Merger, rows: Array) -> dict[int, tuple[int, float]]:
    """The kind and weight of each feature on some mentions' pages, their own names aside."""
    contexts, items = merger.contexts, dict[int, tuple[int, float]]()
    for row in rows:
        at = np.arange(*contexts.offsets[contexts.doc[row] :][:2])
        words = contexts.own_words[slice(*contexts.own_offsets[row:][:2])]
        at = at[~np.isin(contexts.item[at], [contexts.own_name[row], *words])]
        described = zip(contexts.kind[at].tolist(), contexts.weight[at].tolist(), strict=True)
        items = (
            dict(zip(merger.features[contexts.item[at]].tolist(), described, strict=True)) | items
        )
    return items
