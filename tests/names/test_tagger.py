import pyarrow as pa
import pytest

from ned_ops.document import DOCUMENTS
from ned_ops.names.casing import count_casing
from ned_ops.names.scripts import unreadable
from ned_ops.names.version import WEIGHTS, identity
from ned_ops.settings.names import NamesSettings
from ned_ops.text.tokens import tokenize


def test_names_get_the_four_types(find):
    text = "Last week Maria Okafor flew to Lisbon, where Siemens hired a French cook."
    assert [(m["name"], m["type"]) for m in find(text)] == [
        ("Maria Okafor", "person"),
        ("Lisbon", "place"),
        ("Siemens", "organisation"),
        ("French", "other"),
    ]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Yesterday it rained. However, nobody minded. Germany was dry.", ["Germany"]),
        ("When Helen Brandt arrived, it was late.", ["Helen Brandt"]),
        ("Helen Brandt Wins Election As Markets Fall In Tokyo", ["Helen Brandt", "Tokyo"]),
        ("STORM CLOSES ROADS IN SCOTLAND", ["SCOTLAND"]),
        ("She met Pieter van der Molen there.", ["Pieter van der Molen"]),
        ("He studied at the University of Tartu for a year.", ["University of Tartu"]),
        ("It was written by J. K. Marlowe and Anna B. Stein.", ["J. K. Marlowe", "Anna B. Stein"]),
        ("We read Helen Brandt's book about Canada’s lakes.", ["Helen Brandt", "Canada"]),
        ("They thanked Sean O'Leary and Jean-Luc Marot.", ["Sean O'Leary", "Jean-Luc Marot"]),
        ("She moved to the U.S. in May.", ["U.S."]),
        ("He works for Quillon Systems, Inc. as a clerk.", ["Quillon Systems, Inc."]),
        ("We saw Dr. Helen Brandt and Tom Reed, Jr. at noon.", ["Helen Brandt", "Tom Reed, Jr."]),
        ('The prize went to Robert "Ace" Dunmore again.', ['Robert "Ace" Dunmore']),
        ("BRANDT, Helen\nOKAFOR, David K.", ["BRANDT, Helen", "OKAFOR, David K."]),
        ("Atlanta, Georgia is warm.", ["Atlanta", "Georgia"]),
        ("Helen Brandt\nTom Reed", ["Helen Brandt", "Tom Reed"]),
        ("Το βράδυ ήρθε ο Νίκος Παπαδάκης στο σπίτι.", ["Νίκος Παπαδάκης"]),
        ("а потом пришёл Иван Соколов и сел", ["Иван Соколов"]),
        ("🙂 Later, Émile Zoła spoke.", ["Émile Zoła"]),
        ("nothing to see here", []),
    ],
)
def test_finds_exactly_the_names(said, text, names):
    assert said(text) == {name: [name] for name in names}


def test_the_crawl_shows_which_first_words_are_names(find):
    page = "Вчера Иван Соколов купил хлеб.\nСоловьёв купил молоко."
    others = ["а вчера там был Соловьёв и пел"] * 5
    names = [m["name"] for m in find(page, *others) if m["doc"] == 0]
    assert names == ["Иван Соколов", "Соловьёв"]


def test_titles_are_searched(find):
    (mention,) = find({"text": "no names", "title": "An evening with Helen Brandt"})
    assert (mention["name"], mention["in_title"], mention["said"]) == ("Helen Brandt", True, [])


def test_past_the_limit_the_most_frequent_names_stay(said):
    text = "We saw Paris, Rome and Oslo. We liked Oslo and Rome, but mostly Oslo."
    assert list(said({"text": text, "query": "Lima"}, max_found=2)) == ["Lima", "Rome", "Oslo"]


def test_a_text_longer_than_a_chunk_loses_no_name(said):
    assert said("we met Helen Brandt and " * 7000) == {"Helen Brandt": ["Helen Brandt"] * 7000}


def documents(*rows):
    table = pa.Table.from_pylist(list(rows), DOCUMENTS)
    return table, tokenize(table["text"])


def test_casing_counts_only_where_case_is_a_choice():
    counts = count_casing(
        *documents(
            {"text": "Rose saw a rose and Rose. Rose left\nThe Rose Of The Year"},
            {"text": "all in lower case: rose rose"},
            {"text": "a Rose with spans", "spans": []},
        )
    )
    word = tokenize(pa.array(["rose"])).word[0]
    assert {"word": word, "lower": 1, "capital": 1} in counts.to_pylist()


def test_pages_without_case_are_unreadable_unless_they_have_spans_or_a_tagger():
    pages = documents(
        {"text": "今天天气很好 OK", "language": "zh"},
        {"text": "مرحبا بكم", "language": "ar"},
        {"text": "今天天气很好", "spans": []},
        {"text": "Plain words 好"},
        {"text": ""},
    )
    assert unreadable(*pages, NamesSettings()).tolist() == [True, True, False, False, False]
    chinese = NamesSettings(taggers={"ZH-cn": "spacy:zh_core_web_sm"})
    assert unreadable(*pages, chinese).tolist() == [False, True, False, False, False]


def test_identity_follows_settings_and_weights(tmp_path, monkeypatch):
    shipped = identity(NamesSettings())
    assert shipped == identity(NamesSettings()) != identity(NamesSettings(max_found=5))
    (tmp_path / "tagger.npz").write_bytes((WEIGHTS / "tagger.npz").read_bytes()[:-1])
    monkeypatch.setattr("ned_ops.names.version.WEIGHTS", tmp_path)
    assert identity(NamesSettings()) != shipped
