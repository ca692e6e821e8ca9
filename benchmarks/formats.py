"""Real archives and annotated corpora: are all their pages read, and is the text clean?

python -m benchmarks.formats --data FOLDER
"""

import argparse
import csv
import re
import sys
from pathlib import Path

import pyarrow as pa

from ned_ops.errors import InputError
from ned_ops.readers.batches import read_batches
from ned_ops.readers.files import find_files
from ned_ops.settings.read import ReadSettings

CLIPPED = "chatnoir-resiliparse/clipped.warc.gz"
# Markup, entities, scripts, control characters, and UTF-8 read as a legacy charset.
UNCLEAN = re.compile(
    r"</?(html|body|div|script|span|td|p)\b[^<>]*>|&(amp|nbsp|lt|quot);|function\s*\(\w*\)\s*\{"
    r"|[\x00-\x08\x0e-\x1f]|Ã[\x80-\xbf]|â€"
)


def read(*inputs: Path | str, settings: ReadSettings | None = None) -> tuple[pa.Table, int, int]:
    """The documents, and the numbers of skips and rejects."""
    settings = settings or ReadSettings()
    batches = list(read_batches(find_files(list(map(str, inputs)), settings), settings))
    documents = pa.concat_tables(batch.documents for batch in batches)
    return documents, sum(b.skips.total() for b in batches), sum(len(b.rejects) for b in batches)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    formats = parser.parse_args().data / "formats"
    with (formats / "warc" / "pages.tsv").open(encoding="utf-8") as listing:
        least = {row["file"]: int(row["pages"]) for row in csv.DictReader(listing, delimiter="\t")}
    passed = True
    print(f"{'archive':55} least pages skips rejects unclean with U+FFFD")
    for name, expected in least.items():
        documents, skips, rejects = read(formats / "warc" / name)
        pages = len(documents["doc_id"].unique())
        texts = documents["text"].to_pylist()
        unclean = sum(bool(UNCLEAN.search(text)) for text in texts)
        marked = sum("\ufffd" in text for text in texts)  # bytes that the declared charset lacks
        passed &= pages >= expected and not unclean
        print(f"{name:55} {expected:5} {pages:5} {skips:5} {rejects:7} {unclean:7} {marked:11}")
    try:
        read(formats / "warc" / CLIPPED)
        verdict = ""
    except InputError as error:
        verdict = str(error)
    passed &= "cut short" in verdict
    print(f"{CLIPPED:55} {'cut short' if 'cut short' in verdict else 'NOT REPORTED'}")
    print(f"\n{'corpus':55} documents  spans rejects")
    for path in sorted([*(formats / "annotated").iterdir(), *(formats / "jsonl").iterdir()]):
        documents, _, rejects = read(path)
        spans = len(documents["spans"].combine_chunks().flatten())
        print(f"{path.name:55} {len(documents):9} {spans:6} {rejects:7}")
    sys.exit(0 if passed else "Some archives were not read as they should be.")


if __name__ == "__main__":
    main()
