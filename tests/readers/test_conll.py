from itertools import accumulate

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ned_ops.errors import InputError
from ned_ops.readers.conll import entities
from tests.readers.reading import read, save

NAMES = [[("Ana Ruiz", "PER"), ("Vigo", "LOC")], [("Bo", "PER")]]


@settings(max_examples=200, derandomize=True, deadline=None)
@given(
    st.lists(st.tuples(st.integers(1, 3), st.sampled_from([None, "PER", "work-of-art"]))),
    st.sampled_from(["IOB1", "IOB2", "BIOES", "BILOU"]),
)
def test_every_scheme_gives_back_its_entities(runs, scheme):
    tags, before = [], None
    for length, label in runs:
        prefixes = ["I" if scheme == "IOB1" and label != before else "B", *"I" * (length - 1)]
        if scheme in ("BIOES", "BILOU"):
            prefixes[-1] = {"BIOES": "ES", "BILOU": "LU"}[scheme][length == 1]
        tags += [f"{prefix}-{label}" if label else "O" for prefix in prefixes]
        before = label
    ends = accumulate(length for length, _ in runs)
    expected = [(end - n, end - 1, kind) for end, (n, kind) in zip(ends, runs, strict=True) if kind]
    assert list(entities(tags)) == expected


@pytest.mark.parametrize(
    "content",
    [
        "Ana I-PER\nRuiz I-PER\n# O\n\nVigo I-LOC\n\n-DOCSTART- O\n\nBo I-PER\n-DOCSTART- O\n",
        "Ana\tB-PER\r\nRuiz\tE-PER\r\nVigo\tS-LOC\r\n\t\r\nBo\tS-PER\r\ntoday\tS-DATE",
        "-DOCSTART- -X- -X- O\n\nAna NNP B-NP B-PER\nRuiz NNP I-NP I-PER\nVigo NNP B-NP B-LOC\n\n"
        "-DOCSTART- -X- -X- O\n\nBo NNP B-NP B-PER\n",
        "# newdoc\n1\tAna\tB-PER\t-\n2\tRuiz\tI-PER\t-\n3\tVigo\tB-LOC\t-\n\n"
        "# newdoc\n# a remark\n1\tBo\tB-PER\t-\n",
    ],
)
@pytest.mark.parametrize("name", ["d.conll", "train.txt"])
def test_layouts(tmp_path, content, name):
    outcome = read(save(tmp_path / name, content))
    assert (outcome.names(), outcome.rejects) == (NAMES, [])


def test_ids_and_text_as_written(tmp_path):
    content = (
        "# newdoc id = d1\n# text = Ana's boat.\n1\tAna\tB-PER\n2\t's\tO\n3\tboat\tO\n4\t.\tO\n"
    )
    outcome = read(save(tmp_path / "d.iob2", content))
    assert (outcome.column("doc_id"), outcome.column("text")) == (["d1"], ["Ana's boat."])


def test_a_bad_line_costs_its_document(tmp_path):
    outcome = read(save(tmp_path / "d.conll", "Ana B-PER\nsails O\n\nBo B-PER\nrows\n\nCy B-PER\n"))
    assert outcome.column("text") == ["Ana sails", "Cy"]
    assert "line 5" in outcome.rejects[0]["detail"]
    with pytest.raises(InputError, match="no column holds tags"):
        read(save(tmp_path / "d.conll", "Ana NOUN\nsails VERB\n"))
