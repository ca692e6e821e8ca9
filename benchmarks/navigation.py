"""What removing navigation and site-wide boilerplate takes from real pages, and what it spares.

python -m benchmarks.navigation --data FOLDER

The context of a query is the words within 250 characters of each use of its family name, in the
text with nothing removed. "No query" reads the same pages as a plain crawl would bring them.
"""

import argparse
import re
from collections import Counter
from pathlib import Path

import duckdb
import pyarrow as pa

from benchmarks.formats import read
from ned_ops.pages.boilerplate import blank, paragraphs
from ned_ops.pages.query import query_pattern
from ned_ops.resources import query
from ned_ops.settings.read import ReadSettings

WINDOW = 250


def without_boilerplate(documents: pa.Table) -> pa.Table:
    with duckdb.connect() as connection:
        connection.register("paragraphs", paragraphs(documents))
        return blank(documents, connection.sql(query("survey/boilerplate")).to_arrow_table())


def context(text: str, name: re.Pattern[str]) -> Counter[str]:
    near = bytearray(len(text))
    for use in name.finditer(text):
        start, end = max(use.start() - WINDOW, 0), min(use.end() + WINDOW, len(text))
        near[start:end] = b"\1" * (end - start)
    return Counter(word[0] for word in re.finditer(r"\w+", text) if near[word.start()])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    path = parser.parse_args().data / "benchmarks" / "web-people" / "documents.jsonl.zst"
    whole = read(path, settings=ReadSettings(keep_navigation=True))[0]
    names = [query_pattern(name) or re.compile("(?!)") for name in whole["query"].to_pylist()]
    contexts = list(map(context, whole["text"].to_pylist(), names, strict=True))
    words = sum(len(text.split()) for text in whole["text"].to_pylist())
    print(f"{sum(map(bool, contexts))} of {len(whole)} pages name their query")
    print(f"{'removed':34} words kept  pages that lose the name  context kept")
    for label, settings in (("", None), (", no query", ReadSettings(columns={"query": "none"}))):
        cleaned = read(path, settings=settings)[0]
        for step, table in (
            ("navigation", cleaned),
            ("and boilerplate", without_boilerplate(cleaned)),
        ):
            texts = table["text"].to_pylist()
            after = list(map(context, texts, names, strict=True))
            pairs = list(zip(contexts, after, strict=True))
            lost = sum(bool(old) and not new for old, new in pairs)
            kept = sum((old & new).total() for old, new in pairs) / sum(c.total() for c in contexts)
            share = sum(len(text.split()) for text in texts) / words
            print(f"{step + label:34} {share:10.1%} {lost:25} {kept:13.1%}")


if __name__ == "__main__":
    main()
