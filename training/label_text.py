"""Has a large tagger label varied text, for the built-in tagger to learn from.

python -m training.label_text --data FOLDER --source wikipedia -o wikipedia.jsonl
"""

import argparse
import json
import random
from collections.abc import Iterator
from itertools import accumulate, islice
from pathlib import Path
from typing import Any

import torch
from transformers import pipeline

from training.corpora import LABELLED_FILES, web, wikipedia

TEACHER = "dslim/distilbert-NER"
PASSAGE_CHARACTERS = 900


def passage(text: str, chance: random.Random) -> list[str]:
    """Whole sentences from the top of a page, or as often from anywhere in it."""
    lines = [line for line in text.split("\n") if line.strip()]
    first = chance.randrange(len(lines)) if lines and chance.random() < 0.5 else 0
    kept = "\n".join(lines[first:])
    if len(kept) > PASSAGE_CHARACTERS:
        kept = kept[: 1 + max(kept.rfind(stop, 0, PASSAGE_CHARACTERS) for stop in (". ", "\n"))]
    return kept.strip().split("\n") if kept.strip() else []


def labelled(passages: Iterator[list[str]]) -> Iterator[dict[str, Any]]:
    tag = pipeline(
        "token-classification", TEACHER, aggregation_strategy="first", dtype=torch.bfloat16
    )
    while group := list(islice(passages, 200)):
        lines = sorted({line for lines in group for line in lines}, key=lambda x: (len(x), x))
        found = dict(zip(lines, tag(lines, batch_size=16), strict=True))
        for lines in group:
            starts = accumulate((len(line) + 1 for line in lines), initial=0)
            spans = [
                {
                    "start": start + name["start"],
                    "end": start + name["end"],
                    "label": name["entity_group"],
                    "score": round(float(name["score"]), 3),
                }
                for line, start in zip(lines, starts, strict=False)
                for name in found[line]
            ]
            yield {"text": "\n".join(lines), "spans": spans}


def wikipedia_texts(data: Path) -> list[str]:
    files = islice(wikipedia(data), LABELLED_FILES)
    return [text for table in files for text in table["text"].to_pylist()]


def web_texts(data: Path) -> list[str]:
    """Web pages twice over, and a share of the search results and citations."""
    texts = []
    for name, step, times in (("web-people", 1, 2), ("snippets", 2, 1), ("authors", 6, 1)):
        pages = web(data, name).select(["title", "text"]).to_pylist()[::step]
        texts += [f"{page['title'] or ''}\n{page['text']}" for page in pages] * times
    return texts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--source", choices=["wikipedia", "web"], required=True)
    parser.add_argument("--passages", type=int, default=6000, help="at most this many")
    parser.add_argument("-o", "--output", type=Path, required=True)
    options = parser.parse_args()
    chance = random.Random(0)
    texts = (wikipedia_texts if options.source == "wikipedia" else web_texts)(options.data)
    chance.shuffle(texts)
    passages = filter(None, (passage(text, chance) for text in texts))
    with options.output.open("w", encoding="utf-8", buffering=1) as output:
        for record in labelled(islice(passages, options.passages)):
            print(json.dumps(record), file=output)


if __name__ == "__main__":
    main()
