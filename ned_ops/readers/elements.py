"""A page's elements by tag. One walk that sorts them is far quicker than a selector for each."""

from collections import defaultdict

from selectolax.lexbor import LexborNode, create_tag


def tag_ids(tags: str) -> frozenset[int]:
    return frozenset(create_tag(tag).tag_id for tag in tags.split())


class Elements:
    def __init__(self, root: LexborNode) -> None:
        by_tag: defaultdict[int, list[LexborNode]] = defaultdict(list)
        for node in root.traverse():
            by_tag[node.tag_id].append(node)
        self._by_tag = by_tag

    def __len__(self) -> int:
        return sum(map(len, self._by_tag.values()))

    def having(self, tags: frozenset[int]) -> list[LexborNode]:
        return [node for tag, nodes in self._by_tag.items() if tag in tags for node in nodes]
