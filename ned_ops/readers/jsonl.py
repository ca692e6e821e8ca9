"""JSON Lines, and files that hold one JSON array or object."""

import codecs
import json
import re
from collections.abc import Iterator
from typing import Any

import msgspec

from ned_ops.document import Record, RecordError
from ned_ops.readers.fields import Entry, to_records
from ned_ops.readers.source import Source
from ned_ops.readers.streams import Stream, decoded, lines
from ned_ops.settings.read import ReadSettings

_MOST_WHOLE = 128 << 20  # bytes of a file that is one JSON value, which cannot be streamed
_SURROGATE = re.compile("[\ud800-\udfff]")
_SPREAD = re.compile(rb"\s*(\[\s*\{|\[\s*\[|\[\s*\]\s*$|\{[ \t]*\r?\n)")
# Comments and code fences, which come along when JSON is pasted from somewhere.
_ASIDE = re.compile(rb"\s*(?:(?://|#|```)[^\n]*+\s*+|\x1a)*+")
_LAST_COMMA = re.compile(r",\s*+([\]}]\s*+)?\Z")
_decode = msgspec.json.Decoder().decode


def read(stream: Stream, source: Source, settings: ReadSettings) -> Iterator[Record]:
    return to_records(objects(stream, settings), settings)


def objects(stream: Stream, settings: ReadSettings) -> Iterator[Entry]:
    """Each record of the file, or what is wrong with it, after its position."""
    # JSON is Unicode by its standard, so one bad byte costs its line and changes no other.
    stream = stream.as_utf8(
        settings.encoding or json.detect_encoding(stream.head).removesuffix("-sig")
    )
    texts: Iterator[tuple[int, bytes | RecordError]] = lines(stream, settings.max_record_bytes)
    unit = "line"
    if _is_one_value(_bare(stream.head)):
        texts, unit = enumerate(_items(stream), 1), "item"
    for number, text in texts:
        try:
            if isinstance(text, RecordError):
                raise text
            if not _ASIDE.fullmatch(text):
                yield f"{unit} {number}", _object(_parse(text))
        except RecordError as error:
            yield f"{unit} {number}", error


def _bare(data: bytes) -> bytes:
    return _ASIDE.sub(b"", data.removeprefix(codecs.BOM_UTF8), count=1).rstrip(b"` \t\r\n\x1a")


def _is_one_value(head: bytes) -> bool:
    """An array or an indented object, rather than a first line that is wrong."""
    first, _, rest = head.lstrip().partition(b"\n")
    return bool(_SPREAD.match(head)) and not (first.rstrip().endswith(b"]") and rest.strip())


def _items(stream: Stream) -> Iterator[bytes | RecordError]:
    """The items of an array, or objects that follow each other as `jq` prints them."""
    try:
        data = stream.read(_MOST_WHOLE + 1)
        if len(data) > _MOST_WHOLE:
            detail = f"one JSON value of over {_MOST_WHOLE >> 20} MB; write it as JSON Lines"
            raise RecordError("record too large", detail)
        if (data := _bare(data)).startswith(b"{"):
            yield from re.split(rb"(?<=\n\})\s*\n(?=\{)", data)
            return
        try:
            yield from map(bytes, msgspec.json.decode(data, type=list[msgspec.Raw]))
        except msgspec.DecodeError, RecursionError:
            yield from (json.dumps(item).encode() for item in _parse(data))
    except RecordError as error:
        yield error


def _parse(text: bytes) -> Any:
    try:
        try:
            return _decode(text)
        except msgspec.DecodeError, UnicodeDecodeError:
            # Python's writer also emits NaN and halves of surrogate pairs; people, a last comma.
            value = json.loads(
                _LAST_COMMA.sub(r"\1", decoded(text)), strict=False, parse_constant=lambda _: None
            )
            return json.loads(_SURROGATE.sub("\ufffd", json.dumps(value, ensure_ascii=False)))
    except RecursionError:
        raise RecordError("nested too deeply", "JSON may nest 100 deep") from None
    except json.JSONDecodeError as error:
        raise RecordError("malformed JSON", f"{error.msg} at character {error.pos + 1}") from None
    except ValueError as error:
        raise RecordError("malformed JSON", str(error)) from None


def _object(value: Any) -> dict[str, Any]:
    match value:
        case dict():
            return value
        case [str(text), dict(annotations)]:  # spaCy's training examples
            return {"text": text, **annotations}
    raise RecordError("malformed JSON", f"a record must be an object, not {type(value).__name__}")
