"""What `spans` and `query` promise."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ned_ops.names.casing import CASING
from ned_ops.names.spelling import fold_name


def with_spans(text, *names, label=None, **more):
    places = [(text.rindex(name), text.rindex(name) + len(name)) for name in names]
    spans = [{"start": start, "end": end, "label": label} for start, end in places]
    return {"text": text, "spans": spans, **more}


def test_no_names_are_searched_for_beside_spans(find, said):
    assert list(said(with_spans("Helen Brandt saw Oslo", "Oslo", title="Tom Reed"))) == ["Oslo"]
    assert find(with_spans("Helen Brandt saw Oslo")) == []


def test_a_given_short_form_keeps_its_name_and_lends_its_context(find):
    long, short = find(with_spans("Helen Brandt spoke. Then Brandt left", "Helen Brandt", "Brandt"))
    assert (long["name"], long["said"]) == ("Helen Brandt", ["Helen Brandt", "Brandt"])
    assert (short["name"], short["long_name"]) == ("Brandt", "Helen Brandt")


def test_unlabelled_spans_are_typed(find):
    names = ("Helen Brandt", "Norway", "Quillon Bank", "!!!")
    mentions = find(with_spans("🙂 Helen Brandt, born in Norway, joined Quillon Bank !!!", *names))
    assert tuple(mention["name"] for mention in mentions) == names
    assert [mention["type"] for mention in mentions] == ["person", "place", "organisation", "other"]


@pytest.mark.parametrize(
    ("label", "kind"),
    [
        ("PER", "person"),
        ("person-actor", "person"),
        ("B-ORG", "organisation"),
        ("Organization", "organisation"),
        ("GPE", "place"),
        ("WORK_OF_ART", "other"),
        ("", "place"),
    ],
)
def test_labels_map_to_types(find, label, kind):
    assert find(with_spans("born in Norway", "Norway", label=label))[0]["type"] == kind


@pytest.mark.parametrize("text", ["", "nothing about him", "It is by Jon Smyth."])
def test_a_query_is_a_mention_whatever_the_text(find, text):
    query = find({"text": text, "query": "John Smith"})[0]
    assert (query["name"], query["is_query"], query["type"]) == ("John Smith", True, "person")
    assert query["said"] == []


@pytest.mark.parametrize("case", [str, str.lower, str.upper])
@pytest.mark.parametrize(
    "variant",
    [
        "John Smith",
        "John Q. Smith",
        "Smith, John",
        "Smith, J.",
        "J. Smith",
        "John Smith Jr.",
        "Smith",
    ],
)
def test_a_query_is_found_in_its_variants_and_they_stand_nowhere_else(said, variant, case):
    page = {"text": case(f"it was by {variant} in the end"), "query": "john smith"}
    assert said(page) == {"john smith": [case(variant)]}


@pytest.mark.parametrize("case", [str, str.lower])
@pytest.mark.parametrize(
    "text",
    ["by Mary Smith", "by Mary J. Smith", "by M. Smith", "see Smith, Mary", "John & Ann Smith"],
)
def test_another_person_is_not_the_query(find, text, case):
    assert find({"text": case(text), "query": "John Smith"})[0]["said"] == []


def test_a_query_does_not_match_across_a_list_or_a_line(find):
    text = "Zhang Lei, Wang Wei\nChen Lei\nWang Yu"
    assert find({"text": text, "query": "Lei Wang"})[0]["said"] == []


def test_a_query_that_is_no_person_is_found_by_its_words(said):
    page = {"text": "the iwo-jima landing, on IWO JIMA", "query": "Iwo Jima"}
    assert said(page) == {"Iwo Jima": ["iwo-jima", "IWO JIMA"]}


def test_a_query_records_its_fullest_form_even_from_the_title(find):
    (query,) = find({"text": "a page", "title": "José M. García", "query": "Jose Garcia"})
    assert (query["name"], query["long_name"]) == ("Jose Garcia", "José M. García")
    assert query["in_title"] and query["name_initials"] == ord("m")


def test_an_accented_query_is_found_with_and_without_accents(said):
    page = {"text": "by josé m. garcía, or jose garcia, in short garcía", "query": "José García"}
    assert said(page) == {"José García": ["josé m. garcía", "jose garcia", "garcía"]}


def test_a_longer_name_around_the_query_is_a_name_of_its_own(said):
    found = said({"text": "We toured the John Smith Library today.", "query": "John Smith"})
    assert found == {"John Smith": ["John Smith"], "John Smith Library": ["John Smith Library"]}


def test_a_document_can_hold_two_entities_of_one_name(find):
    text = "It passed from John Smith Sr. to John Smith Jr. in May."
    mentions = find({"text": text, "query": "John Smith"})
    assert [(m["name"], m["sense"], m["said"]) for m in mentions] == [
        ("John Smith", 0, ["John Smith Sr."]),
        ("John Smith", 1, ["John Smith Jr."]),
    ]


def test_senses_are_limited(find):
    text = "\n".join(f"John {letter}. Smith" for letter in "BCDEFGHJKL")
    mentions = find({"text": text, "query": "John Smith"})
    assert [m["sense"] for m in mentions if m["is_query"]] == list(range(8))


def test_a_query_and_spans_both_hold(said):
    page = with_spans("John Q. Smith saw Oslo", "John Q. Smith", query="John Smith")
    assert said(page) == {"John Smith": ["John Q. Smith"], "John Q. Smith": ["John Q. Smith"]}


PIECES = """John Smith smith Mary J. Q. Jr. Sr. Mr. Mrs. IBM Corp. van of the and said in Paris
    , . ( ) " 's 7 é 李 🙂 SMITH"""
PHRASES = ["\n", "John Smith", "International Business Machines (IBM)", "Smith, John"]
texts = st.lists(st.sampled_from(PIECES.split() + PHRASES), max_size=14).map(" ".join)
QUERIES = [
    None,
    None,
    " ",
    "John Smith",
    "J. Smith",
    "Mrs. Smith",
    "IBM",
    "?",
    "Jé Smíth",
    PHRASES[2][:-6],
]


@st.composite
def documents(draw):
    text, spans = draw(texts), None
    if text and draw(st.booleans()):
        places = draw(
            st.lists(st.tuples(st.integers(0, len(text) - 1), st.integers(1, 14)), max_size=5)
        )
        spans = [{"start": at, "end": min(at + size, len(text))} for at, size in places]
    query = draw(st.sampled_from(QUERIES))
    return {"text": text, "spans": spans, "title": draw(st.none() | texts), "query": query}


@settings(max_examples=300, deadline=None, derandomize=True)
@given(st.lists(documents(), max_size=4))
def test_the_contract_holds_for_any_documents_in_any_batch(find, batch):
    casing = CASING.empty_table()
    mentions = find(*batch, casing=casing)
    alone = [{**m, "doc": at} for at, page in enumerate(batch) for m in find(page, casing=casing)]
    assert mentions == alone
    for at, page in enumerate(batch):
        own = [mention for mention in mentions if mention["doc"] == at]
        names = {fold_name(mention["name"]) for mention in own}
        assert len({(mention["name_key"], mention["sense"]) for mention in own}) == len(own)
        query = {fold_name(page["query"] or "")} - {""}
        assert {fold_name(m["name"]) for m in own if m["is_query"]} == query
        if page["spans"] is not None:
            spans = {fold_name(page["text"][s["start"] : s["end"]]) for s in page["spans"]}
            assert names == query | spans - {""}
        for mention in own:
            edges = [
                at for place in zip(mention["starts"], mention["ends"], strict=True) for at in place
            ]
            assert edges == sorted(edges) and all(mention["said"])
