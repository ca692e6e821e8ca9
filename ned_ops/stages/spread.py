"""Spread: in a very large job, the second hop of the mentions' way to their slices.

If each of n slices fetched its own part of each of n files, requests would grow with n squared.
So route sends mentions to bands of about √n slices, and this stage sends each band on from there.
"""

from itertools import accumulate, pairwise
from typing import TYPE_CHECKING

from ned_ops.lake.jobs import Unit
from ned_ops.stages.shuffle import SLICE_MENTIONS, addresses_of, count_slices, routing_of
from ned_ops.stages.stage import Run, Stage, bundle

if TYPE_CHECKING:
    from ned_ops.lake.output import Output


class Spread(Stage):
    name = "spread"
    mapped = True
    groups = False

    def plan(self, run: Run) -> list[Unit]:
        files = run.job.tables.get("bands", [])
        bands = sorted({band for file in files for band in file.addresses})
        bundles = bundle(files, lambda file: file.rows // len(bands), SLICE_MENTIONS)
        ranges = list(pairwise([0, *accumulate(map(len, bundles))]))
        return [
            Unit(f"band {band + 1}, from batch {first + 1}", {"band": band, "files": (first, last)})
            for band in bands
            for first, last in ranges
        ]

    def work(self, run: Run, unit: Unit, out: Output) -> None:
        from ned_ops.lake.slices import read_slice

        files = run.job.tables["bands"][slice(*unit.spec["files"])]
        if found := read_slice(run.storage, files, unit.spec["band"]):
            out.write_slices("parts", found, addresses_of(routing_of(found[1]), count_slices(run)))
