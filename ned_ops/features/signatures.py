"""What is stored of each document and mention, so that no method reads a page again."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ned_ops.arrays import Ragged, numbers
from ned_ops.features.addresses import email_features, link_features, site_features
from ned_ops.features.occurrences import locate, name_lists
from ned_ops.features.regions import find_regions
from ned_ops.features.words import index_words, title_forms
from ned_ops.text.hashing import features_of
from ned_ops.text.tokens import Tokens

VERSION = 9  # raise it when a signature changes, so that stored ones are made again

TYPES = ("other", "person", "organisation", "place")  # `name_types` holds indices into these
MOST_POSITIONS = 8  # a mention's first occurrences stand for the rest

_FEATURES = pa.large_list(pa.uint32())
SIGNATURES = pa.schema(
    [
        ("names", _FEATURES),  # the feature of each mention's name_key
        ("name_counts", pa.large_list(pa.uint16())),  # its occurrences, at least 1
        ("name_types", pa.large_list(pa.uint8())),
        ("name_positions", pa.large_list(pa.int32())),  # in `sequence`, of its first; else -1
        ("name_standards", _FEATURES),  # the feature of its standard_key
        ("name_tokens", _FEATURES),  # the given and family name of each person
        ("words", _FEATURES),  # distinct content words
        ("sequence", pa.large_list(pa.uint16())),  # the text's content words, as indices of those
        ("length", pa.int32()),  # in words, stop words included
        ("title_words", _FEATURES),
        ("title_stems", _FEATURES),
        ("title_prefixes", _FEATURES),  # title words cut to four letters
        ("site", pa.uint32()),  # 0 if unknown
        ("links", _FEATURES),
        ("emails", _FEATURES),
        ("lists", _FEATURES),  # one feature for each run of three or more names
    ]
)
CONTEXTS = pa.schema(
    [
        ("positions", pa.large_list(pa.int32())),  # in `sequence`, where its occurrences start
        ("own_list", pa.uint32()),  # the first of its document's `lists` that it is in; else 0
        ("region", pa.uint32()),  # that its document writes after a place's name; else 0
    ]
)


class Described(NamedTuple):
    signatures: pa.Table  # SIGNATURES, a row for each document
    contexts: pa.Table  # CONTEXTS, a row for each mention


def describe(documents: pa.Table, tokens: Tokens, mentions: pa.Table) -> Described:
    words, occurrences = index_words(tokens), locate(tokens, mentions)
    name_keys = numbers(mentions["name_key"])
    lists, own_list = name_lists(tokens, occurrences, name_keys)

    found = np.diff(occurrences.offsets)
    earliest = occurrences.offsets[:-1][found > 0]
    first_position = np.full(len(mentions), -1, np.int32)
    first_position[found > 0] = words.position[occurrences.first[earliest]]
    rank = np.arange(len(occurrences.first)) - occurrences.offsets[occurrences.mention]
    positions = Ragged(
        np.concatenate(([0], np.cumsum(found.clip(max=MOST_POSITIONS)))),
        words.position[occurrences.first[rank < MOST_POSITIONS]],
    )

    offsets = np.searchsorted(numbers(mentions["doc"]), np.arange(len(documents) + 1))
    counts = numbers(pc.list_value_length(mentions["starts"])).clip(1, 0xFFFF).astype(np.uint16)
    types = numbers(pc.index_in(mentions["type"], pa.array(TYPES)).fill_null(0)).astype(np.uint8)
    standards = features_of(numbers(mentions["standard_key"]))
    of_names = (features_of(name_keys), counts, types, first_position, standards)
    parts = np.column_stack([numbers(mentions[part]) for part in ("name_given", "name_family")])
    person, part = np.nonzero((parts > 0) & (types == TYPES.index("person"))[:, None])
    signatures = [
        *(Ragged(offsets, values).to_arrow() for values in of_names),
        Ragged(np.searchsorted(person, offsets), parts[person, part]).to_arrow(),
        words.distinct.to_arrow(),
        words.sequence.to_arrow(),
        np.diff(tokens.offsets).astype(np.int32),
        *(form.to_arrow() for form in title_forms(documents["title"])),
        site_features(documents["site"]),
        link_features(documents["url"], documents["links"]).to_arrow(),
        email_features(tokens).to_arrow(),
        lists.to_arrow(),
    ]
    regions = find_regions(tokens, occurrences, types == TYPES.index("place"))
    contexts = [positions.to_arrow(), own_list, regions]
    return Described(pa.table(signatures, schema=SIGNATURES), pa.table(contexts, schema=CONTEXTS))
