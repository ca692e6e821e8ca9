"""How `adaptive` holds up as one name grows, on invented pages.

python -m benchmarks.accuracy_scale [MENTIONS]...

Entity sizes follow a power law, so a larger name also has more entities. A page draws its words
from its entity's own, from those of a field that many entities share, and from common ones. The
largest entity has four fields, as facets. Parts and profiles are made as the stages make them.
"""

import argparse
import time

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ned_ops.arrays import Array, group_offsets
from ned_ops.document import DOCUMENTS
from ned_ops.features.statistics import Statistics
from ned_ops.lake.slices import concatenate
from ned_ops.methods.adaptive.method import Adaptive
from ned_ops.methods.adaptive.training.editions import extract
from ned_ops.methods.interface import Batch, Vectors
from ned_ops.metrics.evaluate import score
from ned_ops.settings import Settings

NAME = "Alex Rivera"
FIELDS, WORDS = 50, 30


def invent(entity: Array, random: np.random.Generator) -> pa.Table:
    shape = len(entity), WORDS
    field = np.where(entity == 1, FIELDS + random.integers(4, size=len(entity)), entity % FIELDS)
    own = 1_000_000 + 100 * entity[:, None] + random.integers(20, size=shape)
    shared = 100_000 + 1000 * field[:, None] + random.integers(300, size=shape)
    common = np.exp(random.uniform(0, np.log(20_000), shape)).astype(np.int64)
    words = np.choose(random.choice(3, shape, p=[0.35, 0.15, 0.5]), [own, shared, common])
    lists = pa.ListArray.from_arrays(np.arange(0, words.size + 1, WORDS), words.ravel().astype(str))
    text = pc.binary_join_element_wise(NAME, pc.binary_join(lists, " zq"), " zq")
    given = {"text": text, "query": pa.repeat(NAME, len(text))}
    return pa.table(
        [given.get(f.name, pa.nulls(len(text))).cast(f.type) for f in DOCUMENTS], schema=DOCUMENTS
    )


def resolve(method: Adaptive, vectors: Vectors, settings: Settings) -> Array:
    count = len(vectors.mentions)
    offsets = np.linspace(0, count, -(-count // settings.part_size) + 1).astype(np.int64)
    cluster = method.cluster(
        Batch(vectors, offsets), np.full(len(offsets) - 1, len(offsets) == 2)
    ).cluster
    if len(offsets) == 2:
        return cluster
    order = np.argsort(cluster, kind="stable")
    bounds = group_offsets(cluster[order])
    rank = np.arange(count) - bounds[:-1].repeat(np.diff(bounds))
    rows = np.sort(order[rank < settings.profile_size])
    profiles = Batch(
        Vectors(vectors.documents, vectors.mentions.take(rows)), np.array([0, len(rows)])
    )
    merged = method.recluster(
        profiles, np.searchsorted(rows, cluster[rows]), np.bincount(cluster)[cluster[rows]]
    )
    return merged[np.searchsorted(rows, cluster)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", type=int, default=[10**n for n in range(1, 7)])
    settings, random = Settings(), np.random.default_rng(0)
    method = Adaptive(settings.adaptive)
    print(
        "| mentions | entities | found | precision | recall | largest kept whole | recall of those under 10 | CPU s |"
    )
    for count in parser.parse_args().sizes:
        entity = random.zipf(1.6, count)
        pieces = [
            extract(invent(some, random), {})
            for some in np.array_split(entity, 1 + count // 20_000)
        ]
        statistics = Statistics.add_up(piece.statistics for piece in pieces)
        vectors = Vectors(
            *concatenate(method.weigh(p.signatures, p.mentions, statistics) for p in pieces)
        )
        began = time.process_time()
        label = resolve(method, vectors, settings)
        seconds = time.process_time() - began

        mentions = {"doc_id": np.arange(count).astype(str), "name": pa.repeat(NAME, count)}
        found = pa.table(mentions | {"entity_id": label.astype(str)})
        gold = pa.table(mentions | {"entity": entity.astype(str)})
        _, index, sizes = np.unique(entity, return_inverse=True, return_counts=True)
        whole, rare = score(found, gold).summary, (sizes[index] > 1) & (sizes[index] < 10)
        kept = np.bincount(label[index == sizes.argmax()]).max() / sizes.max()
        of_rare = score(found, gold.filter(rare)).summary["bcubed_recall"] if rare.any() else np.nan
        shares = (
            f"{x:.3f}" for x in (whole["bcubed_precision"], whole["bcubed_recall"], kept, of_rare)
        )
        print(
            f"| {count:,} | {len(sizes):,} | {len(set(label)):,} |",
            " | ".join(shares),
            f"| {seconds:.1f} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
