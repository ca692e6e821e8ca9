import random

import networkx
import pyarrow as pa
from hypothesis import given, settings
from hypothesis import strategies as st

from ned_ops.pages.copies import BINS, sketch
from ned_ops.text.tokens import tokenize
from tests.pages.surveying import documents, prose, survey

MASK = 2**64 - 1


def sketches(*pages):
    table = documents(*pages)
    keys = pa.array(range(len(table)), pa.int64())
    return sketch(table, tokenize(table["text"])).append_column("page", keys)


def edges(table):
    return sorted(
        (row["page"], row["other"]) for row in survey("copies", sketches=table).to_pylist()
    )


def groups(*pages):
    graph = networkx.Graph(edges(sketches(*pages)))
    return sorted(map(sorted, networkx.connected_components(graph)))


def plain_minima(words):
    least = {}
    for first, second, third in zip([0, 0, *words], [0, *words], words, strict=False):
        run = ((first << 32 | second) * 0x100000001B3 + third) & MASK
        run = (run ^ run >> 30) * 0xBF58476D1CE4E5B9 & MASK
        run = (run ^ run >> 27) * 0x94D049BB133111EB & MASK
        run ^= run >> 31
        least[run >> 57] = min(run, least.get(run >> 57, run))
    return [least[slot] % 0xFFFF + 1 if slot in least else 0 for slot in range(BINS)]


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.lists(st.integers(0, 400), max_size=3))
def test_the_kernel_against_a_plain_version(lengths):
    texts = [prose(length, length) for length in lengths]
    expected = [plain_minima(tokenize(pa.array([text])).word.tolist()) for text in texts]
    assert sketches(*texts)["minima"].to_pylist() == expected


def test_exact_and_near_copies_meet_and_others_do_not():
    text = prose(1, 400)
    near = "Printed today. " + text.replace(text.split()[200], "changed")
    half = " ".join(text.split()[:200]) + " " + prose(2, 200)
    assert groups(text, text.upper() + "!", near, half, prose(3), prose(3)) == [[0, 1, 2], [4, 5]]


def test_pages_from_one_template_are_not_copies():
    pages = [
        {"title": f"Ana of town {n}", "text": f"{prose(1, 300)} {prose(n, 20)}"}
        for n in range(2, 9)
    ]
    assert groups(*pages) == []


def test_short_pages_are_copies_only_under_one_title():
    notice = prose(1, 25)
    pages = [{"title": title, "text": notice} for title in ("Ana", "Bo", "Ana")]
    assert groups(*pages, "", "", "Not found", "Not found") == [[0, 2]]
    assert groups() == []


def test_many_copies_make_stars_in_any_order():
    table = sketches(*(f"{prose(1, 300)} visitor {n % 200}" for n in range(1000)))
    found = edges(table)
    assert len(found) < 2 * len(table)
    assert networkx.is_connected(graph := networkx.Graph(found))
    assert len(graph) == len(table)
    assert edges(table.take(random.Random(0).sample(range(1000), 1000))) == found
