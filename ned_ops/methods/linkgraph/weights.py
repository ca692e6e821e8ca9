"""Section 3.1: the names on a page, weighted and filtered."""

import numpy as np
import pyarrow as pa

from ned_ops.arrays import Ragged, ragged
from ned_ops.features.statistics import DOCUMENTS, NAME_OCCURRENCES, Statistics
from ned_ops.settings.linkgraph import LinkgraphSettings


def weigh_names(
    signatures: pa.Table, statistics: Statistics, settings: LinkgraphSettings
) -> pa.Table:
    """Each document's `features` and `weights`, heaviest first."""
    names, counts = ragged(signatures["names"]), ragged(signatures["name_counts"]).values
    # A name with two senses in a document is still one feature.
    pairs, index = np.unique(names.rows() << 32 | names.values, return_inverse=True)
    doc, feature = pairs >> 32, pairs.astype(np.uint32)
    count = np.bincount(index, counts, len(pairs))

    frequency = statistics.counts("names", feature)
    if settings.weight == "tfidf":
        # Adding one keeps a name that is on every page of a tiny crawl from weighing nothing.
        weight = count * np.log((statistics.total(DOCUMENTS) + 1) / frequency.clip(1))
    else:
        here = count / np.bincount(doc, count)[doc]
        occurrences = statistics.counts("name_occurrences", feature).clip(1)
        weight = np.log(here * statistics.total(NAME_OCCURRENCES) / occurrences)
    weight = weight.astype(np.float32)

    passed = (frequency >= settings.min_frequency) & (weight >= settings.min_weight) & (weight > 0)
    kept = np.flatnonzero(passed)
    # Positive floats order as their bits do, so one integer sorts by document, then by weight.
    kept = kept[np.argsort(doc[kept] << 32 | ~weight[kept].view(np.uint32), kind="stable")]
    offsets = np.searchsorted(doc[kept], np.arange(len(signatures) + 1))
    features, weights = Ragged(offsets, feature[kept]), Ragged(offsets, weight[kept])
    return pa.table({"features": features.to_arrow(), "weights": weights.to_arrow()})
