"""One name with a million mentions, through `ned-ops run`.

python -m benchmarks.big_name [--data FOLDER] [--seed N] [--name NAME] [MENTIONS]...

The pages are invented. The name has 200 entities, the nth with a share of 1/n, in 20 fields. A page
draws each word from its entity's source, its field's, another entity's, or from all sources, in
shares that vary from page to page. With `--data`, a source is a Wikipedia article's words; without
it, the words are invented too, so the lexicon is no help.
"""

import argparse
import tempfile
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.json
import pyarrow.parquet as pq
from numpy.random import Generator

from benchmarks.watching import ned_ops
from ned_ops import Lake
from ned_ops.arrays import Array, numbers

ENTITIES, FIELDS, RAREST = 200, 20, 50
SOURCES, SOURCE_WORDS, PAGE_WORDS, FILE_PAGES = 1000, 1000, 60, 50_000
# Of a page's words: own, field, another entity, all. Set so that 10,000 mentions score about 0.8.
ARTICLE_SHARES, INVENTED_SHARES = (0.42, 0.15, 0.05, 0.38), (0.3, 0.2, 0.05, 0.45)
STEADINESS = 10  # of a page's shares: the sum of their Dirichlet weights


class Sources(NamedTuple):
    spellings: pa.Array
    words: Array  # a row of indices into `spellings` for each source
    shares: tuple[float, ...]


def articles(data: Path, random: Generator) -> Sources:
    """The first lower-case words of some articles."""
    path = min((data / "benchmarks" / "wikipedia").glob("documents*"))
    options = pyarrow.json.ReadOptions(block_size=1 << 24)
    texts = pyarrow.json.read_json(pa.input_stream(path), options)["text"]
    words = pc.split_pattern_regex(pc.utf8_lower(texts), r"\PL+")
    long_enough = np.flatnonzero(numbers(pc.list_value_length(words)) > SOURCE_WORDS)
    chosen = words.take(random.choice(long_enough, SOURCES, replace=False))
    coded = pc.list_slice(chosen, 1, SOURCE_WORDS + 1).combine_chunks().flatten()
    coded = coded.dictionary_encode()
    rows = numbers(coded.indices).reshape(SOURCES, SOURCE_WORDS)
    return Sources(coded.dictionary, rows, ARTICLE_SHARES)


def inventions(random: Generator) -> Sources:
    """Each source has 300 of 50,000 words, and uses its nth in proportion to 1/n."""
    own = random.integers(50_000, size=(SOURCES, 300))
    ranks = random.choice(300, (SOURCES, SOURCE_WORDS), p=_zipf(300))
    spellings = pa.array([f"w{n}" for n in range(50_000)])
    return Sources(spellings, np.take_along_axis(own, ranks, 1), INVENTED_SHARES)


def _zipf(count: int) -> Array:
    weights = 1 / np.arange(1, count + 1)
    return weights / weights.sum()


def texts_of(name: str, entity: Array, sources: Sources, random: Generator) -> pa.Array:
    shape = (len(entity), PAGE_WORDS)
    edges = random.dirichlet(STEADINESS * np.array(sources.shares), len(entity)).cumsum(axis=1)
    kind = (random.random((*shape, 1)) > edges[:, None, :-1]).sum(axis=2)
    choices = [
        entity[:, None],
        ENTITIES + entity[:, None] % FIELDS,
        random.integers(ENTITIES, size=(len(entity), 1)),
        random.integers(SOURCES, size=shape),
    ]
    words = sources.words[np.choose(kind, choices), random.integers(SOURCE_WORDS, size=shape)]
    halves = pa.ListArray.from_arrays(
        np.arange(0, words.size + 1, PAGE_WORDS // 2), sources.spellings.take(words.ravel())
    )
    joined = pc.binary_join(halves, " ")
    return pc.binary_join_element_wise(joined[0::2], name, joined[1::2], " ")


def write_pages(
    name: str, entity: Array, sources: Sources, folder: Path, random: Generator
) -> None:
    folder.mkdir()
    for first in range(0, len(entity), FILE_PAGES):
        texts = texts_of(name, entity[first : first + FILE_PAGES], sources, random)
        ids = np.arange(first, first + len(texts)).astype(str)
        pages = pa.table({"id": ids, "text": texts, "query": pa.repeat(name, len(texts))})
        pq.write_table(pages, folder / f"{first:09}.parquet")


def figures(label: Array, entity: Array) -> list[str]:
    """An entity is found if one cluster holds most of it, and is mostly of it."""
    pairs, shared = np.unique(np.column_stack((label, entity)), axis=0, return_counts=True)
    of_cluster = shared / np.bincount(label)[pairs[:, 0]]
    of_entity = shared / np.bincount(entity)[pairs[:, 1]]
    precision, recall = shared @ of_cluster / len(label), shared @ of_entity / len(label)
    found = pairs[(of_cluster > 0.5) & (of_entity > 0.5), 1]
    rarest = np.argsort(np.bincount(entity, minlength=ENTITIES), kind="stable")[:RAREST]
    f = 2 * precision * recall / (precision + recall)
    return [
        *(f"{share:.3f}" for share in (f, precision, recall)),
        f"{len(np.unique(label)):,}",
        str(len(found)),
        str(np.isin(rarest, found).sum()),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", type=int, default=[10**4, 10**5, 10**6])
    parser.add_argument("--data", type=Path)
    parser.add_argument("--name", default="Alex Rivera")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--workers", type=int, default=2)
    arguments = parser.parse_args()
    random = np.random.default_rng(arguments.seed)
    sources = articles(arguments.data, random) if arguments.data else inventions(random)
    print(
        f"| mentions | F | precision | recall | entities | found of {ENTITIES} "
        f"| of the rarest {RAREST} | seconds | CPU s | MiB |"
    )
    for count in arguments.sizes:
        entity = random.choice(ENTITIES, count, p=_zipf(ENTITIES))
        with tempfile.TemporaryDirectory() as scratch:
            pages, lake = Path(scratch, "pages"), Path(scratch, "lake")
            write_pages(arguments.name, entity, sources, pages, random)
            cost = ned_ops("run", pages, "--lake", lake, "--workers", arguments.workers)
            found = Lake(lake).sql("SELECT name, entity_id FROM assignments ORDER BY doc_id::INT")
        found = found.filter(pc.equal(found["name"], arguments.name))
        label = numbers(found["entity_id"].combine_chunks().dictionary_encode().indices)
        cells = f"{count:,}", *figures(label, entity), *(f"{part:.0f}" for part in cost[:3])
        print("|", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
