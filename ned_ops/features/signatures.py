"""What is stored of each document and mention, so that no method reads a page again."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa

from ned_ops.arrays import Ragged, numbers
from ned_ops.text.hashing import features_of
from ned_ops.text.tokens import Tokens

VERSION = 1  # raise it when a signature changes, so that stored ones are made again

SIGNATURES = pa.schema(
    [
        ("names", pa.large_list(pa.uint32())),  # the feature of each mention's name_key
        ("name_counts", pa.large_list(pa.uint16())),  # its occurrences, at least 1
    ]
)
CONTEXTS = pa.schema([])


class Described(NamedTuple):
    signatures: pa.Table  # SIGNATURES, a row for each document
    contexts: pa.Table  # CONTEXTS, a row for each mention


def describe(documents: pa.Table, tokens: Tokens, mentions: pa.Table) -> Described:
    offsets = np.searchsorted(numbers(mentions["doc"]), np.arange(len(documents) + 1))
    occurrences = numbers(mentions["starts"].combine_chunks().value_lengths())
    names = Ragged(offsets, features_of(numbers(mentions["name_key"])))
    counts = Ragged(offsets, occurrences.clip(1, 0xFFFF).astype(np.uint16))
    signatures = pa.table([names.to_arrow(), counts.to_arrow()], schema=SIGNATURES)
    return Described(signatures, mentions.select([]))
