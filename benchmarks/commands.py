"""How long each command takes from a shell, start-up included, on a small lake and a large one.

python -m benchmarks.commands --data FOLDER
"""

import argparse
import os
import tempfile
from pathlib import Path

import pyarrow as pa

from benchmarks.watching import ned_ops
from ned_ops import Lake


def reading_commands(url: str, scratch: str) -> dict[str, tuple[object, ...]]:
    name = "United States"
    pages = [page["doc_id"] for page in Lake(url).lookup(name)["pages"][0].as_py()]
    exports = {
        f"export {table}": ("export", "--table", table, "-o", f"{scratch}/out.parquet")
        for table in ("assignments", "entities", "documents", "mentions")
    }
    return {
        "status": ("status",),
        "lookup": ("lookup", name),
        "sql": ("sql", "SELECT count(DISTINCT entity_id) FROM assignments"),
        "explain": ("explain", name, *pages[:2]),
        **exports,
        "correct": ("correct", "differ", name, *pages[:2], "--reason", "a benchmark"),
        "verify": ("verify",),
        "vacuum": ("vacuum",),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    arguments = parser.parse_args()
    files = sorted((arguments.data / "benchmarks" / "wikipedia").glob("documents-*"))
    with tempfile.TemporaryDirectory() as scratch:
        with pa.input_stream(files[-1]) as stream:
            small = Path(scratch, "small.jsonl")
            small.write_bytes(b"".join(stream.read().splitlines(keepends=True)[:100]))
        os.environ["NUMBA_CACHE_DIR"] = f"{scratch}/kernels"
        first = ned_ops("run", small, "--lake", f"{scratch}/first")
        print(f"{'first run, compiling':22}{first.seconds:8.1f}")
        print(f"{'--help':22}{ned_ops('--help').seconds:8.2f}")
        lakes = {f"{scratch}/small": [small], f"{scratch}/large": files}
        runs = [ned_ops("run", *inputs, "--lake", url).seconds for url, inputs in lakes.items()]
        print(f"{'seconds':22}{'100 docs':>8}{'25,242':>8}\n{'run':22}{runs[0]:8.1f}{runs[1]:8.1f}")
        commands = {url: reading_commands(url, scratch) for url in lakes}
        for label in commands[f"{scratch}/small"]:
            times = (ned_ops(*commands[url][label], "--lake", url).seconds for url in lakes)
            print(f"{label:22}" + "".join(f"{seconds:8.2f}" for seconds in times), flush=True)


if __name__ == "__main__":
    main()
