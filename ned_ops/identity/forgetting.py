"""Recognises forgotten pages, sites and names by their keyed hashes, and takes them out."""

import hmac
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise
from urllib.parse import unquote

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ned_ops.arrays import Array, Column
from ned_ops.text.hashing import combine
from ned_ops.text.tokens import tokenize

BLANK = "█"
_ADDRESS = re.compile(
    r"(?:[a-z][a-z\d+.-]*://)?(?:[^/@]*@)?(?:www\d?\.)?([^/:?#]*)(?::\d+)?([^#]*)", re.I
)
_PIECES = re.compile(r"""[^\s"'<>,;()\[\]{}]+""")


def page_hash(key: bytes, id_or_url: str) -> str:
    """A URL is the same page with or without its scheme, "www.", fragment or last slash."""
    text = id_or_url.strip()
    return _keyed(key, "page", "".join(_address(text)) if "://" in text else text)


def site_hash(key: bytes, site: str) -> str:
    return _keyed(key, "site", _address(site.strip())[0])


def name_hash(key: bytes, name: str) -> tuple[str, int, int]:
    """Its keyed hash, its number of words and its hint. Case and punctuation do not count."""
    words = tokenize(pa.array([name])).word
    hint = _hints(words, len(words))[0] if len(words) else 0
    return _keyed(key, "name", words.tobytes().hex()), len(words), int(hint)


class Forgetter:
    def __init__(self, key: bytes, items: Iterable[tuple[str, int, int]]) -> None:
        self._key = key
        self._hashes = set()
        self._hints: dict[int, list[int]] = defaultdict(list)  # by number of words
        for hashed, words, hint in items:
            self._hashes.add(hashed)
            self._hints[words].append(hint)
        self._has_addresses = bool(self._hints.pop(0, None))

    def documents(self, documents: pa.Table) -> pa.Table:
        """Without forgotten pages, and with forgotten names blanked in the rest. Returns the very
        same table if it holds none."""
        if (gone := self.whole_pages(documents)).any():
            documents = documents.filter(~gone)
        hits = self._find(documents["text"])
        if hits:
            spans = documents["spans"].to_pylist()
            for row, words in hits.items():
                spans[row] = spans[row] and [s for s in spans[row] if not _overlaps(s, words)]
            documents = _replace(documents, "spans", spans)
        documents = self._blank(documents, "text", hits)
        for column in ("title", "file", "position"):
            documents = self._blank(documents, column, self._find(documents[column]))
        # In JSON, a line break before a name would read as an "n" joined to it.
        unescaped = pc.replace_substring_regex(documents["extra"], r"\\.", "  ")
        documents = self._blank(documents, "extra", self._find(unescaped))
        links = pc.list_flatten(documents["links"]).unique()
        if bad := set(links.filter(self._addresses(links)).to_pylist()):
            lists = documents["links"].to_pylist()
            kept = [row and [link for link in row if link not in bad] for row in lists]
            documents = _replace(documents, "links", kept)
        return documents

    def whole_pages(self, documents: pa.Table) -> Array:
        """Those forgotten, on a forgotten site, or retrieved or addressed by a forgotten name."""
        gone = self._addresses(documents["doc_id"]) | self._addresses(documents["url"])
        gone[list(self._find(documents["query"]))] = True
        return gone

    def rejects(self, rejects: pa.Table) -> pa.Table:
        """A reject keeps its row, as the counts must add up, but not what it says of them."""
        for column in ("file", "position", "detail"):
            if (tainted := self.tainted(rejects[column])).any():
                values = rejects[column].to_pylist()
                rejects = _replace(
                    rejects, column, np.where(tainted, "(forgotten)", values).tolist()
                )
        return rejects

    def tainted(self, texts: Column) -> Array:
        """Which texts hold a forgotten name, or the id or address of a forgotten page."""
        found = np.zeros(len(texts), bool)
        found[list(self._find(texts))] = True
        for row, text in enumerate(texts.to_pylist() if self._has_addresses else ()):
            found[row] |= any(map(self._is_forgotten, _PIECES.findall(text or "")))
        return found

    def _addresses(self, addresses: Column) -> Array:
        texts = [text or "" for text in addresses.to_pylist()]
        found = np.array([self._has_addresses and self._is_forgotten(t) for t in texts], bool)
        found[list(self._find(pa.array(map(unquote, texts), pa.string())))] = True
        return found

    def _is_forgotten(self, address: str) -> bool:
        labels = _address(address)[0].split(".") if "://" in address else []
        sites = (site_hash(self._key, ".".join(labels[n:])) for n in range(len(labels)))
        return not self._hashes.isdisjoint((page_hash(self._key, address), *sites))

    def _find(self, texts: Column) -> dict[int, list[tuple[int, int]]]:
        """For each text that has any, where the words of forgotten names start and end."""
        hits: dict[int, list[tuple[int, int]]] = defaultdict(list)
        if not self._hints:
            return hits
        tokens = tokenize(texts)
        for size, hints in self._hints.items():
            for first in np.flatnonzero(np.isin(_hints(tokens.word, size), hints)).tolist():
                row = int(np.searchsorted(tokens.offsets, first, "right")) - 1
                phrase = slice(first, first + size)
                hashed = _keyed(self._key, "name", tokens.word[phrase].tobytes().hex())
                if phrase.stop <= tokens.offsets[row + 1] and hashed in self._hashes:
                    hits[row] += zip(
                        tokens.start[phrase].tolist(), tokens.end[phrase].tolist(), strict=True
                    )
        return hits

    @staticmethod
    def _blank(table: pa.Table, column: str, hits: dict[int, list[tuple[int, int]]]) -> pa.Table:
        if not hits:
            return table
        texts = table[column].to_pylist()
        for row, words in hits.items():
            texts[row] = "".join(_blanked(texts[row], words))
        return _replace(table, column, texts)


def _blanked(text: str, words: list[tuple[int, int]]) -> Iterator[str]:
    """A mark for each character, so that other names keep their offsets."""
    for (_, done), (start, end) in pairwise([(0, 0), *sorted(set(words)), (len(text), len(text))]):
        yield text[done:start] + BLANK * (end - start)


def _overlaps(span: dict[str, int], words: list[tuple[int, int]]) -> bool:
    return any(span["start"] < end and start < span["end"] for start, end in words)


def _replace(table: pa.Table, column: str, values: list[object]) -> pa.Table:
    field = table.schema.field(column)
    return table.set_column(
        table.schema.get_field_index(column), field, pa.array(values, field.type)
    )


def _hints(words: Array, size: int) -> Array:
    """Of each run of `size` words."""
    runs = max(len(words) - size + 1, 0)
    state = np.zeros(runs, np.int64)
    for step in range(size):
        state = combine(state, words[step : step + runs].astype(np.int64))
    return state & 0xFFFF


def _address(url: str) -> tuple[str, str]:
    parts = _ADDRESS.match(url)
    assert parts, "every part is optional"
    return parts[1].lower().rstrip("."), unquote(parts[2]).rstrip("/")


def _keyed(key: bytes, kind: str, text: str) -> str:
    return hmac.digest(key, f"{kind} {text}".encode(errors="replace"), "sha256")[:16].hex()
