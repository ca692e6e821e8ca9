import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ned_ops.names import parts as part
from ned_ops.names.folding import fold
from ned_ops.names.parsing import parse
from ned_ops.names.parts import CONFLICTS, conflict
from ned_ops.names.words import name_words


def parsed(*names, person=False):
    return parse(fold(pa.array(names)), np.full(len(names), person))


def word(text):
    return name_words(pa.array([text])).word[0]


def test_every_part_of_a_full_name():
    row = parsed('Mrs. Margaret Ann K. "Daisy" van Holt, Jr., Ph.D.').parts[0]
    words = [part.TITLE, part.GIVEN, part.MIDDLE, part.NICKNAME, part.FAMILY, part.SUFFIX]
    assert list(row[words]) == list(map(word, ["mrs", "margaret", "ann", "daisy", "holt", "jr"]))
    assert row[part.INITIAL] == ord("m")
    assert row[part.INITIALS] == int.from_bytes(b"ak", "little")
    assert row[part.TITLE_GENDER] == row[part.GENDER] == 2
    assert row[part.FAMILY_SOUNDEX] == int.from_bytes(b"H430", "big")


@pytest.mark.parametrize(
    "names",
    [
        ("Barack Obama", "Barack H. Obama", "Dr. Barack Obama", "OBAMA, Barack"),
        ("Barack Obama", "President Barack Obama", "Barack Hussein Obama II"),
        ("Dr. Abdul Q. Khan", "KHAN, Abdul", "Abdul Qadeer Khan"),
        ("William Clinton", "Bill Clinton", 'William "Bill" Clinton'),
        ("Ludwig van Beethoven", "Beethoven, Ludwig van"),
        ("José García", "Jose Garcia", "Jose\u0301 M. Garci\u0301a"),
        ("Xiao-Yan Li", "Xiaoyan Li", "Li, Xiaoyan"),
        ("J.R.R. Tolkien", "J. R. R. Tolkien", "Tolkien, J."),
        ("Sarah Park", "Sarah J. Park", "Dr. Sarah Park"),
        ("IBM", "IBM Corp.", "I.B.M.", "IBM Corporation", "IBM, Inc."),
        ("Procter & Gamble", "The Procter and Gamble Company", "Procter & Gamble Co., Ltd."),
        ("Nestlé", "Nestle S.A."),
        ("New York Times", "The New York Times"),
        ("Иван Соколов", "Иван П. Соколов", "СОКОЛОВ, Иван"),
    ],
)
def test_spellings_share_a_block_and_are_compatible(names):
    result = parsed(*names)
    assert len(set(result.standard_key)) == len(set(result.family_key)) == 1
    assert not any(conflict(result.parts, 0, other) for other in range(len(names)))


@pytest.mark.parametrize(
    "names",
    [
        ("Paris, Texas", "Paris", "Texas", "Texas Paris", "Paris, Ontario"),
        ("University of Chicago", "University of Texas", "University Chicago", "Chicago"),
        ("New York Times", "New Times", "New York", "The Times", "Times"),
        ("George Washington University", "George Mason University", "George Washington"),
        ("John F. Kennedy Library", "John F. Kennedy", "John Library"),
        ("General Motors", "Motors"),
        ("Washington, D.C.", "D. Washington"),
        ("Henry VIII", "Henry VII", "Henry II", "Henry"),
        ("Haplogroup A (mtDNA)", "Haplogroup B (mtDNA)"),
        ("C", "C++", "C#"),
        ("The Limited", "The Company", "The"),
        ("!!!", "???"),
    ],
)
def test_unrelated_names_have_their_own_blocks(names):
    assert len(set(parsed(*names).standard_key)) == len(names)


def test_the_coarse_block_holds_misspellings_and_acronyms():
    assert len(set(parsed("John Smith", "J. Smyth", "Smith", "Mary Smith").family_key)) == 1
    assert len(set(parsed("IBM", "International Business Machines Corp.").family_key)) == 1
    assert len(set(parsed("Yale University", "Brown University").family_key)) == 2


@pytest.mark.parametrize(
    ("first", "second", "reason"),
    [
        ("George W. Bush", "George H. W. Bush", "the middle names differ"),
        ("George Walker Bush", "George Washington Bush", "the middle names differ"),
        ("George Herbert Walker Bush", "George H.W. Bush", "the names are compatible"),
        ("George Bush", "G. W. Bush", "the names are compatible"),
        ("John Smith Jr.", "John Smith Sr.", "the suffixes differ"),
        ("John Smith Jr.", "John Smith, Junior", "the names are compatible"),
        ("Smith Jr.", "John Smith, Jr.", "the names are compatible"),
        ("John Smith", "Mary Smith", "the given names differ"),
        ("John Smith", "M. Smith", "the given names differ"),
        ("John Smith", "John Brown", "the names differ"),
        ("Mr. Smith", "Mrs. Smith", "the genders differ"),
        ("Mrs. Smith", "John Smith", "the genders differ"),
        ('Edwin "Buzz" Aldrin', "Buzz Aldrin", "the names are compatible"),
        ("Jon Smith", "John Smith", "the given names differ, but sound alike"),
        ("John Smyth", "John Smith", "the family names differ, but sound alike"),
    ],
)
def test_conflicts(first, second, reason):
    assert CONFLICTS[conflict(parsed(first, second, person=True).parts, 0, 1)] == reason


PIECES = """John Bill William J. H.W. hw Smith Smyth Park Dr. Mrs. General Jr. III PhD van of the &
    and Inc. Co. Texas University 7 , , - " ( ' . é 李"""
names = st.lists(st.sampled_from(PIECES.split()), min_size=1, max_size=5).map(" ".join)
quick = settings(max_examples=60, deadline=None, derandomize=True)


@quick
@given(st.lists(names | st.text(max_size=8), min_size=60, max_size=60))
def test_keys_follow_from_the_folded_name_and_nest(some):
    plain, person = parsed(*some), parsed(*map(str.upper, some), person=True)
    same = np.array([name.upper().casefold() == name.casefold() for name in some])
    assert (plain.standard_key == person.standard_key)[same].all()
    assert (plain.family_key == person.family_key)[same].all()
    pairs = set(zip(plain.standard_key, plain.family_key, strict=True))
    assert len(pairs) == len(set(plain.standard_key))


@quick
@given(names, names)
def test_conflict_is_symmetric_and_no_name_conflicts_with_itself(first, second):
    parts = np.concatenate([parsed(first, second, person=p).parts for p in (False, True)])
    assert conflict(parts, 0, 2) == conflict(parts, 2, 2) == 0
    assert all(conflict(parts, i, j) == conflict(parts, j, i) for i in range(4) for j in range(i))
