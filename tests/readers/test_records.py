"""JSON Lines and Parquet, and the document contract that they carry."""

import bz2
import gzip
import json
import lzma
from datetime import UTC, datetime

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ned_ops.errors import InputError
from ned_ops.readers import batches
from tests.readers.reading import read, save

FULL = {
    "id": "a1",
    "url": "https://www.Harbour.example:8080/crew?x=1",
    "title": "Crew",
    "text": "🌊 Ana Núñez sails from Vigo.",
    "links": ["https://vigo.example/"],
    "date": "2024-03-25T12:00:00+02:00",
    "language": "en-GB",
    "spans": [{"start": 2, "end": 11, "label": "PER"}, {"start": 23, "end": 27, "label": None}],
    "query": "Ana Núñez",
    "berth": 7,
}
GOOD = {"id": "good", "text": "Ana sails."}


def jsonl(*records):
    return "".join((r if isinstance(r, str) else json.dumps(r)) + "\n" for r in records)


@pytest.fixture
def lines(tmp_path):
    return lambda *records, **kept: read(save(tmp_path / "d.jsonl", jsonl(*records)), **kept)


def test_every_field_of_the_contract(lines):
    outcome = lines(FULL)
    [row] = outcome.documents
    assert (row["doc_id"], row["site"], row["language"]) == ("a1", "harbour.example", "en")
    assert row["date"] == datetime(2024, 3, 25, 10, tzinfo=UTC)
    assert (row["title"], row["query"], row["links"]) == ("Crew", "Ana Núñez", FULL["links"])
    assert json.loads(row["extra"]) == {"berth": 7}
    assert outcome.names() == [[("Ana Núñez", "PER"), ("Vigo", None)]]


def test_the_id_is_the_url_or_else_follows_the_content(lines):
    outcome = lines(
        {"id": 7, "text": "a"},
        {"id": " ", "url": "http://a.example/", "text": "a"},
        {"text": "a"},
        {"text": "a", "date": "2020-01-01"},
        {"text": "b"},
    )
    ids = outcome.column("doc_id")
    assert ids[:2] == ["7", "http://a.example/"]
    assert ids[2] == ids[3] != ids[4]


def test_the_content_hash_covers_all_but_id_and_date(lines):
    changes = [{"url": "u"}, {"title": "t"}, {"text": FULL["text"] + "!"}, {"links": []}]
    changes += [{"language": "de"}, {"query": "q"}, {"berth": 8}, {"spans": []}, {"spans": None}]
    changes += [{"spans": [{"start": 2, "end": 11, "label": kind}]} for kind in ("PER", "ORG")]
    changes += [{"spans": [{"start": 2, "end": 5, "label": "ORG"}]}]
    same = dict(reversed((FULL | {"id": "other", "date": None}).items()))
    hashes = lines(FULL, same, *(FULL | change for change in changes)).column("content_hash")
    assert hashes[0] == hashes[1]
    assert len(set(hashes)) == len(changes) + 1


@pytest.mark.parametrize(
    "pack",
    [
        gzip.compress,
        bz2.compress,
        lzma.compress,
        lambda data: pa.compress(data, "zstd", asbytes=True),
        lambda data: gzip.compress(data[:9]) + gzip.compress(data[9:]) + bytes(512),
        lambda data: data.decode().encode("utf-16"),
        lambda data: b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n\r\n"),
        lambda data: data.replace(b"\n", b"\r"),
        lambda data: b"// pasted\n" + data.replace(b"\n", b",\n") + b"```",
        lambda data: json.dumps([FULL, GOOD]).encode(),
        lambda data: json.dumps([FULL, GOOD], indent=2).encode()[:-2] + b",\n]",
        lambda data: "\n".join(json.dumps(r, indent=2) for r in (FULL, GOOD)).encode(),
    ],
)
def test_however_json_is_saved_it_gives_the_same(tmp_path, lines, pack):
    outcome = read(save(tmp_path / "packed.json.gz", pack(jsonl(FULL, GOOD).encode())))
    assert outcome.column("content_hash") == lines(FULL, GOOD).column("content_hash")
    assert not outcome.rejects


