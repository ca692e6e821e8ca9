"""How mentions get from the tasks that weigh them to the slices that compare them.

A slice has two addresses: one for its parts, and one for the profiles of the blocks whose home it
is. A block's first part is at home, and its others are in the slices after that. The parts of a
stretch stay together, and stretches take the slices in turn.
"""

import math
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa

from ned_ops.lake.files import count_rows
from ned_ops.lake.jobs import Unit
from ned_ops.stages.stage import Run, even_pieces

if TYPE_CHECKING:
    from ned_ops.arrays import Array
    from ned_ops.methods.interface import Batch

SLICE_MENTIONS = 240_000  # mentions compared at once
DIRECT_SLICES = 64  # with more, mentions travel in two hops: see `spread`
PROFILE = -1  # in place of a part

# Carried beside the method's own columns, under names that cannot clash with them.
ROUTING = {
    name: f"route.{name}"
    for name in ("block", "mention", "part", "stretch", "whole", "node", "size")
}

Routing = dict[str, "Array"]


def count_slices(run: Run) -> int:
    needed = even_pieces(count_rows(run.job.tables["routes"]), SLICE_MENTIONS)
    return max(needed, run.settings.shards or 1)


def band_width(slices: int) -> int:
    """How many addresses share the first hop."""
    return 1 if slices <= DIRECT_SLICES else math.isqrt(2 * slices)


def addresses_of(routing: Routing, slices: int) -> Array:
    home, part, stretch = routing["block"] % slices, routing["part"], routing["stretch"]
    away = np.where(stretch >= 0, stretch, home + part) % slices
    return np.where(part == PROFILE, 2 * home + 1, 2 * away)


def routing_of(mentions: pa.Table) -> Routing:
    return {name: mentions[column].to_numpy() for name, column in ROUTING.items()}


def with_routing(mentions: pa.Table, routing: Routing) -> pa.Table:
    for name, column in ROUTING.items():
        mentions = mentions.append_column(column, pa.array(routing[name]))
    return mentions


def slice_units(run: Run) -> list[Unit]:
    slices = count_slices(run)
    return [
        Unit(f"slice {n + 1} of {slices}", {"slice": n, "slices": slices}) for n in range(slices)
    ]


def receive(run: Run, unit: Unit, profiles: bool) -> tuple[Batch, Routing] | None:
    """A slice's parts, or its blocks' profiles: each in order of mention key."""
    from ned_ops.arrays import take
    from ned_ops.lake.slices import read_slice
    from ned_ops.methods.interface import Batch, Vectors

    files = run.job.tables.get("parts", []) + run.job.tables.get("profiles", [])
    found = read_slice(run.storage, files, 2 * unit.spec["slice"] + profiles)
    if found is None:
        return None
    documents, mentions = found
    routing = routing_of(mentions)
    order = np.lexsort([routing[name] for name in ("mention", "part", "block")])
    routing = {name: values[order] for name, values in routing.items()}
    changes = np.any([routing[by][1:] != routing[by][:-1] for by in ("block", "part")], axis=0)
    offsets = np.concatenate(([0], np.flatnonzero(changes) + 1, [len(order)]))
    vectors = Vectors(documents, take(mentions.drop_columns(list(ROUTING.values())), order))
    del found, mentions
    pa.default_memory_pool().release_unused()  # two copies of the slice, which NumPy cannot reuse
    return Batch(vectors, offsets), routing
