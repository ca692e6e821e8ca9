"""B-cubed F of `ned-ops run --method evidence` in each of the paper's configurations.

python -m benchmarks.evidence --data FOLDER [--sets web-people] [--configurations FICO_3]

The method's constants were chosen on the names whose folded spelling has an even CRC-32.
"""

import argparse
import tempfile
import zlib
from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa

from ned_ops import Lake
from ned_ops.metrics.evaluate import summarise
from ned_ops.names.spelling import fold_name

CONFIGURATIONS = ["FICO_2", "FICO_3", "FICO_4", "FICO_5"]


def scores(names: pa.Table) -> Iterator[str]:
    odd = [zlib.crc32(fold_name(name).encode()) % 2 == 1 for name in names["name"].to_pylist()]
    for label, chosen in (("odd names", names.filter(pa.array(odd))), ("all", names)):
        s = summarise(chosen)
        yield (
            f"{label} ({s['names']}): F {s['bcubed_f']:.3f} "
            f"[{s['bcubed_f_low']:.3f}, {s['bcubed_f_high']:.3f}] "
            f"P {s['bcubed_precision']:.3f} R {s['bcubed_recall']:.3f}"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--sets", nargs="+", default=["web-people"])
    parser.add_argument("--configurations", nargs="+", default=CONFIGURATIONS)
    parser.add_argument("--workers", type=int, default=1)
    arguments = parser.parse_args()
    for name in arguments.sets:
        folder = arguments.data / "benchmarks" / name
        with tempfile.TemporaryDirectory() as scratch:
            lake = Lake(Path(scratch) / "lake")
            for configuration in arguments.configurations:
                settings = {
                    "method": "evidence",
                    "evidence.configuration": configuration,
                    "workers": arguments.workers,
                }
                lake.run(sorted(folder.glob("documents*")), name, settings=settings)
                for gold in sorted(folder.glob("gold*.tsv")):
                    found = scores(lake.evaluate(gold).names)
                    print(name, gold.stem, configuration, *found, sep="  ", flush=True)


if __name__ == "__main__":
    main()
