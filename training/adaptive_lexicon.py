"""Rebuilds the lexicon of `adaptive` from documents whose names recur. Then retrain.

python -m training.adaptive_lexicon INPUT... [--skip GOLD]... [-o FOLDER]

Needs scikit-learn and WordLlama, whose vectors are the starting point.
"""

import argparse
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import scipy.sparse as sp
from safetensors.numpy import load_file
from tokenizers import Tokenizer

from ned_ops.arrays import Array, group_offsets, numbers, ragged
from ned_ops.features.signatures import describe
from ned_ops.lake.slices import Pair, concatenate
from ned_ops.methods.adaptive import windows
from ned_ops.methods.adaptive.lexicon import DATA, SLOT_SHIFT
from ned_ops.methods.adaptive.weights import first_words
from ned_ops.names.casing import count_casing
from ned_ops.names.folding import fold
from ned_ops.names.mentions import find_mentions
from ned_ops.readers.batches import read_batches
from ned_ops.readers.files import find_files
from ned_ops.readers.gold import read_gold
from ned_ops.settings.names import NamesSettings
from ned_ops.settings.read import ReadSettings
from ned_ops.text.tokens import tokenize
from training.word_vectors import learn_vectors, quantise

LEARNT, SHIPPED = 60_000, 32_000  # the commonest words; the shipped codes fill just under 1 MiB
MOST_PER_NAME = 40


def read(inputs: list[str]) -> tuple[Pair, dict[int, str]]:
    """Signatures and mentions, and a spelling of each word."""
    pairs, spellings = [], dict[int, str]()
    for batch in read_batches(find_files(inputs, ReadSettings()), ReadSettings()):
        documents, tokens = batch.documents, tokenize(batch.documents["text"])
        mentions = find_mentions(
            documents, tokens, count_casing(documents, tokens), NamesSettings()
        )
        signatures, contexts = describe(documents, tokens, mentions)
        mentions = mentions.select(["doc", "name", "name_key"]).append_column(
            "positions", contexts["positions"]
        )
        pairs.append((signatures.select(["words", "sequence"]), mentions))
        words = pa.array(tokens.word).dictionary_encode()
        last, texts = np.zeros(len(words.dictionary), np.int64), documents["text"].to_pylist()
        last[numbers(words.indices)] = np.arange(len(words))
        for at, doc in zip(last, np.searchsorted(tokens.offsets, last, "right") - 1, strict=True):
            spellings.setdefault(
                int(tokens.word[at]), texts[doc][tokens.start[at] : tokens.end[at]]
            )
    return concatenate(pairs), spellings


def recurring(mentions: pa.Table, random: np.random.Generator) -> tuple[pa.Table, Array]:
    """Some mentions of each name that has several, and for each of them another's row."""
    keys, order = numbers(mentions["name_key"]), random.permutation(len(mentions))
    order = order[np.argsort(keys[order], kind="stable")]
    bounds = group_offsets(keys[order])
    sizes = np.diff(bounds)
    rank = np.arange(len(order)) - bounds[:-1].repeat(sizes)
    order = order[(sizes.repeat(sizes) > 1) & (rank < MOST_PER_NAME)]
    bounds, mate = group_offsets(keys[order]), np.arange(len(order)) + 1
    mate[bounds[1:] - 1] = bounds[:-1]
    return mentions.take(order), mate


def general_vectors(words: list[str]) -> Array:
    """The sum of WordLlama's vectors for each word's pieces."""
    package = find_spec("wordllama")
    if not package or not package.origin:
        raise SystemExit("Install wordllama first.")
    folder = Path(package.origin).parent
    pieces = Tokenizer.from_file(str(folder / "tokenizers" / "l2_supercat_tokenizer_config.json"))
    (table,) = load_file(folder / "weights" / "l2_supercat_256.safetensors").values()
    encoded = pieces.encode_batch(words, add_special_tokens=False)
    return np.array([table[word.ids].sum(axis=0, dtype=np.float32) for word in encoded])


def build(inputs: list[str], skipped: list[str], folder: Path) -> None:
    random = np.random.default_rng(0)
    (signatures, mentions), spellings = read(inputs)
    if skipped:
        names = pc.unique(fold(read_gold(skipped)["name"]))
        mentions = mentions.filter(pc.invert(pc.is_in(fold(mentions["name"]), names)))
    mentions, mate = recurring(mentions, random)

    words, sequence = ragged(signatures["words"]), ragged(signatures["sequence"])
    features, column, holders = np.unique(words.values, return_inverse=True, return_counts=True)
    common = np.argsort(-holders, kind="stable")
    common = common[np.sort(np.unique(features[common] >> SLOT_SHIFT, return_index=True)[1])][
        :LEARNT
    ]
    share = holders / len(signatures)
    rarity = -np.log(share).astype(np.float32)[column]

    def matrix(weights: Array, columns: Array, offsets: Array) -> sp.csr_array:
        return sp.csr_array((weights, columns, offsets), (len(offsets) - 1, len(features)))[
            :, common
        ]

    counts, doc = windows.count_words(words.offsets, *sequence), numbers(mentions["doc"])
    pages = matrix(rarity * (1 + np.log(counts)), column, words.offsets)
    own = first_words(mentions["name"])
    near = windows.word_windows(words, *sequence, doc, *ragged(mentions["positions"]), own)
    contexts = matrix(near.nearness * rarity[near.entries], column[near.entries], near.offsets)
    general = general_vectors([spellings[feature] for feature in features[common].tolist()])
    vectors = learn_vectors(pages, contexts, doc, mate, general, random)

    codes, codebooks, lengths = quantise(vectors[:SHIPPED], random)
    known = {
        "features": features[common[:SHIPPED]],
        "share": share[common[:SHIPPED]].astype(np.float16),
    }
    np.save(folder / "word-codes.npy", codes)
    np.savez(
        folder / "lexicon.npz", allow_pickle=False, codebooks=codebooks, lengths=lengths, **known
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("inputs", nargs="+")
    parser.add_argument("--skip", action="append", default=[], help="Learn from none of its names.")
    parser.add_argument("-o", "--output", type=Path, default=DATA)
    arguments = parser.parse_args()
    build(arguments.inputs, arguments.skip, arguments.output)
