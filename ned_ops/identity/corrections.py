"""What a person may say about mentions, and when one saying contradicts the others."""

from collections import defaultdict, deque
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Literal

import msgspec

from ned_ops.errors import UsageError
from ned_ops.names.spelling import fold_name

Kind = Literal["same", "differ", "not-a-name"]
_Key = tuple[str | None, str]


class Mention(msgspec.Struct, frozen=True):
    """Corrections name documents and names, never clusters, so that they outlast any run."""

    doc_id: str | None  # None: in every document, which only "not-a-name" allows
    name: str

    @property
    def key(self) -> _Key:
        return self.doc_id, fold_name(self.name)

    def __str__(self) -> str:
        return f'"{self.name}"' + (f" in {self.doc_id}" if self.doc_id else "")


class Correction(msgspec.Struct, kw_only=True, frozen=True):
    id: int
    kind: Kind
    mentions: tuple[Mention, ...]  # two, or one for "not-a-name"
    author: str
    reason: str
    made: datetime

    def __str__(self) -> str:
        claim = {"same": "are the same", "differ": "differ", "not-a-name": "is not a name"}
        return f"{' and '.join(map(str, self.mentions))} {claim[self.kind]}"


def refuse_contradiction(new: Correction, in_force: Sequence[Correction]) -> None:
    if against := _contradicted(new, in_force):
        listed = "; ".join(f"{c.id} by {c.author} ({c})" for c in against if c is not new)
        if not listed:
            raise UsageError("A mention cannot differ from itself.")
        raise UsageError(f"That contradicts correction {listed}. Undo one of those first.")


def _contradicted(new: Correction, in_force: Sequence[Correction]) -> list[Correction]:
    for old in in_force:
        if _erases(old, new) or _erases(new, old):
            return [old]
    everything = [*in_force, new]
    links = _links(everything)
    for apart in (c for c in everything if c.kind == "differ"):
        chain = _chain(links, apart.mentions[0].key, apart.mentions[1].key)
        if chain is not None:
            return [apart, *chain]
    return []


def _erases(one: Correction, other: Correction) -> bool:
    if one.kind != "not-a-name" or other.kind == "not-a-name":
        return False
    doc_id, name = one.mentions[0].key
    return any(m.key[1] == name and doc_id in (None, m.doc_id) for m in other.mentions)


def _links(corrections: Iterable[Correction]) -> dict[_Key, list[tuple[_Key, Correction]]]:
    links = defaultdict(list)
    for same in (c for c in corrections if c.kind == "same"):
        first, second = (mention.key for mention in same.mentions)
        links[first].append((second, same))
        links[second].append((first, same))
    return links


def _chain(
    links: dict[_Key, list[tuple[_Key, Correction]]], start: _Key, goal: _Key
) -> list[Correction] | None:
    """The fewest "same" corrections that lead from one mention to another."""
    paths: dict[_Key, list[Correction]] = {start: []}
    queue = deque([start])
    while queue and goal not in paths:
        here = queue.popleft()
        for there, correction in links.get(here, ()):
            if there not in paths:
                paths[there] = [*paths[here], correction]
                queue.append(there)
    return paths.get(goal)
