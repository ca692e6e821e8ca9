"""Tells a page's menus, footers and sidebars from its content."""

import re
from collections.abc import Iterator
from functools import lru_cache

from selectolax.lexbor import LexborNode

from ned_ops.pages.query import query_pattern
from ned_ops.readers.elements import Elements, tag_ids

_TAGS = tag_ids("nav footer aside noscript dialog")
_MAY_BE_LABELLED = tag_ids("div ul ol dl table td tr p span section header form")
_ANCHOR, _BODY = tag_ids("a"), tag_ids("body")
_ROLES = frozenset(
    ("navigation", "contentinfo", "banner", "search", "menu", "menubar", "complementary", "dialog")
)
_LABEL = re.compile(
    r"(?<![a-z])(top|main|left|right|side|sub|site|global|page|bottom)?"
    r"(nav|navbar|navbox|navigation|menu|menubar|footer|breadcrumbs?|sidebar|"
    r"(cookie|consent)[-_]?(banner|notice|bar|consent)|editsection|skip[-_]?links?)(?![a-z])"
)
_MENU_ITEM = re.compile(
    r"\W*(home( ?page)?|about( us)?|contacts?( us)?|help|faqs?|search|site ?map|log ?in|register|"
    r"sign (in|up)|my account|privacy( policy)?|terms( of (use|service))?|advertise|feedback|"
    r"startseite|kontakt|impressum|datenschutz|accueil|mentions légales|inicio|contacto|"
    r"contatti)\W*",
    re.IGNORECASE,
)
_MOST_OF_PAGE = 0.5  # an element with more of a page's text may be content, however it is marked
_LONGEST_MENU = 1000  # characters
_MENU_LINKS = 0.75  # the least share of a menu's text that is links
_MENU_DEPTH = 6  # elements between a menu and its links
_PASSES = 10  # over a page, at most: candidates may nest, and each is read whole


def navigation(body: LexborNode, elements: Elements, query: str | None) -> list[LexborNode]:
    """The elements to leave out. One that holds the page, or names its query, is not among them."""
    candidates = [(node, True) for node in (*elements.having(_TAGS), *_labelled(body))]
    candidates += [(node, False) for node in _holders_of_menu_items(elements)]
    if not candidates:
        return []
    page_length, name = len(_words(body)), query_pattern(query)
    budget = _PASSES * (page_length + len(elements))
    chosen = []
    for node, is_marked in candidates:
        text = _words(node)
        if (budget := budget - len(text) - len(node.css("*"))) < 0:
            break
        if not (is_marked or _is_menu(node, text)) or (name and name.search(text)):
            continue
        # A wrapper called "has-sidebar", or a <nav> that was never closed, is mostly not links.
        if len(text) > _MOST_OF_PAGE * page_length and len(text) > 2 * _linked(node):
            continue
        if not node.css_first("main,article h1"):
            chosen.append(node)
    return chosen


def _labelled(body: LexborNode) -> Iterator[LexborNode]:
    for node in body.css("[class],[id],[role]"):
        if node.tag_id in _MAY_BE_LABELLED:
            get = node.attrs.sget
            if _says_navigation(f"{get('class')} {get('id')}"[:200]) or get("role") in _ROLES:
                yield node


@lru_cache(maxsize=1 << 14)
def _says_navigation(label: str) -> bool:
    return bool(_LABEL.search(label.lower()))


def _holders_of_menu_items(elements: Elements) -> Iterator[LexborNode]:
    """The nearest elements to hold two links like "Home", which may be unmarked menus.

    Links alone are no sign, since a list of people is often all links.
    """
    items = [node for node in elements.having(_ANCHOR) if _MENU_ITEM.fullmatch(node.text()[:40])]
    seen: set[int] = set()
    tried: set[int] = set()
    for item in items:
        node = item.parent
        for _ in range(_MENU_DEPTH):
            if node is None or node.tag_id in _BODY or node.mem_id in tried:
                break
            if node.mem_id in seen:
                tried.add(node.mem_id)
                yield node
                break
            seen.add(node.mem_id)
            node = node.parent


def _is_menu(node: LexborNode, text: str) -> bool:
    length = len(text.replace(" |", ""))
    return length <= _LONGEST_MENU and _linked(node) >= _MENU_LINKS * length


def _words(node: LexborNode) -> str:
    return node.text(separator=" ", strip=True, skip_empty=True)


def _linked(node: LexborNode) -> int:
    return sum(len(_words(anchor)) + 1 for anchor in node.css("a"))
