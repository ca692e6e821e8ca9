"""Signatures of invented documents, made the way the extract stage makes them."""

import pyarrow as pa

from ned_ops.document import DOCUMENTS
from ned_ops.features.signatures import describe
from ned_ops.names.casing import count_casing
from ned_ops.names.mentions import find_mentions
from ned_ops.settings.names import NamesSettings
from ned_ops.text.tokens import tokenize


def described(records):
    """Signatures, and mentions with their contexts."""
    documents = pa.Table.from_pylist([{"doc_id": r.get("id"), **r} for r in records], DOCUMENTS)
    tokens = tokenize(documents["text"])
    mentions = find_mentions(documents, tokens, count_casing(documents, tokens), NamesSettings())
    signatures, contexts = describe(documents, tokens, mentions)
    for name in contexts.column_names:
        mentions = mentions.append_column(name, contexts[name])
    return signatures, mentions


def features(text):
    return tokenize(pa.array([text])).word.tolist()
