"""How `adaptive` holds up as one name grows, on invented pages.

python -m benchmarks.accuracy_scale [MENTIONS]...

Entity sizes follow a power law, so a larger name also has more entities. A page draws its words
from its entity's own, from those of a field that many entities share, and from common ones. The
largest entity has four fields, as facets. Parts and profiles are made as the stages make them.
"""

import argparse
import time
from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ned_ops.arrays import Array, group_offsets, ragged
from ned_ops.document import DOCUMENTS
from ned_ops.features.statistics import Statistics, count_features
from ned_ops.features.words import features_of_words
from ned_ops.lake.slices import concatenate
from ned_ops.methods.adaptive.lexicon import load_lexicon
from ned_ops.methods.adaptive.method import Adaptive
from ned_ops.methods.adaptive.training.editions import Corpus, extract
from ned_ops.methods.interface import Batch, Vectors
from ned_ops.metrics.evaluate import score
from ned_ops.settings import Settings, load_settings
from ned_ops.text.hashing import combine

NAME = "Alex Rivera"
FIELDS, FACETS, FIELD_WORDS, OWN_WORDS, WORDS = 50, 4, 300, 20, 30
SHARES = 0.3, 0.2, 0.5  # of a page's words: its entity's, its field's, and common ones


@cache
def field_words() -> Array:
    """For each field, the words of the lexicon that are nearest to one of them."""
    vectors = load_lexicon().vectors[:-1]
    vectors = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    seeds = np.random.default_rng(0).choice(10_000, FIELDS + FACETS, replace=False)
    return np.argsort(-vectors[seeds] @ vectors.T, axis=1)[:, :FIELD_WORDS]


def invent(entity: Array, random: np.random.Generator) -> Corpus:
    """The lexicon holds no spellings, so pages are written in stand-ins and then given words."""
    lexicon, shape = load_lexicon(), (len(entity), WORDS)
    field = np.where(
        entity == 1, FIELDS + random.integers(FACETS, size=len(entity)), entity % FIELDS
    )
    own = combine(entity.repeat(WORDS), random.integers(OWN_WORDS, size=shape).ravel())
    choices = [
        5000 + own.reshape(shape) % (lexicon.unknown - 5000),
        field_words()[field[:, None], random.integers(FIELD_WORDS, size=shape)],
        random.choice(len(lexicon.share), shape, p=lexicon.share / lexicon.share.sum()),
    ]
    rows = np.choose(random.choice(3, shape, p=SHARES), choices).ravel()
    lists = pa.ListArray.from_arrays(np.arange(0, len(rows) + 1, WORDS), rows.astype(str))
    text = pc.binary_join_element_wise(NAME, pc.binary_join(lists, " of zq"), " of zq")
    given = {"text": text, "query": pa.repeat(NAME, len(text))}
    columns = [given.get(f.name, pa.nulls(len(text))).cast(f.type) for f in DOCUMENTS]
    signatures, mentions, *_ = extract(pa.table(columns, schema=DOCUMENTS), {})

    words = ragged(signatures["words"])
    stand_ins = features_of_words(" ".join(f"zq{row}" for row in range(lexicon.unknown)))
    row = pc.index_in(words.values, pa.array(stand_ins))
    real = pc.coalesce(pa.array(lexicon.features).take(row), words.values)
    column = pa.LargeListArray.from_arrays(words.offsets, real)
    signatures = signatures.drop_columns("words").append_column("words", column)
    return Corpus(signatures, mentions, count_features(signatures), {})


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
    return merged.label[np.searchsorted(rows, cluster)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", type=int, default=[10**n for n in range(1, 7)])
    settings, random = load_settings(), np.random.default_rng(0)
    method = Adaptive(settings.adaptive)
    print(
        "| mentions | entities | found | precision | recall | largest kept whole "
        "| recall of those under 10 | CPU s |"
    )
    for count in parser.parse_args().sizes:
        entity = random.zipf(1.6, count)
        pieces = [invent(some, random) for some in np.array_split(entity, 1 + count // 20_000)]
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
