"""Each statement of the paper's sections 2 and 3."""

from math import log

import pytest

from ned_ops.features import statistics
from ned_ops.features.statistics import Statistics, count_features, sum_counts
from ned_ops.methods.evidence.context import KINDS, LISTS, OWN_LIST, SITE, TITLE
from tests.methods.evidence_pages import Corpus, crowd, page, word

COMMON, RARE = "John Smith", "Ottilie Brandvold"
TOGETHER, APART = [[0, 1]], [[0], [1]]
COMPANY = ["Tobias Renquist", "Imogen Thackeray", "@Skylark Air", "@Kiln Yard", "#Port Calder"]
PERSONS = "persons on the page"
NAMESAKES = [page(name) for n in range(60) for name in (f"John {word(n)}", f"{word(n)} Smith")]


def test_the_rarest_name_matches_with_no_context_and_a_common_one_needs_some():
    def pair(name, shared):
        return Corpus([page(name, *COMPANY[:shared])] * 2, crowd() + NAMESAKES).entities(name)

    assert pair(RARE, 0) == TOGETHER
    assert pair(COMMON, 0) == pair(COMMON, 1) == APART
    assert pair(COMMON, 3) == TOGETHER


@pytest.mark.parametrize("weight", [0.5, 1, 1.5])
def test_the_threshold_is_twice_the_rarest_tokens_information_times_a_weight(weight):
    corpus = Corpus([page(RARE)] * 2, crowd(97), threshold_weight=weight)
    assert corpus.explain(RARE).threshold == pytest.approx(2 * log(100) * weight)
    assert corpus.entities(RARE) == (TOGETHER if weight <= 1 else APART)


def test_an_item_weighs_by_the_persons_it_appears_with_not_by_its_pages():
    busy = page("@Bar Council", *(f"Q. {word(n)}" for n in range(30)))
    pages = [page(COMMON, "@Bar Council"), page(COMMON, "@Bar Council")]
    pages += [page(RARE, "@Kiln Yard"), page(RARE, "@Kiln Yard")]
    corpus = Corpus(pages, [*crowd(), busy, page("@Kiln Yard")])
    common, rare = (corpus.evidence(name)["organisations on the page"] for name in (COMMON, RARE))
    assert common.weight / rare.weight == pytest.approx(log(236 / 32) / log(236 / 3))


def test_many_shared_items_are_discounted_and_a_lack_counts_against():
    def score(mine, theirs):
        pages = [page(COMMON, *(f"@{word(n)} Works" for n in some)) for some in (mine, theirs)]
        return Corpus(pages).evidence(COMMON)["organisations on the page"].weight

    assert score(range(9), range(9)) == pytest.approx(3 * score([0], [0]))
    assert score(range(20), range(20, 40)) < score([0], [1]) < 0


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ("Barack Obama", "Barack H. Obama", TOGETHER),
        ("Barack Obama", "B. Obama", TOGETHER),
        ("Barack Obama", "Obama, Barack", TOGETHER),
        ("Barack Obama", "Senator Obama", TOGETHER),
        ("William Gates", "Bill Gates", TOGETHER),
        ('Edwin "Buzz" Aldrin', "Buzz Aldrin", TOGETHER),
        ("Jack Schaefer", "Jack Shaefer", TOGETHER),
        ("Jon Schaefer", "John Shaefer", APART),
        ("George W. Bush", "George H. W. Bush", APART),
        ("Ken Griffey Jr.", "Ken Griffey Sr.", APART),
        ("Mr. Obama", "Mrs. Obama", APART),
        ("Mr. Obama", "Michelle Obama", APART),
        ("#Austria", "#Australia", APART),
        ("#Washington", "George Washington", APART),
        ("@Skylark Holdings Inc.", "@Skylark Holdings", TOGETHER),
    ],
)
def test_spellings_in_the_same_company(one, other, expected):
    corpus = Corpus([page(one, *COMPANY), page(other, *COMPANY)])
    names = one.lstrip("@#"), other.lstrip("@#")
    assert corpus.entities(*names) == expected
    found = corpus.explain(*names)
    assert (found.score >= found.threshold) == (expected == TOGETHER)


@pytest.mark.parametrize("fuller", ["John Q. Smith", "John Smith Jr.", "Dr. John Smith"])
def test_a_lesser_part_in_common_adds_to_the_score(fuller):
    both, one = (Corpus([page(fuller), page(name)]) for name in (fuller, COMMON))
    assert both.explain(fuller).score > one.explain(fuller, COMMON).score


def test_a_vague_name_does_not_bridge_two_that_conflict():
    names = ["George W. Bush", "George Bush", "George H. Bush"]
    pages = [page(names[0], *COMPANY[:3]), page(names[1], *COMPANY), page(names[2], *COMPANY)]
    assert Corpus(pages).entities(*names) == [[0], [1, 2]]


def test_specific_blocks_come_first_and_make_the_facets():
    names = ["Barack Obama", "B. Obama"]
    corpus = Corpus([page(name, *COMPANY) for name in names * 2])
    found, rows = corpus.cluster(), corpus.rows(*names)
    assert found.facet[rows].tolist() == rows[[0, 1, 0, 1]].tolist()
    assert len(set(found.cluster[rows])) == 1


