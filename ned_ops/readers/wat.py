"""The links that a WAT file records for the pages of a WET file."""

import zlib
from collections.abc import Iterator

import msgspec

from ned_ops.document import Reject
from ned_ops.readers.framing import Frame
from ned_ops.readers.urls import absolute_links, join_url

_PATH = ("Envelope", "Payload-Metadata", "HTTP-Response-Metadata", "HTML-Metadata")


class WatLinks:
    """Reads the WAT file in step with its WET file. Records passed on the way are kept packed."""

    def __init__(self, frames: Iterator[Frame | Reject]) -> None:
        self.rejects: list[Reject] = []
        self._frames = frames
        self._passed: dict[str, bytes] = {}

    def links_of(self, url: str) -> list[str]:
        if url in self._passed:
            return list(msgspec.json.decode(zlib.decompress(self._passed.pop(url))))
        for frame in self._frames:
            if isinstance(frame, Reject):
                self.rejects.append(frame)
                continue
            if b'"HTML-Metadata"' not in frame.block:
                continue
            target = frame.headers.get("warc-target-uri", "").strip("<>")
            try:
                links = _links(target, frame.block)
            except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
                self.rejects.append(Reject(frame.position, "malformed JSON", f"{target}: {error}"))
                links = []
            if target == url:
                return links
            self._passed[target] = zlib.compress(msgspec.json.encode(links), 1)
        return []


def _links(url: str, block: bytes) -> list[str]:
    page = msgspec.json.decode(block)
    for key in _PATH:
        page = page[key]
    base = join_url(url, page.get("Head", {}).get("Base", ""))
    anchors = [link for link in page.get("Links", ()) if link.get("path") == "A@/href"]
    return absolute_links(base, (link.get("url", "") for link in anchors))
