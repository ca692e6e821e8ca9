"""The experiments that docs/experiments.md reports, on the Wikipedia set.

    python -m benchmarks.experiments --data FOLDER [--work FOLDER] [--only NAME]

`--work` keeps the lake and the reports.
"""

import argparse
import tempfile
from pathlib import Path
from typing import Any

from ned_ops import Lake
from ned_ops.cli.experiment import print_results

# The paper's samples of 0.5% to 5% would be 126 to 1,262 pages here, so they are scaled up 20-fold.
SAMPLES = {"samples": [0.1, 0.2, 0.4, 1], "reference": 0.2}
EXPERIMENTS: dict[str, dict[str, Any]] = {
    "paper": {"preset": "sarmento", **SAMPLES},
    "lowered": {
        "preset": "sarmento",
        "sweep": {"linkgraph.s_min": [0.01, 0.02, 0.03, 0.05]},
        **SAMPLES,
    },
    "methods": {"information": True},
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--work", type=Path)
    parser.add_argument("--only", choices=list(EXPERIMENTS), action="append")
    arguments = parser.parse_args()
    folder = arguments.data / "benchmarks/wikipedia"
    with tempfile.TemporaryDirectory() as temporary:
        work = arguments.work or Path(temporary)
        lake = Lake(work / "lake")
        lake.run(sorted(folder.glob("documents-*")), "wikipedia", settings={"method": "linkgraph"})
        for name in arguments.only or EXPERIMENTS:
            print(f"\n{name}")
            options: dict[str, Any] = {"information": False} | EXPERIMENTS[name]
            print_results(lake.experiment(sorted(folder.glob("gold-*")), work / name, **options))


if __name__ == "__main__":
    main()
