"""A file that is one page: HTML or plain text."""

import re
import unicodedata
from collections.abc import Iterator

from w3lib.encoding import html_to_unicode

from ned_ops.document import Document, Record, RecordError
from ned_ops.readers import weps
from ned_ops.readers.formats import BY_MODULE, plain_name
from ned_ops.readers.html import fill_from_html
from ned_ops.readers.source import Source
from ned_ops.readers.streams import Stream, too_large
from ned_ops.settings.read import ReadSettings

_CONTROLS = re.compile("[\x00-\x08\x0e-\x19]")
_OPENS_AS_HTML = re.compile((BY_MODULE["page"].opening or b"").decode())


def read(stream: Stream, source: Source, settings: ReadSettings) -> Iterator[Record]:
    content = stream.read(settings.max_record_bytes + 1)
    if len(content) > settings.max_record_bytes:
        raise too_large(settings.max_record_bytes)
    document = Document("whole file", "", id=source.name or source.url)
    if result := weps.result_of(source):
        document.id, document.query, document.url = result.id, result.query, result.url
        document.extra["rank"] = result.rank
    if settings.encoding:
        text = content.decode(settings.encoding, "replace").removeprefix("\ufeff")
    else:
        text = html_to_unicode(None, content)[1]
    if is_binary(text):
        if not result:
            raise RecordError("not text", "the file holds binary data")
        text = ""  # a search result counts for its query, whatever it holds
    elif not text.strip() and not result:
        raise RecordError("no documents", "the file is empty")
    is_plain = plain_name(source.url).endswith((".txt", ".text", ".md"))
    fill(document, text, not is_plain or opens_as_html(text), settings)
    yield document


def fill(document: Document, content: str, is_html: bool, settings: ReadSettings) -> None:
    if is_html:
        fill_from_html(document, content, settings)
    else:
        lines = unicodedata.normalize("NFC", content).splitlines()
        document.text = "\n".join(map(str.rstrip, lines)).strip()


def opens_as_html(content: str) -> bool:
    return bool(_OPENS_AS_HTML.match(content[:2048]))


def is_binary(content: str) -> bool:
    sample = content[:2048]
    return sample.startswith("%PDF-") or len(_CONTROLS.findall(sample)) > 2 + len(sample) // 50
