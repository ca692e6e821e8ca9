"""Invented pages about namesakes, for tests."""

import json
import random
import re

TOPICS = {
    "potter": (
        ["Kiln Yard", "Ottilie Brandvold", "Stoneware Guild", "Harrowmere", "Glaze Fair"],
        "clay glaze kiln wheel firing stoneware bowls studio ceramics porcelain slip vases",
    ),
    "pilot": (
        ["Skylark Air", "Tobias Renquist", "Fenwick Aerodrome", "Port Calder", "Aviators Union"],
        "cockpit runway flight altitude aircraft landing captain airline route engines cargo fuel",
    ),
    "judge": (
        ["Marlow Court", "Imogen Thackeray", "Bar Council", "Eastwick", "Law Review"],
        "verdict appeal statute trial ruling jury counsel bench hearing sentence witness law",
    ),
}
NAME = "Alex Rivera"


def annotated(doc_id, marked, **fields):
    """A document from text with its names in [brackets]."""
    text, spans = "", []
    for n, piece in enumerate(re.split(r"[\[\]]", marked)):
        if n % 2:
            spans.append({"start": len(text), "end": len(text) + len(piece)})
        text += piece
    return {"id": doc_id, "text": text, "spans": spans, **fields}


def page(topic, number, name=NAME, **fields):
    """Any two pages on one topic share a name, and pages on different topics share none."""
    rng = random.Random(f"{topic} {number}")
    names, words = TOPICS[topic]
    sentences = [
        f"[{who}] {' '.join(rng.choices(words.split(), k=9))}."
        for who in [name, *rng.sample(names, 4)]
    ]
    url = f"https://{topic}{number % 3}.example.org/{number}"
    return annotated(f"{topic}-{number}", " ".join(sentences), **{"url": url, **fields})


def pages(numbers, topics=tuple(TOPICS), name=NAME):
    return [page(topic, number, name) for topic in topics for number in numbers]


def write(path, documents):
    path.parent.mkdir(parents=True, exist_ok=True)
    lines = (d if isinstance(d, str) else json.dumps(d) for d in documents)
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    return path


def ids(lake, name=NAME):
    """Each document's entity for a name."""
    return {r["doc_id"]: r["entity_id"] for r in lake.table().to_pylist() if r["name"] == name}


def grouping(lake):
    """The entities as sets of mentions, whatever their ids."""
    groups = {}
    for row in lake.table().to_pylist():
        groups.setdefault(row["entity_id"], set()).add((row["crawl"], row["doc_id"], row["name"]))
    return {frozenset(group) for group in groups.values()}
