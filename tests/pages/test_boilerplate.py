import pyarrow as pa
from hypothesis import given, settings
from hypothesis import strategies as st

from ned_ops.pages.boilerplate import BOILERPLATE, blank, paragraphs
from tests.pages.surveying import documents, prose, survey

FOOTER = "© Acme Média, owned by Bo Lee"
SPACES = " " * len(FOOTER)
SITE = [f"{prose(n)}\n{FOOTER}" for n in range(4)]


def found(table):
    return survey("boilerplate", paragraphs=paragraphs(table)).cast(BOILERPLATE)


def blanked(*pages):
    table = documents(*pages)
    return blank(table, found(table))["text"].to_pylist()


def test_what_a_site_repeats_is_blanked_there_and_only_there():
    others = [{"text": SITE[0], "site": site} for site in ("b.example", None)]
    assert blanked(*others, *SITE) == SITE[:1] * 2 + [t.replace(FOOTER, SPACES) for t in SITE]


def test_two_pages_are_too_few_however_often_they_are_copied():
    assert blanked(*SITE[:2] * 5) == SITE[:2] * 5


def test_near_copies_keep_their_content():
    copies = [
        f"{prose(9)}\nPrinted on day {n} for visitor {n * 7919} of this site\n{FOOTER}"
        for n in range(9)
    ]
    assert blanked(*copies) == copies
    assert all(
        prose(9) in text and FOOTER not in text
        for text in blanked(*copies, *SITE, *(f"{prose(n)}\n{FOOTER}" for n in range(20, 26)))[:9]
    )


def test_a_heavy_template_round_little_content():
    pages = [{"title": f"Person {n}", "text": f"{prose(9, 300)}\n{prose(n, 12)}"} for n in range(3)]
    assert [text.strip() for text in blanked(*pages)] == [prose(n, 12) for n in range(3)]


def test_a_fact_on_a_few_pages_of_a_large_site_is_kept():
    pages = [prose(n) + "\nChicago" * (n < 4) for n in range(40)]
    assert blanked(*pages) == pages


def test_a_line_that_names_the_query_is_kept():
    pages = [{"text": SITE[0], "query": "Bo LEE"}, {"text": SITE[1], "query": "Ana Own"}]
    assert [FOOTER in text for text in blanked(*pages, *SITE[2:])] == [True, False, False, False]


def test_no_sites_and_no_documents():
    assert blanked(*({"text": text, "site": None} for text in SITE)) == SITE
    assert blanked() == []


KNOWN = found(documents(*SITE))


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.data())
def test_blanking_keeps_offsets_and_spares_spans(data):
    pages, expected = [], []
    for _ in range(data.draw(st.integers(1, 3))):
        lines = data.draw(
            st.lists(st.sampled_from([FOOTER, "🌊 Ana", "", f" {FOOTER}\r"]), max_size=4)
        )
        text = "\n".join([*lines, "end"])
        starts = data.draw(st.lists(st.integers(0, len(text) - 2), max_size=2))
        spans = [{"start": start, "end": start + 2} for start in starts]
        pages.append({"text": text, "spans": spans or None})
        at, kept = 0, []
        for line in text.split("\n"):
            touched = any(at - 2 < start <= at + len(line) for start in starts)
            kept.append(" " * len(line) if line.strip() == FOOTER and not touched else line)
            at += len(line) + 1
        expected.append("\n".join(kept))
    table = pa.concat_tables([documents("cut off"), documents(*pages)]).slice(1)
    assert blank(table, KNOWN)["text"].to_pylist() == expected
