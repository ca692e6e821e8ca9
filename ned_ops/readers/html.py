"""Turns HTML into a title, paragraphs and links, leaving out code and navigation."""

import re
from collections import Counter
from typing import NamedTuple

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode

from ned_ops.document import Document, RecordError
from ned_ops.pages.query import query_pattern
from ned_ops.readers.dates import date_or_none
from ned_ops.readers.language import detect_language, standard_language
from ned_ops.readers.urls import absolute_links, join_url
from ned_ops.settings.read import ReadSettings

_NOT_TEXT = (
    "script,style,template,svg,iframe,noembed,noframes,title,textarea,select,datalist,button,"
    "audio,video,canvas,rt,rp,annotation,[hidden]:not(body,html,[hidden=until-found])"
)
_BLOCKS = (
    "p,div,li,td,th,tr,h1,h2,h3,h4,h5,h6,dt,dd,ul,ol,dl,table,caption,blockquote,pre,address,"
    "article,section,header,footer,main,nav,aside,figure,figcaption,form,fieldset,legend,details,"
    "summary,center,menu,dir,dialog,noscript,xmp,listing,plaintext,marquee"
)
_NAVIGATION = (
    "nav,footer,aside,noscript,dialog,[role=navigation],[role=contentinfo],[role=banner],"
    "[role=search],[role=menu],[role=menubar],[role=complementary],[role=dialog]"
)
_LABELLED = ":is(div,ul,ol,dl,table,td,tr,p,span,section,header,form):is([class],[id])"
_NAVIGATION_LABEL = re.compile(
    r"(?<![a-z])(top|main|left|right|side|sub|site|global|page|bottom)?"
    r"(nav|navbar|navbox|navigation|menu|menubar|footer|breadcrumbs?|sidebar|"
    r"(cookie|consent)[-_]?(banner|notice|bar|consent)|editsection|skip[-_]?links?)(?![a-z])"
)
_DATES = (
    "meta[property='article:modified_time'],meta[property='article:published_time'],"
    "meta[itemprop=datePublished],meta[name=date i],meta[name='dc.date' i]"
)
_MOST_NAVIGATION = 0.5  # an element with more of a page's text is content, whatever it is called
_BREAK = "\0"  # the parser lets none of the page's own through
_INVISIBLE = re.compile("[\x01-\x08\x0e-\x1b\x7f-\x9f\xad\u200b\u2060\ufeff]")

_TAG = re.compile(r"<(/?)([a-zA-Z][^\s/<>]*)")
_NEVER_NESTS = frozenset(
    ["a", "area", "base", "body", "br", "col", "dd", "dt", "embed", "head", "hr", "html", "img", "input", "li", "link", "meta", "option", "p", "param", "path", "circle", "rect", "line", "polygon", "stop", "use", "source", "tbody", "track", "wbr"]
)
_CELLS = ("td", "th", "tr")


class _Head(NamedTuple):
    title: str | None
    url: str | None
    base: str | None
    date: str | None
    language: str | None


def fill_from_html(document: Document, html: str, settings: ReadSettings) -> None:
    """Give the document what it lacks: its own text, title, URL and so on are kept."""
    if html.count("<") > settings.max_nesting and _nests_deeper(html, settings.max_nesting):
        limit = f"over {settings.max_nesting} elements deep; see read.max_nesting"
        raise RecordError("nested too deeply", limit)
    tree = LexborHTMLParser(html, options=LexborDocumentOptions.WO_EVENTS)
    head = _head(tree)
    document.title = document.title or head.title
    document.date = document.date or date_or_none(head.date)
    # A canonical address is often shared by different pages, so it must not become an id.
    if document.id and not document.url and head.url:
        document.url = next(iter(absolute_links(None, [head.url])), None)
    if body := tree.body:
        _remove(body.css(_NOT_TEXT))
        if not settings.keep_navigation:
            _remove(_navigation(body, document.query))
        if not document.links:
            base = join_url(document.url, head.base) if head.base else document.url or head.url
            targets = (link.attrs.sget("href") for link in body.css("a[href]"))
            document.links = absolute_links(base, targets)
        document.text = document.text or _paragraphs(body)
    if not document.language and head.language:  # templates often declare the wrong one
        document.language = detect_language(document.text) or standard_language(head.language)


