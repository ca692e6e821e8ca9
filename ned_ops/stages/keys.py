"""The 64-bit keys that stages join on. Each follows from content, never from file order."""

import numpy as np
import pyarrow as pa

from ned_ops.arrays import Array, Column, numbers
from ned_ops.text.hashing import combine, keys_of


def page_keys(documents: pa.Table) -> Array:
    """A page is one version of a document: crawled again unchanged, it is the same page."""
    return combine(keys_of(documents["doc_id"]), numbers(documents["content_hash"]))


def mention_keys(doc_id: Column, name_key: Array, sense: Array | int = 0) -> Array:
    """The same in every crawl and every version of the document."""
    return combine(keys_of(doc_id), name_key ^ np.asarray(sense, np.int64))


def salt(release: int) -> int:
    """New clusters and entities are named after a mention, XOR this: so no id is used twice."""
    return int(keys_of(pa.array([f"release {release}"]))[0])
