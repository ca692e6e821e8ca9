"""Connected components by union-find: memory follows the nodes, however many edges stream by."""

from collections.abc import Iterable

import numpy as np

from ned_ops.arrays import Array, frozen, kernel


@kernel
def find(parent: Array, node: int) -> int:
    while parent[node] != node:
        parent[node] = parent[parent[node]]
        node = parent[node]
    return node


@kernel
def union(parent: Array, first: int, second: int) -> None:
    """The lower root wins, so a component is always named after its first node."""
    first, second = find(parent, first), find(parent, second)
    parent[max(first, second)] = min(first, second)


@kernel
def flatten(parent: Array) -> None:
    for node in range(len(parent)):
        parent[node] = parent[parent[node]]


@kernel
def _union_all(parent: Array, first: Array, second: Array) -> None:
    for edge in range(len(first)):
        union(parent, first[edge], second[edge])


def components(nodes: int, edges: Iterable[tuple[Array, Array]]) -> Array:
    """Each node's lowest connected node, from batches of edges."""
    parent = np.arange(nodes)
    for first, second in edges:
        _union_all(parent, frozen(first.astype(np.int64)), frozen(second.astype(np.int64)))
    flatten(parent)
    return parent
