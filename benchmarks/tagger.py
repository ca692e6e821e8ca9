"""The built-in tagger beside spaCy: F on each document's set of names, types, and speed.

python -m benchmarks.tagger --data FOLDER
"""

import argparse
import time
import zlib
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from ned_ops.names.casing import count_casing
from ned_ops.names.folding import fold
from ned_ops.names.mentions import find_mentions
from ned_ops.names.types import TYPES, is_name, types_of
from ned_ops.settings.names import NamesSettings
from ned_ops.text.tokens import tokenize
from training.corpora import read, web

SETS = {"WikiGold": "wikigold.conll.txt", "Universal NER dev": "en_ewt-ud-dev.iob2"}
Names = list[dict[str, str]]  # for each document, the type of each folded name


def is_held_out(text: str) -> bool:
    """Two documents in three. The tagger's settings were chosen on the others."""
    return zlib.crc32("".join(text.split()).encode()) % 3 > 0


def name_sets(texts: list[str], spans: list[list[dict[str, Any]]]) -> Names:
    sets = []
    for text, its in zip(texts, spans, strict=True):
        its = [span for span in its if is_name(span["label"])]
        names = fold(pa.array([text[span["start"] : span["end"]] for span in its], pa.string()))
        kinds = types_of(pa.array([span["label"] for span in its], pa.string())).argmax(axis=1)
        sets.append(
            {name: TYPES[kind] for name, kind in zip(names.to_pylist(), kinds, strict=True)}
        )
    return sets


def without_spans(documents: pa.Table) -> pa.Table:
    column = documents.schema.get_field_index("spans")
    return documents.set_column(column, "spans", pa.nulls(len(documents), documents["spans"].type))


def mentions(documents: pa.Table) -> pa.Table:
    """All that a run does for names, from text to parsed and linked mentions."""
    tokens = tokenize(documents["text"])
    return find_mentions(documents, tokens, count_casing(documents, tokens), NamesSettings())


def our_spans(documents: pa.Table) -> list[list[dict[str, Any]]]:
    spans: list[list[dict[str, Any]]] = [[] for _ in range(len(documents))]
    for row in mentions(documents).select(["doc", "type", "starts", "ends"]).to_pylist():
        for start, end in zip(row["starts"], row["ends"], strict=True):
            spans[row["doc"]].append({"start": start, "end": end, "label": row["type"]})
    return spans


def exported_names(documents: pa.Table) -> Names:
    """As `ned-ops export` lists them: a short form that joined its long form is not among them."""
    found, sets = mentions(documents), [dict[str, str]() for _ in range(len(documents))]
    columns = found["doc"], fold(found["name"]), found["type"]
    for doc, name, kind in zip(*(column.to_pylist() for column in columns), strict=True):
        sets[doc][name] = kind
    return sets


def spacy_spans(pipeline: Any, texts: list[str]) -> list[list[dict[str, Any]]]:
    """A leading "the" and a possessive are spaCy's convention, not errors, so they come off."""

    def trimmed(name: Any) -> dict[str, Any]:
        name, label = name[len(name) > 1 and name[0].text == "the" :], name.label_
        name = name[: len(name) - (len(name) > 1 and name[-1].text in ("'s", "’s"))]
        return {"start": name.start_char, "end": name.end_char, "label": label}

    return [[trimmed(name) for name in doc.ents] for doc in pipeline.pipe(texts)]


def tally(found: Names, gold: Names) -> np.ndarray:
    """For each document: names in both, found, in the gold, and in both with the same type."""
    has_other = any("other" in names.values() for names in gold)
    rows = []
    for ours, theirs in zip(found, gold, strict=True):
        ours = {name: kind for name, kind in ours.items() if has_other or kind != "other"}
        both = ours.keys() & theirs.keys()
        rows.append((len(both), len(ours), len(theirs), sum(ours[n] == theirs[n] for n in both)))
    return np.array(rows)


def report(label: str, counts: np.ndarray) -> None:
    both, found, gold, typed = counts.sum(axis=0)
    samples = np.random.default_rng(0).choice(counts, (1000, len(counts))).sum(axis=1)
    low, high = np.quantile(2 * samples[:, 0] / (samples[:, 1] + samples[:, 2]), (0.025, 0.975))
    print(
        f"  {label:<22} P {both / found:.3f}  R {both / gold:.3f}"
        f"  F {2 * both / (found + gold):.3f} ({low:.3f} to {high:.3f})  types {typed / both:.3f}"
    )


def megabytes_a_second(work: Callable[[], object], documents: pa.Table) -> float:
    """By CPU time, the better of two runs, so that compiling and loading do not count."""
    seconds = []
    for _ in range(2):
        began = time.process_time()
        work()
        seconds.append(time.process_time() - began)
    return sum(len(text.encode()) for text in documents["text"].to_pylist()) / 1e6 / min(seconds)


def main() -> None:
    import spacy

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--split", choices=["held-out", "tuning", "all"], default="held-out")
    options = parser.parse_args()
    peer = spacy.load("en_core_web_sm")

    for title, file in SETS.items():
        documents = read(options.data / "formats/annotated" / file)
        texts, labelled = documents["text"].to_pylist(), documents["spans"].to_pylist()
        held_out = np.array(list(map(is_held_out, texts)))
        split = {"held-out": held_out, "tuning": ~held_out, "all": held_out | True}[options.split]
        unlabelled = [[{**span, "label": None} for span in spans] for spans in labelled]
        given = without_spans(documents).drop_columns("spans")
        given = given.append_column("spans", pa.array(unlabelled, documents["spans"].type))
        print(f"{title}: {split.sum()} of {len(texts)} documents ({options.split})")
        gold = name_sets(texts, labelled)
        for label, found in (
            ("built-in", name_sets(texts, our_spans(without_spans(documents)))),
            ("built-in, as exported", exported_names(without_spans(documents))),
            ("spaCy", name_sets(texts, spacy_spans(peer, texts))),
        ):
            report(label, tally(found, gold)[split])
        pairs = zip(exported_names(given), gold, strict=True)
        right = np.array([(len(ours.items() & its.items()), len(its)) for ours, its in pairs])
        print(f"  types of given spans without labels: {np.divide(*right[split].sum(axis=0)):.3f}")

    pages = web(options.data, "web-people")
    sample = pages.take(np.arange(0, len(pages), 40))
    peer.select_pipes(enable=["ner"])
    ours = megabytes_a_second(partial(mentions, pages), pages)
    theirs = megabytes_a_second(partial(spacy_spans, peer, sample["text"].to_pylist()), sample)
    print(f"Web pages, MB/s a core: built-in {ours:.1f}, spaCy {theirs:.3f}: {ours / theirs:.0f}x")


if __name__ == "__main__":
    main()
