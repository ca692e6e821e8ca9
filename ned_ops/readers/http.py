"""HTTP responses as crawlers store them, whose headers often no longer describe the body."""

import re
from io import BytesIO
from typing import NamedTuple

from urllib3 import HTTPResponse
from urllib3.exceptions import DecodeError
from warcio.bufferedreaders import ChunkedDataReader

from ned_ops.document import RecordError
from ned_ops.readers.framing import parse_headers

_STATUS = re.compile(rb"\s*HTTP/[\d.]+\s+(\d{3})", re.IGNORECASE)
_HEADER_END = re.compile(rb"\n\r?\n|\Z")
_CODINGS = {"gzip": "gzip", "x-gzip": "gzip", "deflate": "deflate", "br": "br", "zstd": "zstd"}


class Response(NamedTuple):
    status: int
    headers: dict[str, str]
    body: bytes  # as stored


def parse_response(block: bytes) -> Response | None:
    """The final response in the block, after any "100 Continue". None if it is not HTTP."""
    at, response = 0, None
    while (status := _STATUS.match(block, at)) and (end := _HEADER_END.search(block, status.end())):
        response = int(status[1]), parse_headers(block[status.end() : end.start()])
        at = end.end()
        if response[0] >= 200:
            break
    return response and Response(*response, block[at:])


def decoded_body(response: Response, limit: int) -> bytes:
    """The body without chunking and compression. One that a crawler already decoded is kept."""
    body, transfer = response.body, response.headers.get("transfer-encoding", "").lower()
    if "chunked" in transfer:
        body = ChunkedDataReader(BytesIO(body)).read()
    stated = re.findall(r"[\w-]+", f"{response.headers.get('content-encoding', '')} {transfer}")
    codings = [_CODINGS[name.lower()] for name in stated if name.lower() in _CODINGS]
    for coding in reversed(codings[:3] or ["gzip"] * body.startswith(b"\x1f\x8b\x08")):
        reader = HTTPResponse(BytesIO(body), {"content-encoding": coding}, preload_content=False)
        try:
            body = reader.read(limit + 1, decode_content=True) or body
        except DecodeError:
            continue  # if it was corrupt rather than decoded, it will not pass for text
        if len(body) > limit:
            detail = f"over {limit >> 20} MB; see read.max_decompressed_mb"
            raise RecordError("decompressed body too large", detail)
    return body
