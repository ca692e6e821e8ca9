"""The most memory that any one process takes while `ned-ops run` ingests a large WARC file.

python -m benchmarks.ingest_memory --data FOLDER [--megabytes 1000]

The file is one gzipped WARC of that size. It repeats the pages of web-people under new URLs.
"""

import argparse
import gzip
import subprocess
import tempfile
import time
from contextlib import suppress
from itertools import count
from pathlib import Path

import psutil

from benchmarks.warc import command, web_pages

TARGET_MIB = 1024


def write_large_warc(path: Path, data: Path, size: int) -> int:
    """Returns the number of pages. A body is a gzip member of its own, so it is packed once."""
    head = b"HTTP/1.1 200 OK\r\nContent-Type: text/html; charset=utf-8\r\n\r\n"
    blocks = [(url, head + html.encode(errors="replace")) for url, html in web_pages(data)]
    pages = [(url, len(block), gzip.compress(block + b"\r\n\r\n", 6)) for url, block in blocks]
    with path.open("wb") as file:
        for number in count():
            if file.tell() >= size:
                break
            url, length, packed = pages[number % len(pages)]
            url = url.replace("://", f"://copy{number // len(pages)}.", 1)
            header = f"WARC/1.1\r\nWARC-Type: response\r\nWARC-Target-URI: {url}\r\n"
            file.write(gzip.compress(f"{header}Content-Length: {length}\r\n\r\n".encode()) + packed)
    return number


def watch(run: psutil.Popen, log: Path) -> dict[str, int]:
    """The largest resident size of any process in each stage, which the progress lines name."""
    peaks: dict[str, int] = {}
    while run.poll() is None:
        started = [line for line in log.read_text().splitlines() if line.startswith("[")]
        stage = started[-1].partition("] ")[2].split()[0] if started else "start"
        with suppress(psutil.Error):
            sizes = [process.memory_info().rss for process in (run, *run.children(recursive=True))]
            peaks[stage] = max(peaks.get(stage, 0), *sizes)
        time.sleep(0.05)
    return peaks


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--megabytes", type=int, default=1000)
    parser.add_argument("--workers", default="2")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        archive, log = Path(name) / "large.warc.gz", Path(name) / "log"
        pages = write_large_warc(archive, arguments.data, arguments.megabytes * 10**6)
        print(
            f"{archive.stat().st_size / 1e6:,.0f} MB of gzipped WARC, {pages:,} pages", flush=True
        )
        with log.open("w") as output:
            line = [*command(archive, Path(name) / "lake"), "--workers", arguments.workers]
            run = psutil.Popen(line, stdout=output, stderr=subprocess.STDOUT)
            peaks = watch(run, log)
        print(f"{'stage':12} peak MiB of one process (ingest target: {TARGET_MIB})")
        for stage, peak in peaks.items():
            print(f"{stage:12} {peak >> 20:8,}")
        if run.returncode:
            raise SystemExit(log.read_text()[-2000:])


if __name__ == "__main__":
    main()
