"""Which module reads which file.

A format's module has `read(stream, source, settings) -> Iterator[Record]`, where `stream` is a
`streams.Stream` of the file's decompressed bytes.
"""

import re
from pathlib import PurePosixPath
from typing import NamedTuple


class Format(NamedTuple):
    module: str  # in ned_ops.readers
    suffixes: str
    opening: bytes | None = None  # a pattern for the first bytes
    certain: bool = False  # the opening outranks the file's name
    one_page: bool = False


FORMATS = (
    Format("warc", ".warc .wet .wat .arc", rb"\s*(WARC/\d\.\d|filedesc://)", certain=True),
    Format("parquet", ".parquet .parq .pq", rb"PAR1", certain=True),
    Format("mediawiki", "", rb"\s*(<\?xml[^>]*>\s*)?<mediawiki\b", certain=True),
    Format("jsonl", ".jsonl .ndjson .jsonlines .jl .json", rb'\s*(\[\s*)?\{\s*"'),
    Format("conll", ".conll .conllu .conll.txt .iob .iob1 .iob2 .bio .bioes .bmes"),
    Format("delimited", ".csv .tsv .tab .psv"),
    Format(
        "page",
        ".html .htm .xhtml .shtml .txt .text .md",
        rb"(?is)\s*(<\?xml[^>]*>\s*)?(?><!--.*?-->\s*)*+<(!doctype\s+html|html|head|body|title)\b",
        one_page=True,
    ),
)
BY_MODULE = {known.module: known for known in FORMATS}

GOLD_FILE = "gold file"  # why a table beside the documents is skipped
KNOWN = "WARC, ARC, WET, JSON Lines, Parquet, CSV, TSV, CoNLL, MediaWiki XML, HTML or text"
_COMPRESSION = re.compile(r"\.(gz|gzip|zst|zstd|bz2|xz)$")
# A ".txt" or ".tsv" file may hold tagged tokens, one to a line.
_TAGGED = re.compile(rb"\S+([ \t]+\S+)*?[ \t]+(O|[BIESLUM]-[\w.-]+)([ \t]+\S+){0,3}\s*")
_ADVICE = {
    ".tar .tgz .zip .7z .rar .wacz": "Unpack the archive and give the folder.",
    ".xlsx .xls .ods": "Save the sheet as CSV.",
    ".spacy": "Write each Doc's to_json() as a line of a .jsonl file.",
}


def plain_name(url: str) -> str:
    """The file's name in lower case, without a compression suffix."""
    path = url.partition("::")[0].partition("?")[0] if "://" in url else url
    return _COMPRESSION.sub("", PurePosixPath(path).name.lower())


def format_of(url: str, head: bytes) -> Format | None:
    """The format of a file, from its name and its first bytes after decompression."""
    name, head = plain_name(url), head.removeprefix(b"\xef\xbb\xbf")
    by_name = next((f for f in FORMATS if name.endswith(tuple(f.suffixes.split()))), None)
    by_head = next((f for f in FORMATS if f.opening and re.match(f.opening, head[:2048])), None)
    if by_head and by_head.certain:
        return by_head
    if by_name and not name.endswith((".txt", ".tsv")):
        return by_name
    if by_head and not name.endswith(".tsv"):
        return by_head
    return BY_MODULE["conll"] if _holds_tagged_tokens(head) else by_name


def advice(url: str) -> str:
    """What to do about a file in no known format."""
    name = plain_name(url)
    special = (text for ends, text in _ADVICE.items() if name.endswith(tuple(ends.split())))
    return next(special, f"Give {KNOWN} files, named with their usual suffix.")


def _holds_tagged_tokens(head: bytes) -> bool:
    lines = head[:16384].replace(b"\0", b"").removeprefix(b"\xff\xfe").splitlines()[:200]
    rows = [line for line in lines if line.strip() and not line.startswith((b"#", b"-DOCSTART-"))]
    tagged = sum(len(row) < 200 and bool(_TAGGED.fullmatch(row)) for row in rows)
    return len(rows) >= 2 and tagged >= 0.9 * len(rows)
