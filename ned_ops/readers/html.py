"""Turns HTML into a title, paragraphs and links, leaving out code and navigation."""

import re
import unicodedata
from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode, create_tag

from ned_ops.document import Document, RecordError
from ned_ops.pages.query import query_pattern
from ned_ops.readers.dates import date_or_none
from ned_ops.readers.language import detect_language, standard_language
from ned_ops.readers.nesting import nests_deeper
from ned_ops.readers.urls import absolute_links, join_url
from ned_ops.settings.read import ReadSettings


def _ids(tags: str) -> frozenset[int]:
    """One walk that sorts elements by these is far quicker than a selector for each."""
    return frozenset(create_tag(tag).tag_id for tag in tags.split())


_NOT_TEXT = _ids(
    "script style template svg iframe noembed title textarea select datalist button audio video "
    "canvas rt rp"
)
_BLOCKS = _ids(
    "p div li td th tr h1 h2 h3 h4 h5 h6 dt dd ul ol dl table caption blockquote pre address "
    "article section header footer main nav aside figure figcaption form fieldset legend details "
    "summary center menu dir dialog noscript xmp listing plaintext marquee"
)
_BREAKS = _ids("br hr")
_SPACED = _ids("img input sup")
_PREFORMATTED = _ids("pre xmp listing plaintext")
_FOR_FRAMELESS = _ids("noframes")
_NAVIGATION = _ids("nav footer aside noscript dialog")
_MAY_BE_LABELLED = _ids("div ul ol dl table td tr p span section header form")

_NAVIGATION_ROLES = frozenset(
    ("navigation", "contentinfo", "banner", "search", "menu", "menubar", "complementary", "dialog")
)
_NAVIGATION_LABEL = re.compile(
    r"(?<![a-z])(top|main|left|right|side|sub|site|global|page|bottom)?"
    r"(nav|navbar|navbox|navigation|menu|menubar|footer|breadcrumbs?|sidebar|"
    r"(cookie|consent)[-_]?(banner|notice|bar|consent)|editsection|skip[-_]?links?)(?![a-z])"
)
_DATES = (
    "meta[property='article:modified_time'],meta[property='article:published_time'],"
    "meta[itemprop=datePublished],meta[name=date i],meta[name='dc.date' i]"
)
_MOST_NAVIGATION = 0.5  # an element with more of a page's text may be content, however marked
_LONGEST_TITLE = 1000
_BREAK = "\0"  # the parser lets none of the page's own through
_INVISIBLE = re.compile("[\x01-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\u2060\ufeff]")
_TITLE = re.compile(r"<title\b[^<>]*>[^<]*", re.IGNORECASE)
_TITLE_END = re.compile("</title", re.IGNORECASE)

_Elements = defaultdict[int, list[LexborNode]]  # by tag id


class _Head(NamedTuple):
    title: str | None
    url: str | None
    base: str | None
    date: str | None
    language: str | None


def fill_from_html(document: Document, html: str, settings: ReadSettings) -> None:
    """Give the document what it lacks: its own text, title, URL and so on are kept."""
    if nests_deeper(html, settings.max_nesting):
        limit = f"over {settings.max_nesting} elements deep; see read.max_nesting"
        raise RecordError("nested too deeply", limit)
    if not _TITLE_END.search(html):  # an open <title> would swallow the page
        html = _TITLE.sub(r"\g<0></title>", html, count=1)
    tree = LexborHTMLParser(html, options=LexborDocumentOptions.WO_EVENTS)
    head = _head(tree)
    document.title = document.title or head.title
    document.date = document.date or date_or_none(head.date)
    # A canonical address is often shared by different pages, so it must not become an id.
    if document.id and not document.url and head.url:
        document.url = next(iter(absolute_links(None, [head.url])), None)
    if body := tree.body or _frameless_body(tree, settings):
        elements: _Elements = defaultdict(list)
        for node in body.traverse():
            elements[node.tag_id].append(node)
        _remove(_having(elements, _NOT_TEXT | _FOR_FRAMELESS))
        _remove(body.css("annotation,[hidden]:not(body,[hidden=until-found])"))
        if not settings.keep_navigation:
            _remove(_navigation(body, elements, document.query))
        anchors = body.css("a[href]")
        if not document.links:
            base = join_url(document.url, head.base) if head.base else document.url or head.url
            document.links = absolute_links(base, (link.attrs.sget("href") for link in anchors))
        document.text = document.text or _paragraphs(body, elements, anchors)
    if not document.language and head.language:  # templates often declare the wrong one
        document.language = detect_language(document.text) or standard_language(head.language)


