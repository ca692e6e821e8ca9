"""Archives of invented pages, sound and damaged."""

import gzip
import json
import zlib
from io import BytesIO

import brotli
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from warcio import StatusAndHeaders, WARCWriter

from ned_ops.errors import InputError
from tests.readers.reading import read, save

PAGE = "<title>Crew</title><p>Ana Núñez sails from Vigo.".encode()
TEXT = "Ana Núñez sails from Vigo."


def http(body=PAGE, *headers, status=200, media="text/html"):
    head = [f"HTTP/1.1 {status} X", *([f"Content-Type: {media}"] * bool(media)), *headers]
    return "\r\n".join([*head, "", ""]).encode() + body


def record(block, kind="response", url="http://a.example/", *more, date="2024-03-05T00:00:00Z"):
    head = ["WARC/1.1", f"WARC-Type: {kind}", f"WARC-Target-URI: {url}", f"WARC-Date: {date}"]
    head += [*more, f"Content-Length: {len(block)}", "", ""]
    return "\r\n".join(head).encode() + block + b"\r\n\r\n"


def chunked(body):
    pieces = [body[:10], body[10:], b""]
    return b"".join(b"%x\r\n%s\r\n" % (len(piece), piece) for piece in pieces)


URLS = [f"http://a.example/{n}" for n in range(5)]
FIVE = [record(http(PAGE + b" Log %d." % 7 ** (60 + n)), url=url) for n, url in enumerate(URLS)]


@pytest.fixture
def archive(tmp_path):
    return lambda *parts, **kept: read(save(tmp_path / "a.warc.gz", b"".join(parts)), **kept)


def test_what_another_library_writes(archive):
    writer = WARCWriter(out := BytesIO(), gzip=True)
    headers = StatusAndHeaders("200 OK", [("Content-Type", "text/html")], protocol="HTTP/1.0")
    writer.write_record(writer.create_warcinfo_record("a", {"software": "test"}))
    writer.write_record(
        writer.create_warc_record(URLS[0], "response", BytesIO(PAGE), http_headers=headers)
    )
    outcome = archive(out.getvalue())
    assert [(d["doc_id"], d["title"], d["text"]) for d in outcome.documents] == [
        (URLS[0], "Crew", TEXT)
    ]
    assert outcome.skips == {"warcinfo record": 1}


@pytest.mark.parametrize(
    "data",
    [
        record(http(chunked(PAGE), "Transfer-Encoding: chunked")),
        record(http(PAGE, "Transfer-Encoding: chunked", "Content-Encoding: gzip")),
        record(http(PAGE, "Content-Encoding: br")),
        record(http(gzip.compress(PAGE))),
        record(http(brotli.compress(PAGE), "content-encoding: BR")),
        record(http(zlib.compress(PAGE), "Content-Encoding: deflate")),
        record(
            http(
                chunked(gzip.compress(PAGE)), "Transfer-Encoding: chunked", "Content-Encoding: gzip"
            )
        ),
        record(http(PAGE.decode().encode("cp1252"), media="text/html; charset=iso-8859-1")),
        record(http(b"<meta charset=macintosh>" + PAGE.decode().encode("mac-roman"))),
        record(http(PAGE.decode().encode("cp1252"))),
        record(http(PAGE.decode().encode("utf-16"))),
        record(http(media=None)),
        record(b"HTTP/1.1 100 Continue\r\n\r\n" + http()),
        record(PAGE, "resource", "<http://a.example/>", "Content-Type: text/html"),
        record(http(), date="2009-03-65T08:43:19-0800").replace(b"WARC/1.1", b"WARC/0.17"),
        record(http().replace(b"\r\n", b"\n")).replace(b"\r\n", b"\n"),
        record(http()[:-2])[:-4] + b"o.\r\n\r\n",
        b"filedesc://a.arc 0.0.0.0 20140216050221 text/plain 4\n1 0\n\n"
        + b"http://a.example/ 192.0.2.1 20140216050221 text/html %d\n%s\n" % (len(http()), http()),
    ],
    ids=range(18),
)
def test_one_page_however_it_was_stored(archive, data):
    outcome = archive(data)
    assert [(d["url"], d["text"]) for d in outcome.documents] == [("http://a.example/", TEXT)]
    assert not outcome.rejects


