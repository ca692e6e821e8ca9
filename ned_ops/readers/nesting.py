"""Checks on a page's tags, made before parsing, which is quadratic in depth and in attributes."""

import re
from collections import Counter

# Elements that are empty, or that end where the next of their kind begins, add no depth.
_FLAT = (
    "a|p|br|li|img|option|area|base|body|col|dd|dt|embed|head|hr|html|input|link|meta|param|"
    "source|tbody|track|wbr|path|circle|rect|line|polygon|stop|use"
)
_TAG = re.compile(rf"<(/?+(?!(?:{_FLAT})[\s/>])[a-z][^\s/<>]*)")
_CELLS = frozenset(("td", "th", "tr", "/td", "/th", "/tr"))
MAX_ATTRIBUTES = 10_000
_LONG_TAG = re.compile(r"<[a-zA-Z][^<>]{30000,}")
_QUOTED = re.compile(r"""=\s*("[^"]*"?|'[^']*'?)""")
_SCRIPT = re.compile(r"<(script|style)\b.*?(</\1|\Z)", re.DOTALL | re.IGNORECASE)


def has_crowded_tag(html: str) -> bool:
    if len(html) < 200_000 or not _LONG_TAG.search(html):  # a smaller page parses soon enough
        return False
    tags = _LONG_TAG.findall(_SCRIPT.sub("", html))
    return any(len(set(_QUOTED.sub(" ", tag).split())) > MAX_ATTRIBUTES for tag in tags)


def nests_deeper(html: str, limit: int) -> bool:
    if html.count("<") <= limit:
        return False
    stack = [""]
    unclosed: Counter[str] = Counter()
    for name in _TAG.findall(html.lower()):
        if name in _CELLS:
            while stack[-1] != "table" and unclosed["table"]:  # a cell ends all that it left open
                unclosed[stack.pop()] -= 1
        elif name[0] != "/":
            stack.append(name)
            unclosed[name] += 1
            if len(stack) > limit + 1:
                return True
        elif unclosed[name := name[1:]]:
            while (closed := stack.pop()) != name:
                unclosed[closed] -= 1
            unclosed[name] -= 1
    return False