@pytest.mark.parametrize("whole_file", [False, True])
def test_parquet_gives_the_same_as_json(tmp_path, lines, whole_file):
    path = tmp_path / "d.parquet"
    pq.write_table(pa.Table.from_pylist([FULL, GOOD]), path, row_group_size=1)
    if whole_file:
        path = save(tmp_path / "d.parquet.gz", gzip.compress(path.read_bytes()))
    for ours, theirs in zip(read(path).documents, lines(FULL, GOOD).documents, strict=True):
        assert ours | {"file": "", "position": ""} == theirs | {"file": "", "position": ""}


def test_a_corrupt_row_group_costs_its_own_rows(tmp_path):
    path = tmp_path / "d.parquet"
    pq.write_table(pa.table({"text": list("abcdef")}), path, row_group_size=2)
    start = pq.read_metadata(path).row_group(1).column(0).dictionary_page_offset
    data = path.read_bytes()
    outcome = read(save(path, data[:start] + b"\xff" * 12 + data[start + 12 :]))
    assert outcome.column("text") == list("abef")
    assert [reject["position"] for reject in outcome.rejects] == ["row 3", "row 4"]
    with pytest.raises(InputError, match="not a whole Parquet file"):
        read(save(path, data[:-20]))


@pytest.mark.parametrize(
    ("bad", "reason"),
    [
        ('{"text": "Ana', "malformed JSON"),
        ("[1, 2]", "malformed JSON"),
        ({"body": "Ana"}, "no text"),
        ({"text": None}, "no text"),
        ({"text": 5}, "wrong type"),
        ({"text": "Ana", "id": [1]}, "wrong type"),
        ({"text": "Ana", "links": 5}, "wrong type"),
        ({"text": "Ana", "spans": "Ana"}, "malformed spans"),
        ({"text": "Ana", "spans": [{"start": 0}]}, "malformed spans"),
        ({"text": "Ana", "spans": [{"start": 0, "end": 1}, None]}, "malformed spans"),
        ({"text": "Ana", "spans": [{"start": 0.5, "end": 2}]}, "malformed spans"),
        ({"text": "Aná", "spans": [{"start": 0, "end": 4}]}, "span outside the text"),
        ({"text": "Ana", "spans": [{"start": -1, "end": 2}]}, "span outside the text"),
        ({"text": "Ana", "spans": [{"start": 0, "end": 2**32 + 1}]}, "span outside the text"),
        ({"html": "<p>Ana", "spans": [{"start": 0, "end": 3}]}, "span outside the text"),
        ({"text": "Ana", "spans": [{"start": 2, "end": 2}]}, "empty span"),
        ({"text": "A \u200bB", "spans": [{"start": 1, "end": 3}]}, "empty span"),
        ({"text": "Ana", "spans": [{"start": 0, "end": 1}] * 6}, "too many names"),
        ({"text": "a" * 1001, "spans": [{"start": 0, "end": 1001}]}, "name too long"),
        ({"text": "a", "query": "a" * 1001}, "name too long"),
        ({"text": "a" * (1 << 20)}, "record too large"),
        ('{"text": "a", "x": ' + "[" * 150 + "]" * 150 + "}", "nested too deeply"),
        ('{"text": "a", "x": ' + "[" * 99_999, "nested too deeply"),
        ({"html": "<div>" * 100_000}, "nested too deeply"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_bad_record_costs_only_itself(lines, bad, reason):
    outcome = lines(GOOD, bad, GOOD, max_record_mb=1, max_spans=5)
    assert outcome.column("position") == ["line 1", "line 3"]
    assert [(r["position"], r["reason"]) for r in outcome.rejects] == [("line 2", reason)]
    assert outcome.rejects[0]["file"].endswith("d.jsonl")


def test_one_bad_byte_does_not_change_how_other_lines_are_read(tmp_path):
    path = save(tmp_path / "d.jsonl", '{"text": "Núñez"}\n'.encode() + b'{"text": "N\xfa\xf1ez"}')
    outcome = read(path)
    assert (outcome.column("text"), outcome.reasons()) == (["Núñez"], ["wrong encoding"])
    assert read(path, encoding="latin-1").column("text")[1] == "Núñez"


def test_what_python_writes_beyond_the_standard(lines):
    record = {"text": "\ud83c Ana", "title": "\udc00", "x": float("nan"), "spans": [[2, 5]]}
    outcome = lines(record)
    assert outcome.names() == [[("Ana", None)]]
    assert outcome.column("extra") == [None]


def test_a_query_needs_no_text_and_a_blank_one_is_none(lines):
    outcome = lines({"text": None, "query": " Ana "}, {"text": "a", "query": " \u200b"})
    assert outcome.column("query") == ["Ana", None]


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    st.lists(
        st.tuples(
            st.text("a é\n🌊", max_size=6),
            st.lists(st.tuples(st.integers(-1, 6), st.integers(0, 7)), max_size=2),
        ),
        max_size=8,
    )
)
def test_a_document_is_kept_just_if_each_span_holds_something(tmp_path_factory, rows):
    records = [{"text": t, "spans": [{"start": s, "end": e} for s, e in its]} for t, its in rows]
    outcome = read(save(tmp_path_factory.mktemp("s") / "d.jsonl", jsonl(*records, GOOD)))
    sound = [
        f"line {number}"
        for number, (text, its) in enumerate(rows, 1)
        if all(0 <= start < end <= len(text) and text[start:end].strip() for start, end in its)
    ]
    assert outcome.column("position")[:-1] == sound


def test_batch_boundaries_change_nothing(lines, monkeypatch):
    records = [FULL, GOOD, {"text": "a", "spans": [[0, 9]]}, FULL | {"spans": []}] * 3
    whole = lines(*records)
    monkeypatch.setattr(batches, "BATCH_BYTES", 2000)
    assert lines(*records) == whole


@pytest.mark.parametrize(
    "record",
    [
        {"id": "<urn:1>", "url": "http://a.example/", "date": "2020-03-29", "dump": "x"},  # FineWeb
        {"id": "1", "created": "2020-03-29", "metadata": {"url": "http://a.example/"}},  # Dolma
        {"url": "http://a.example/", "timestamp": "2020-03-29T00:00:00Z"},  # C4
    ],
)
def test_well_known_corpora_need_no_settings(lines, record):
    [row] = lines(record | {"text": "Ana sails."}).documents
    assert (row["site"], row["date"]) == ("a.example", datetime(2020, 3, 29, tzinfo=UTC))


def test_a_setting_maps_other_columns(lines):
    record = {"body": "Ana sails.", "text": "kept", "meta": {"link": "http://a.example/"}}
    [row] = lines(record, columns={"text": "body", "url": "meta.link"}).documents
    assert (row["text"], row["doc_id"]) == ("Ana sails.", "http://a.example/")
    assert json.loads(row["extra"]) == {"text": "kept", "meta": record["meta"]}
    with pytest.raises(InputError, match=r"among: body; set read\.columns\.text"):
        lines({"body": "Ana"})


@pytest.mark.parametrize(
    "export",
    [
        {
            "ents": [
                {"start": 0, "end": 3, "label": "PER"},
                {"start": 10, "end": 15, "label": "DATE"},
            ]
        },
        {"spans": {"sc": [{"start": 0, "end": 3, "label": "PER", "kb_id": ""}]}},
        {"spans": [{"start": 0, "end": 3, "token_start": 0, "label": "PER"}], "answer": "accept"},
        {"label": [[0, 3, "PER"]], "Comments": []},
        {"labels": [[0, 3, "PER"]]},
        {"entities": [{"id": 1, "label": "PER", "start_offset": 0, "end_offset": 3}]},
    ],
)
def test_exports_of_annotation_tools(lines, export):
    assert lines({"text": "Ana sails today"} | export).names() == [[("Ana", "PER")]]


def test_what_is_and_is_not_an_annotation(lines):
    outcome = lines(
        ["Ana", {"entities": [[0, 3, "PER"]]}],
        {"text": "Ana", "label": [], "Comments": []},
        {"text": "Ana", "label": ["sport"]},
        {"text": "Ana", "spans": [], "answer": "reject", "_task_hash": 1},
    )
    assert outcome.column("spans") == [[{"start": 0, "end": 3, "label": "PER"}], [], None]
    assert outcome.skips == {"annotation not accepted": 1}


def test_a_cut_file_keeps_its_whole_lines(tmp_path):
    data = gzip.compress(jsonl(*({"text": str(n**9)} for n in range(2000))).encode())
    outcome = read(save(tmp_path / "d.jsonl.gz", data[: len(data) // 2]))
    assert outcome.reasons() == ["cut short"]
    assert len(outcome.documents) > 500
    assert outcome.column("text") == [str(n**9) for n in range(len(outcome.documents))]
