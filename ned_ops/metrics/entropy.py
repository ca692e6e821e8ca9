"""The entropies and recalls of Sarmento and others, section 5. Entropy is in nats."""

import numpy as np

from ned_ops.arrays import Array
from ned_ops.metrics.alignment import Alignment
from ned_ops.metrics.sets import cells


def entropy(group: Array, count: Array, groups: int) -> Array:
    """The entropy of each group's counts. An empty group has none."""
    share = count / np.bincount(group, count, groups)[group]
    return np.bincount(group, share * np.log(1 / share), groups)


def entropy_and_recall(alignment: Alignment) -> dict[str, Array]:
    """E_t, E_g, R_m, R_e and C_rat for each name. A mention lost to a size cut is not found."""
    gold, found, total = alignment.gold, alignment.found, alignment.by_name
    matrix = cells(alignment.kept, gold.sets)
    size = np.bincount(gold.sets.values)
    is_found = np.diff(alignment.kept.offsets) > 0
    recalled = np.bincount(gold.sets.values, is_found[gold.sets.rows()])
    mixed = entropy(matrix.first, matrix.rows, len(found.name))
    spread = entropy(matrix.second, matrix.rows, len(gold.name))
    clusters, entities = total(found.name[alignment.kept_size > 0]), total(gold.name)
    weight = alignment.kept_size
    return {
        "entities": entities,
        "clusters": clusters,
        "gold_entropy": entropy(gold.name, size, len(entities)),
        "e_t": total(found.name, weight * mixed) / total(found.name, weight).clip(min=1),
        "e_g": total(gold.name, size * spread) / total(gold.name, size),
        "r_m": total(gold.name, recalled) / total(gold.name, size),
        "r_e": total(gold.name, recalled > 0) / entities,
        "c_rat": clusters / entities,
    }
