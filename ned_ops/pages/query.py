"""Whether a piece of a page names the page's query, and so is evidence wherever it stands."""

import re
from functools import lru_cache

_SUFFIXES = frozenset(("jr", "sr", "ii", "iii", "inc", "ltd", "corp", "co"))


@lru_cache(maxsize=1024)
def query_pattern(query: str | None) -> re.Pattern[str] | None:
    """Finds the word that pages are least likely to leave out: the family name, for a person."""
    words = re.findall(r"\w+", (query or "").partition(",")[0])
    word = next((word for word in reversed(words) if word.lower() not in _SUFFIXES), None)
    if word is None:
        return None
    edges = r"(?<![^\W\d_]){}(?![^\W\d_])" if word.lower() != word.upper() else "{}"
    return re.compile(edges.format(re.escape(word)), re.IGNORECASE)
