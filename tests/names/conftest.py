"""Every text in these tests is invented."""

import pyarrow as pa
import pytest

from ned_ops.document import DOCUMENTS
from ned_ops.names.casing import count_casing
from ned_ops.names.mentions import find_mentions
from ned_ops.settings.names import NamesSettings
from ned_ops.text.tokens import tokenize


@pytest.fixture(scope="session")
def find():
    """The mentions of some documents, as dicts with what each occurrence says in `said`."""

    def find(*documents, casing=None, **settings):
        rows = [d if isinstance(d, dict) else {"text": d} for d in documents]
        table = pa.Table.from_pylist(rows, DOCUMENTS)
        tokens = tokenize(table["text"])
        casing = count_casing(table, tokens) if casing is None else casing
        mentions = find_mentions(table, tokens, casing, NamesSettings(**settings)).to_pylist()
        for mention in mentions:
            places = zip(mention["starts"], mention["ends"], strict=True)
            mention["said"] = [rows[mention["doc"]]["text"][start:end] for start, end in places]
        return mentions

    return find


@pytest.fixture(scope="session")
def said(find):
    """For one document: what the occurrences of each name say."""
    return lambda document, **settings: {m["name"]: m["said"] for m in find(document, **settings)}
