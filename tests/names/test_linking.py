import pyarrow as pa
import pytest

from ned_ops.names.mentions import MENTIONS
from ned_ops.names.parts import CONFLICTS, conflict, parts_of


def test_short_forms_join_the_one_long_form_that_fits(find):
    text = (
        "We heard Dr. Abdul Q. Khan speak. Later Khan left, and Mr. Khan said that Abdul was ill."
    )
    (mention,) = find(text)
    assert (mention["name"], mention["type"]) == ("Abdul Q. Khan", "person")
    assert mention["said"] == ["Abdul Q. Khan", "Khan", "Khan", "Abdul"]
    assert mention["name_title"] and mention["name_title_gender"] == 1


def test_a_short_form_that_fits_two_stays_apart(said):
    found = said("We met Peter Brandt and Simon Brandt, and then Brandt said goodbye.")
    assert found == {name: [name] for name in ("Peter Brandt", "Simon Brandt", "Brandt")}


def test_a_title_tells_whose_short_form_it_is(said):
    found = said("We met Peter Brandt and Helen Brandt, and then Mrs. Brandt said goodbye.")
    assert found == {"Peter Brandt": ["Peter Brandt"], "Helen Brandt": ["Helen Brandt", "Brandt"]}


def test_a_son_is_not_his_father(said):
    assert len(said("We met Peter Brandt and his son, Peter Brandt Jr., at home.")) == 2


def test_a_place_is_no_short_form_of_a_person(said):
    assert list(said("We met Peter London, who was born in London, England."))[1] == "London"


def test_the_commonest_long_form_names_the_mention_and_the_fullest_is_kept(find):
    (mention,) = find("It was Peter A. Brandt who won. We like Peter Brandt. Ask Peter Brandt.")
    assert (mention["name"], mention["long_name"]) == ("Peter Brandt", "Peter A. Brandt")
    assert mention["name_initials"] == ord("a")


def test_an_organisation_joins_its_legal_name(said):
    assert said("He left IBM Corp. in May, and IBM said nothing.") == {
        "IBM Corp.": ["IBM Corp.", "IBM"]
    }


@pytest.mark.parametrize(
    "definition", ["the National Rowing Association (NRA)", "the NRA (National Rowing Association)"]
)
def test_a_defined_acronym_joins_its_long_form(said, definition):
    found = said(f"She joined {definition} in May. Now the NRA pays her.")
    assert list(found) == ["National Rowing Association"]
    assert len(found["National Rowing Association"]) == 3


def test_an_acronym_needs_a_definition_that_spells_it(said):
    assert len(said("She joined the National Rowing Association, and later left the NRA.")) == 2
    assert len(said("She joined the National Rowing Association (USA) in May.")) == 2


def test_definitions_carry_across_documents(find):
    mentions = find(
        "She joined the National Rowing Association (NRA) in May.",
        "He wrote to the NRA about it.",
        "He left the National Rifle Association (NRA) in June.",
    )
    parts = parts_of(pa.Table.from_pylist(mentions, MENTIONS))
    assert len({mention["family_key"] for mention in mentions}) == 1
    assert conflict(parts, 0, 1) == conflict(parts, 1, 2) == 0
    assert CONFLICTS[conflict(parts, 0, 2)] == "the acronym stands for different names"
