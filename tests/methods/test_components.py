import networkx as nx
import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from ned_ops.methods.components import components


@given(st.lists(st.tuples(st.integers(0, 29), st.integers(0, 29)), max_size=40), st.integers(1, 5))
def test_components_agree_with_networkx_however_edges_are_batched(edges, batches):
    graph = nx.Graph(edges)
    graph.add_nodes_from(range(30))
    expected = [min(nx.node_connected_component(graph, node)) for node in range(30)]
    split = np.array_split(np.array(edges, np.int64).reshape(-1, 2), batches)
    assert components(30, ((batch[:, 0], batch[:, 1]) for batch in split)).tolist() == expected


def test_a_long_chain_streams_by():
    nodes = 200_000
    edges = (
        (np.arange(n, n + 1000), np.arange(n, n + 1000) - 1) for n in range(nodes - 1000, 0, -1000)
    )
    assert set(components(nodes, edges)[999:]) == {999}