def test_an_acronym_joins_the_long_form_that_a_page_defines():
    long = "Royal Stoneware Guild"
    spans = [{"start": 0, "end": 21, "label": "ORG"}, {"start": 23, "end": 26, "label": "ORG"}]
    corpus = Corpus([{"text": f"{long} (RSG) met.", "spans": spans}, page(f"@{long}")])
    assert corpus.entities(long, "RSG") == [[0, 1, 2]]


def test_a_document_can_hold_two_entities_of_one_name():
    both = page("John Smith Jr.", "John Smith Sr.", *COMPANY, query=COMMON)
    corpus = Corpus([both, page(COMMON, *COMPANY)])
    assert corpus.entities(COMMON) in ([[0, 2], [1]], [[0], [1, 2]])


def test_persons_who_sound_alike_on_one_page_stay_apart_even_through_other_pages():
    names = ["Jim Coffer", "Jim Cooper"]
    corpus = Corpus([page(*names, *COMPANY)] * 2 + [page(name, *COMPANY) for name in names])
    assert len(corpus.entities(*names)) == 2
    assert all(len(corpus.entities(name)) == 1 for name in names)
    assert "one page" in corpus.evidence(*names)["the name"].note


def test_a_site_counts_for_a_match_and_never_against():
    def corpus(*sites):
        return Corpus([page(COMMON, site=site) for site in sites], crowd() + NAMESAKES)

    assert corpus("kiln.example", "kiln.example").entities(COMMON) == TOGETHER
    assert KINDS[SITE] not in corpus("kiln.example", "air.example").evidence(COMMON)
    assert corpus(*["host.example"] * 200).evidence(COMMON)[KINDS[SITE]].weight < 3


@pytest.mark.parametrize(
    ("configuration", "shared", "lists"),
    [("FICO_2", 2, True), ("FICO_3", 3, True), ("FICO_4", 1, False), ("FICO_5", 1, True)],
)
def test_the_papers_configurations(configuration, shared, lists):
    titles = ["John Smith: kiln glazing, ceramics", "John Smith: kiln glazes, ceramist"]
    pages = [page(COMMON, *COMPANY, between=", ", title=title) for title in titles]
    evidence = Corpus(pages, configuration=configuration).evidence(COMMON)
    assert len(evidence[KINDS[TITLE]].shared) == shared  # and never the name's own words
    assert (KINDS[LISTS] in evidence) == (KINDS[OWN_LIST] in evidence) == lists


def test_a_list_needs_three_names_and_two_documents():
    def lists(*members):
        corpus = Corpus([page(COMMON, *some, between=" and ") for some in members])
        return [kinds.count(LISTS) for kinds in corpus.vectors.documents["kinds"].to_pylist()[:2]]

    assert lists(COMPANY[:2], COMPANY[1::-1]) == [1, 1]
    assert lists(COMPANY[:1], COMPANY[:1]) == lists(COMPANY[:2], COMPANY[2:]) == [0, 0]


def test_a_name_in_a_list_is_less_like_one_on_its_own():
    corpus = Corpus([page(COMMON, *COMPANY, between=", "), page(COMMON, *COMPANY)])
    assert corpus.evidence(COMMON)[KINDS[OWN_LIST]].weight < 0


def test_a_page_lends_300_names_of_each_type_and_those_it_repeats_first():
    persons = [f"Q. {word(n)}" for n in range(400)]
    long = page(COMMON, *persons, persons[-1], *(f"#{word(n)} Bay" for n in range(310)))
    corpus = Corpus([long, page(COMMON, persons[-1])])
    kinds = corpus.vectors.documents["kinds"][0].as_py()
    assert (kinds.count(KINDS.index(PERSONS)), kinds.count(KINDS.index("places on the page"))) == (
        300,
        300,
    )
    assert len(corpus.evidence(COMMON)[PERSONS].shared) == 1


def test_names_of_several_words_that_are_no_persons_need_no_context():
    pages = [page("@Skylark Air", "#Mercury", name) for name in COMPANY[:2]]
    assert Corpus(pages).entities("Skylark Air") == TOGETHER
    assert Corpus([page("#Mercury", name) for name in COMPANY[:2]]).entities("Mercury") == APART


def test_a_corpus_without_persons_still_has_a_threshold():
    corpus = Corpus([page("#Mercury", "@Kiln Yard"), page("#Mercury", "@Skylark Air")], [])
    assert corpus.explain("Mercury").threshold > 0
    assert corpus.entities("Mercury") == APART


def test_names_without_words_and_a_batch_without_mentions():
    assert Corpus([page("!!!"), page("!!!"), page("???")]).entities("!!!", "???") == [[0, 1], [2]]
    assert Corpus([page()]).entities() == []


def test_the_statistics_add_up_over_batches():
    pages = [page(COMMON, *COMPANY[n:], site="kiln.example", title="Kilns") for n in range(6)]
    signatures = Corpus([*pages, page()], []).signatures
    whole, split = (
        sum_counts(map(count_features, batches))
        for batches in ([signatures], [signatures[:2], signatures[2:2], signatures[2:]])
    )
    assert whole == split
    whole = Statistics.add_up([whole])
    assert (whole.total(statistics.PERSONS), whole.least("name_tokens")) == (10, 1)
