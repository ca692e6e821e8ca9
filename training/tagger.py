"""Rebuilds ned_ops/names/weights from Wikipedia and from passages that `label_text` labelled.

python -m training.tagger --data FOLDER wikipedia.jsonl web.jsonl
"""

import argparse
import json
import random
import re
import string
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from ned_ops.arrays import Array
from ned_ops.names.casing import CASING, casing_table
from ned_ops.names.lookup import table_of
from ned_ops.names.taggers.builtin import BuiltinTagger
from ned_ops.names.taggers.cues import Lexicon
from ned_ops.names.taggers.external import mended
from ned_ops.names.texts import Spans
from ned_ops.names.version import WEIGHTS
from ned_ops.names.vocabulary import Vocabulary, vocabulary_with
from training.corpora import LABELLED_FILES, wikipedia
from training.fit import examples, fit
from training.lexicon import Articles, Entries, articles, phrase_entries, take_census, word_entries
from training.roles import learn_roles

Passage = dict[str, Any]
HEADLINES = 0.25  # the share of passages that also yield headlines
FOREIGN = 0.15  # the share that also appears in an unknown language
SURE = 0.8  # the least score at which the teacher is believed
_SMALL_WORDS = frozenset(("a", "an", "and", "at", "for", "in", "of", "on", "the", "to", "s"))


def read_passages(paths: Sequence[Path]) -> pa.Table:
    chance, passages = random.Random(0), []
    for path in paths:
        for passage in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
            passage = cleaned(passage)
            passages.append(passage)
            if chance.random() < HEADLINES:
                passages.extend(headlines(passage, chance))
            if chance.random() < FOREIGN:
                passages.append(enciphered(passage, chance.randrange(26)))
    return pa.Table.from_pylist(passages)


def cleaned(passage: Passage) -> Passage:
    """Whole names, of which those that the teacher was unsure of lose their label."""
    text, pieces = passage["text"], passage["spans"]
    names = mended(text, [(piece["start"], piece["end"], piece["label"]) for piece in pieces])
    spans: list[dict[str, Any]] = []
    for start, end, label in names:
        scores = [p["score"] for p in pieces if p["start"] < end and p["end"] > start]
        sure = sum(scores) / len(scores) >= SURE
        if (
            spans
            and text[spans[-1]["end"] : start] == " "
            and label != "MISC" != spans[-1]["label"]
        ):
            sure = spans[-1]["label"] = None  # most likely one name, broken in two
        spans.append({"start": start, "end": end, "label": label if sure else None})
    return {"text": text, "spans": spans}


def headlines(passage: Passage, chance: random.Random) -> Iterator[Passage]:
    """Short clauses in title case or capitals, with the names that they had in plain prose."""
    for clause in re.finditer(r"[^\n,;:(]+?(?=[\n,;:(]|(?<=[a-z]{3})\. )", passage["text"]):
        start, end = clause.span()
        names = [name for name in passage["spans"] if name["start"] < end and name["end"] > start]
        cut = any(name["start"] < start or name["end"] > end for name in names)
        if cut or not 2 <= len(re.findall(r" [a-z]+", clause[0])) <= 9:
            continue
        style = chance.random()
        spared = _SMALL_WORDS if style < 0.5 else {"s"}
        words = re.split(r"(\W+)", clause[0])
        text = "".join(word if word in spared else word[:1].upper() + word[1:] for word in words)
        text = text.upper() if style > 0.8 else text
        if len(text) == end - start:
            moved = [{**n, "start": n["start"] - start, "end": n["end"] - start} for n in names]
            yield {"text": text, "spans": moved}


def enciphered(passage: Passage, shift: int) -> Passage:
    """The passage in words that no lexicon has, so that casing and shape alone must tell."""
    letters = "".join(chr(ord("ա") + (at + shift) % 26) for at in range(26))
    cipher = str.maketrans(string.ascii_letters, letters + letters.upper())
    # Names with a lower-case word cannot be candidates once that word is unknown.
    spans = [
        {**name, "label": None}
        if re.search(r" [a-z]", passage["text"][name["start"] : name["end"]])
        else name
        for name in passage["spans"]
    ]
    return {"text": passage["text"].translate(cipher), "spans": spans}


def train(passages: pa.Table, entries: Sequence[Entries], vocabulary: Vocabulary) -> BuiltinTagger:
    lexicon = Lexicon(*(table_of(*some) for some in entries))
    return BuiltinTagger(fit(examples(passages, lexicon, vocabulary)), lexicon, vocabulary)


def read_with(tagger: BuiltinTagger, files: Sequence[Articles]) -> tuple[list[Spans], list[Array]]:
    """The names that a tagger finds in each file, and the types that it gives the links."""
    casing = casing_table(CASING.empty_table())
    names = [tagger.tag(f.texts, np.ones(len(f.texts.strings), np.bool_), casing) for f in files]
    return names, [tagger.classify(*file, casing) for file in files]


def save(folder: Path, weights: Array, entries: Sequence[Entries], roles: Entries) -> None:
    np.savez_compressed(folder / "tagger.npz", weights=weights)
    np.savez_compressed(folder / "roles.npz", words=roles[0], roles=roles[1])
    for name, (keys, values) in zip(Lexicon._fields, entries, strict=True):
        # Byte by byte, as the high bytes of small numbers then compress to nothing.
        pairs = np.column_stack((np.diff(keys, prepend=0), values)).astype("<u4")
        np.savez_compressed(folder / f"{name}.npz", planes=pairs.view(np.uint8).T.copy())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("passages", type=Path, nargs="+")
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("-o", "--output", type=Path, default=WEIGHTS)
    options = parser.parse_args()
    passages, files = read_passages(options.passages), list(map(articles, wikipedia(options.data)))
    census = take_census(files)
    # Weights are fitted with a lexicon of other articles than the passages', as users' text is.
    others = slice(LABELLED_FILES, None)

    entries = word_entries(census, files[others]), phrase_entries(files[others])
    nothing = np.zeros(0, np.uint32)
    names, types = read_with(train(passages, entries, vocabulary_with(nothing, nothing)), files)
    roles = learn_roles([file.texts for file in files], names)

    def typed(some: slice) -> tuple[Entries, Entries]:
        words = word_entries(census, files[some], names[some])
        return words, phrase_entries(files[some], types[some])

    tagger = train(passages, typed(others), vocabulary_with(*roles))
    save(options.output, tagger.weights, typed(slice(None)), roles)


if __name__ == "__main__":
    main()
