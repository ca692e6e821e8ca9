"""Raw WARC to published entities, beside spaCy's NER alone on the same text and cores.

python -m benchmarks.warc --data FOLDER [--spacy-share 0.1]

The archive holds the pages of web-people, without their queries. Our time is that of the whole
`ned-ops run` command, with kernels already compiled. spaCy gets the text ready extracted, and its
time leaves out loading the model.
"""

import argparse
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from io import BytesIO
from multiprocessing import get_context
from pathlib import Path

import pyarrow as pa
from warcio import StatusAndHeaders, WARCWriter

from benchmarks.formats import read

TARGET = 20
PIECE = 100_000  # characters; spaCy needs a gigabyte for each 100,000


def web_pages(data: Path) -> Iterator[tuple[str, str]]:
    """The URL and HTML of each page. One that came without a URL gets a site of its own."""
    path = data / "benchmarks" / "web-people" / "documents.jsonl.zst"
    for page in map(json.loads, pa.input_stream(str(path)).read().splitlines()):
        yield page.get("url") or f"http://{page['id']}.example/", page.get("html") or ""


def write_warc(path: Path, pages: Iterable[tuple[str, str]]) -> None:
    with path.open("wb") as file:
        writer = WARCWriter(file, gzip=True)
        for url, html in pages:
            headers = [("Content-Type", "text/html; charset=utf-8")]
            http = StatusAndHeaders("200 OK", headers, protocol="HTTP/1.1")
            body = BytesIO(html.encode(errors="replace"))
            writer.write_record(writer.create_warc_record(url, "response", body, http_headers=http))


def command(archive: Path, lake: Path) -> list[str]:
    return [
        str(Path(sys.executable).with_name("ned-ops")),
        "run",
        str(archive),
        "--lake",
        str(lake),
    ]


def time_run(archive: Path, lake: Path) -> tuple[float, float]:
    """Seconds on the clock and on the CPU."""
    start, before = time.perf_counter(), resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command(archive, lake), check=True, stdout=subprocess.DEVNULL)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.perf_counter() - start, sum(after[:2]) - sum(before[:2])


def time_spacy(pieces: list[str]) -> tuple[float, float]:
    import spacy

    pipeline = spacy.load("en_core_web_sm", enable=["ner"])
    start, cpu = time.perf_counter(), time.process_time()
    for _ in pipeline.pipe(pieces, batch_size=8):
        pass
    return time.perf_counter() - start, time.process_time() - cpu


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--spacy-share", type=float, default=1.0, help="time a sample and scale up")
    arguments = parser.parse_args()
    cores = len(os.sched_getaffinity(0))
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        pages = list(web_pages(arguments.data))
        write_warc(folder / "warm.warc.gz", pages[:200])
        write_warc(archive := folder / "people.warc.gz", pages)
        time_run(folder / "warm.warc.gz", folder / "warm")
        ours = time_run(archive, folder / "lake")
        texts = read(archive)[0]["text"].to_pylist()
    pieces = [text[at : at + PIECE] for text in texts for at in range(0, len(text), PIECE)]
    sample = sorted(pieces[:: round(1 / arguments.spacy_share)], key=len)
    scale = sum(map(len, pieces)) / sum(map(len, sample))
    os.environ["OMP_NUM_THREADS"] = "1"  # one process a core
    with ProcessPoolExecutor(cores, get_context("spawn")) as pool:
        times = list(pool.map(time_spacy, [sample[core::cores] for core in range(cores)]))
    # The mean, so that an uneven split of the text is not held against spaCy.
    theirs = scale * sum(t[0] for t in times) / cores, scale * sum(t[1] for t in times)
    print(f"{len(texts):,} pages, {sum(map(len, texts)) / 1e6:.1f}M characters, {cores} cores")
    print(f"{'':44} seconds  CPU seconds")
    for label, (clock, cpu) in {
        "ned-ops run, WARC to entities": ours,
        f"spaCy NER alone, timed on {1 / scale:.0%} of the text": theirs,
        f"times as fast (target {TARGET})": (theirs[0] / ours[0], theirs[1] / ours[1]),
    }.items():
        print(f"{label:44} {clock:7.1f} {cpu:12.1f}")


if __name__ == "__main__":
    main()