def _head(tree: LexborHTMLParser) -> _Head:
    def attribute(selector: str, name: str) -> str | None:
        node = tree.head and tree.head.css_first(selector)
        return node.attrs.sget(name).strip() or None if node else None

    title = tree.css_first("title:not(svg title)")
    written = title.text() if title else ""
    # An unclosed <title> swallows the page; what follows its first tag is no title.
    written = written.partition("<")[0] if len(written) > 1000 else written
    return _Head(
        " ".join(_INVISIBLE.sub("", written).split())
        or attribute("[property='og:title']", "content"),
        attribute("link[rel=canonical]", "href") or attribute("[property='og:url']", "content"),
        attribute("base[href]", "href"),
        attribute(_DATES, "content"),
        tree.root.attrs.sget("lang") if tree.root else None,
    )


def _remove(nodes: list[LexborNode]) -> None:
    for node in nodes:
        node.decompose(recursive=False)  # only unlinks, so the nodes within stay valid


def _navigation(body: LexborNode, query: str | None) -> list[LexborNode]:
    """Elements marked as navigation, except those that hold the page or name its query."""
    marked = body.css(_NAVIGATION)
    for node in body.css(_LABELLED):
        attributes = node.attrs
        if _NAVIGATION_LABEL.search(f"{attributes.sget('class')} {attributes.sget('id')}".lower()):
            marked.append(node)
    if not marked:
        return []
    most = len(body.text(separator=" ", strip=True, skip_empty=True)) * _MOST_NAVIGATION
    name = query_pattern(query)
    chosen = []
    for node in marked:
        text = node.text(separator=" ", strip=True, skip_empty=True)
        is_content = len(text) > most and node.tag not in ("nav", "footer")
        if is_content or node.css_first("main,article h1") or (name and name.search(text)):
            continue
        if len(text) > most and len(text) > 2 * sum(len(a.text(strip=True)) for a in node.css("a")):
            continue  # a <nav> or <footer> that was never closed
        node.insert_before(_BREAK)
        chosen.append(node)
    return chosen


def _paragraphs(body: LexborNode) -> str:
    """The text, with a line for each paragraph, list item and table cell."""
    for preformatted in body.css("pre,xmp,listing,plaintext"):
        for node in list(preformatted.traverse(include_text=True)):
            if "\n" in (text := node.text_content or ""):
                node.replace_with(text.replace("\n", _BREAK))
    for node in body.css("br,hr"):
        node.insert_before(_BREAK)
    for node in body.css("img"):
        node.insert_before(" ")
    for node in body.css(_BLOCKS):
        node.insert_before(_BREAK)
        node.insert_after(_BREAK)
    text = " ".join(_INVISIBLE.sub("", body.text()).split())
    return "\n".join(filter(None, map(str.strip, text.split(_BREAK))))


def _nests_deeper(html: str, limit: int) -> bool:
    """An estimate from the tags alone, since parsing takes time quadratic in the depth."""
    stack: list[str] = []
    unclosed: Counter[str] = Counter()

    def close(name: str) -> None:
        while unclosed[name]:
            unclosed[closed := stack.pop()] -= 1
            if closed == name:
                return

    for slash, name in _TAG.findall(html.lower()):
        if name in _NEVER_NESTS:
            continue
        if name in _CELLS:
            if unclosed["table"]:  # a new cell ends all that the last one left open
                close("table")
                stack.append("table")
                unclosed["table"] += 1
        elif slash:
            close(name)
        else:
            stack.append(name)
            unclosed[name] += 1
            if len(stack) > limit:
                return True
    return False