def _head(tree: LexborHTMLParser) -> _Head:
    def attribute(selector: str, name: str) -> str | None:
        node = tree.head and tree.head.css_first(selector)
        return node.attrs.sget(name).strip() or None if node else None

    node = tree.css_first("title:not(svg title)")
    title = node.text() if node else attribute("[property='og:title']", "content") or ""
    return _Head(
        _tidy(title[:_LONGEST_TITLE]) or None,
        attribute("link[rel=canonical]", "href") or attribute("[property='og:url']", "content"),
        attribute("base[href]", "href"),
        attribute(_DATES, "content"),
        tree.root.attrs.sget("lang") if tree.root else None,
    )


def _frameless_body(tree: LexborHTMLParser, settings: ReadSettings) -> LexborNode | None:
    """A frameset has no body, but may offer one to browsers without frames."""
    offered = tree.css_first("noframes")
    if offered is None or nests_deeper(html := offered.text(), settings.max_nesting):
        return None
    return LexborHTMLParser(html).body


def _having(elements: _Elements, tags: frozenset[int]) -> list[LexborNode]:
    return [node for tag, nodes in elements.items() if tag in tags for node in nodes]


def _remove(nodes: list[LexborNode]) -> None:
    for node in nodes:
        node.decompose(recursive=False)  # only unlinks, so the nodes within stay valid


@lru_cache(maxsize=1 << 14)
def _says_navigation(label: str) -> bool:
    return bool(_NAVIGATION_LABEL.search(label.lower()))


def _navigation(body: LexborNode, elements: _Elements, query: str | None) -> list[LexborNode]:
    """Elements marked as navigation, except those that hold the page or name its query."""
    marked = _having(elements, _NAVIGATION)
    for node in body.css("[class],[id],[role]"):
        if node.tag_id in _MAY_BE_LABELLED:
            get = node.attrs.sget
            label = f"{get('class')} {get('id')}"[:200]
            if _says_navigation(label) or get("role") in _NAVIGATION_ROLES:
                marked.append(node)
    if not marked:
        return []
    most, name = len(_words(body)) * _MOST_NAVIGATION, query_pattern(query)
    chosen = []
    for node in marked:
        text = _words(node)
        if name and name.search(text):
            continue
        # A wrapper called "has-sidebar", or a <nav> that was never closed, is mostly not links.
        if len(text) > most and len(text) > 2 * sum(len(_words(a)) for a in node.css("a")):
            continue
        if not node.css_first("main,article h1") and node.parent:
            node.insert_before(_BREAK if node.tag_id in _BLOCKS else " ")
            chosen.append(node)
    return chosen


def _words(node: LexborNode) -> str:
    return node.text(separator=" ", strip=True, skip_empty=True)


def _paragraphs(body: LexborNode, elements: _Elements, anchors: list[LexborNode]) -> str:
    """The text, with a line for each paragraph, list item and table cell."""
    for preformatted in _having(elements, _PREFORMATTED):
        for node in list(preformatted.traverse(include_text=True)):
            if "\n" in (text := node.text_content or ""):
                node.replace_with(text.replace("\n", _BREAK))
    for node in anchors:
        if (following := node.next) and following.tag_id == node.tag_id:
            node.insert_after(" ")
    for tags, mark in ((_SPACED, " "), (_BREAKS | _BLOCKS, _BREAK)):
        for node in _having(elements, tags):
            if node.parent:
                node.insert_before(mark)
                node.insert_after(mark)
    return "\n".join(filter(None, map(str.strip, _tidy(body.text()).split(_BREAK))))


def _tidy(text: str) -> str:
    return unicodedata.normalize("NFC", " ".join(_INVISIBLE.sub("", text).split()))
