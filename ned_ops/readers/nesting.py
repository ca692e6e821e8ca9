"""How deep a page's elements nest, told without parsing, which is quadratic in the depth."""

import re
from collections import Counter

# Elements that are empty, or that end where the next of their kind begins, add no depth.
_FLAT = (
    "a|p|br|li|img|option|area|base|body|col|dd|dt|embed|head|hr|html|input|link|meta|param|"
    "source|tbody|track|wbr|path|circle|rect|line|polygon|stop|use"
)
_TAG = re.compile(rf"<(/?+(?!(?:{_FLAT})[\s/>])[a-z][^\s/<>]*)")
_CELLS = frozenset(("td", "th", "tr", "/td", "/th", "/tr"))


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
