"""Pages in which the chosen tagger can find no names, because their script has no capitals."""

import numpy as np
import pyarrow as pa

from ned_ops.arrays import Array, numbers
from ned_ops.settings.names import NamesSettings
from ned_ops.text.tokens import CAPITAL, LOWER, UNCASED, Tokens


def unreadable(documents: pa.Table, tokens: Tokens, settings: NamesSettings | None = None) -> Array:
    """For each document: it goes to the built-in tagger, yet most of its words have no case."""

    def count(flags: int) -> Array:
        words = np.flatnonzero(tokens.shape & flags)
        return np.diff(np.searchsorted(words, tokens.offsets))

    searched = numbers(documents["spans"].is_null())
    if not searched.any():
        return searched
    settings = settings or NamesSettings()
    built_in = [
        settings.tagger_for(code) == "builtin" for code in documents["language"].to_pylist()
    ]
    return searched & np.array(built_in) & (count(UNCASED) > count(LOWER | CAPITAL))