def test_what_is_no_page_is_counted(archive):
    outcome = archive(
        FIVE[0],
        record(http(status=301)),
        record(http(status=404)),
        record(http(b"GIF89a", media="image/gif")),
        record(http(b"%PDF-1.4")),
        record(http(b"<script>go()</script>")),
        record(http(b""), "revisit"),
        record(http(b"Allow: /", media="text/plain"), url="http://a.example/robots.txt"),
    )
    assert len(outcome.documents) == 1
    assert outcome.skips == dict.fromkeys(
        ("redirect", "error page", "image", "not HTML or text", "empty page"), 1
    ) | {"revisit record": 1, "crawler record": 1}


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.integers(0, 4), st.floats(0.02, 0.9), st.sampled_from(["cut", "cut gzip", "flip gzip"]))
def test_damage_costs_one_record_and_is_reported(tmp_path_factory, victim, where, harm):
    parts = [gzip.compress(r, mtime=0) if "gzip" in harm else r for r in FIVE]
    at = int(where * len(parts[victim]))
    if harm == "flip gzip":
        at = max(at, 10)  # nothing checks the time in a member's header
        parts[victim] = (
            parts[victim][:at] + bytes([parts[victim][at] ^ 0x55]) + parts[victim][at + 1 :]
        )
    else:
        parts[victim] = parts[victim][:at]
    outcome = read(save(tmp_path_factory.mktemp("w") / "a.warc.gz", b"".join(parts)))
    assert outcome.column("url") == URLS[:victim] + URLS[victim + 1 :]
    assert outcome.reasons() in (["damaged"], ["cut short"])


@pytest.mark.parametrize("victim", [0, 2])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_record_whose_opening_is_overwritten(archive, victim, pack):
    parts = list(map(pack, FIVE))
    parts[victim] = b"\xfe" * 30 + parts[victim][30:]
    outcome = archive(*parts)
    assert outcome.column("url") == URLS[:victim] + URLS[victim + 1 :]
    assert outcome.reasons() == ["damaged"]


@pytest.mark.parametrize("length", [b"9", b"700", b"999999999999", b"-5", b"many"])
def test_a_wrong_length_is_not_followed(archive, length):
    head, rest = FIVE[1].split(b"Content-Length: ")
    bad = head + b"Content-Length: " + length + rest[rest.index(b"\r") :]
    outcome = archive(FIVE[0], bad, *FIVE[2:])
    assert (outcome.column("url"), outcome.reasons()) == (URLS[:1] + URLS[2:], ["damaged"])


def test_a_file_compressed_as_a_whole_and_cut(archive):
    whole = gzip.compress(b"".join(FIVE))
    assert archive(whole).column("url") == URLS
    outcome = archive(whole[:-25])
    assert (outcome.column("url"), outcome.reasons()) == (URLS[:4], ["cut short"])
    with pytest.raises(InputError, match=r"No documents in .* cut short"):
        archive(gzip.compress(FIVE[0])[:-30])


def test_limits(archive):
    big = b"<p>" + b"a " * (1 << 20)
    outcome = archive(
        record(http(big)),
        record(http(big, media="video/mp4")),
        record(http(gzip.compress(big), "Content-Encoding: gzip")),
        record(http(brotli.compress(big, quality=1), "Content-Encoding: br")),
        record(http(gzip.compress(PAGE)[:12] + bytes(range(200)), "Content-Encoding: gzip")),
        FIVE[0],
        max_record_mb=1,
        max_decompressed_mb=1,
    )
    assert outcome.reasons() == [
        "record too large",
        *["decompressed body too large"] * 2,
        "damaged",
    ]
    assert (outcome.column("url"), outcome.skips) == (URLS[:1], {"not HTML or text": 1})


def test_a_page_that_quotes_an_archive_is_one_page(archive):
    outcome = archive(record(http(b"A sample:\n" + FIVE[0], media="text/plain")), FIVE[1])
    assert (outcome.column("url"), outcome.rejects) == (["http://a.example/", URLS[1]], [])


def wat_record(url, target):
    links = [{"path": "A@/href", "url": target}, {"path": "IMG@/src", "url": "a.gif"}]
    response = {"HTTP-Response-Metadata": {"HTML-Metadata": {"Links": links}}}
    return record(
        json.dumps({"Envelope": {"Payload-Metadata": response}}).encode(), "metadata", url
    )


@pytest.mark.parametrize("folders", [("wet", "wat"), ("all", "all")])
def test_wet_takes_its_links_from_wat(tmp_path, folders):
    about = ("Content-Type: text/plain", "WARC-Identified-Content-Language: glg,eng")
    pages = [record(f"Crew\n{TEXT}".encode(), "conversion", url, *about) for url in URLS[:3]]
    wet = save(tmp_path / folders[0] / "x.warc.wet.gz", gzip.compress(b"".join(pages)))
    wat = wat_record(URLS[1], "/one") + wat_record(URLS[0], "zero")
    wat = save(tmp_path / folders[1] / "x.warc.wat.gz", gzip.compress(wat))
    for inputs in ([wet], [wet, wat], [tmp_path]):
        outcome = read(*inputs)
        assert outcome.column("links") == [["http://a.example/zero"], ["http://a.example/one"], []]
        assert not outcome.rejects
    assert (outcome.column("title")[0], outcome.column("language")[0]) == ("Crew", "gl")
    assert read(wet, wat_links=False).column("links") == [[], [], []]
    with pytest.raises(InputError, match="2 skipped as metadata record"):
        read(wat)
