from datetime import UTC, datetime

import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ned_ops import UsageError
from ned_ops.identity.corrections import Correction, Mention, refuse_contradiction
from ned_ops.identity.moves import Anchor, Level, plan_moves

claims = st.lists(
    st.tuples(st.sampled_from(["same", "differ"]), st.integers(0, 7), st.integers(0, 7))
)


def correction(number, kind, *docs):
    mentions = tuple(Mention(doc, "X") for doc in docs)
    made = datetime.now(UTC)
    return Correction(id=number, kind=kind, mentions=mentions, author="a", reason="r", made=made)


def consistent(claimed):
    graph = nx.empty_graph(8)
    graph.add_edges_from((a, b) for kind, a, b in claimed if kind == "same")
    return not any(nx.has_path(graph, a, b) for kind, a, b in claimed if kind == "differ")


@given(claims, st.lists(st.integers(0, 7), min_size=8, max_size=8))
def test_contradictions_are_refused_and_all_else_is_obeyed(claimed, facets):
    accepted, in_force = [], []
    for number, (kind, a, b) in enumerate(claimed):
        new = correction(number, kind, str(a), str(b))
        if consistent([*accepted, (kind, a, b)]):
            refuse_contradiction(new, in_force)
            accepted.append((kind, a, b))
            in_force.append(new)
        else:
            with pytest.raises(UsageError):
                refuse_contradiction(new, in_force)

    anchors = [Anchor(m, m, f, 100 + f // 2, 200 + f // 4, 1, 1) for m, f in enumerate(facets)]
    same, differ = ([(a, b) for k, a, b in accepted if k == kind] for kind in ("same", "differ"))
    moves = plan_moves(anchors, same, differ)
    target = {move.key: move.target for move in moves if move.level == Level.MENTION}
    assert all(target[a] == target[b] for a, b in same)
    assert all(target[a] != target[b] for a, b in differ)
    if not differ:  # then nothing that was together is parted
        assert all(
            target[a.mention] == target[b.mention]
            for a in anchors
            for b in anchors
            if a.grp == b.grp
        )


def test_a_refusal_names_the_chain():
    in_force = [
        correction(1, "same", "a", "b"),
        correction(2, "same", "b", "c"),
        correction(3, "same", "x", "y"),
    ]
    with pytest.raises(UsageError, match=r"correction 1 by a .*; 2 by a [^;]*$"):
        refuse_contradiction(correction(4, "differ", "a", "c"), in_force)
    with pytest.raises(UsageError, match="correction 3"):
        refuse_contradiction(correction(4, "not-a-name", "y"), in_force)
