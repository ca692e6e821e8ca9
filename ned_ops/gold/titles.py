"""A wiki's titles: how they are spelled, what they name, and which links lead to articles."""

import html
import re
import unicodedata
from collections.abc import Callable
from typing import NamedTuple
from urllib.parse import quote, unquote

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ned_ops.arrays import Array, numbers
from ned_ops.names.folding import fold, tidy

ARTICLE, ELSEWHERE, UNSEEN = range(3)  # a link's kind: text and edge; text alone; neither

# Every wiki accepts these beside its own names for them.
_NAMESPACES = "media special talk user project file image mediawiki template help category"
_SISTERS = (
    "wikt wiktionary wikipedia wp wt mos commons meta species wikispecies wikisource wikiquote "
    "wikibooks wikinews wikiversity wikivoyage wikidata wikimedia simple arxiv"
)
_FILE = r"(?i)^[^:]+:.*\.(jpe?g|png|gif|svg|tiff?|webp|xcf|og[gav]|webm|midi?|wav|flac|pdf|djvu)$"
_LONGEST_NAME = 200  # code points
_INTERWIKI = r"^[a-z]{1,3}(-[a-z-]+)?:"
_ENTITY = re.compile(r"&#?\w{1,32};", re.ASCII)

# How the larger Wikipedias mark a disambiguation page: by a template, or after its title.
_DISAMBIGUATION = (
    "disambig(uation|ua|uazione)?|begriffsklärung|homonymie|desambiguación|desambiguação|"
    "desambiguació|doorverwijspagina|ujednoznacznienie|значения|значення|неоднозначность|"
    "неоднозначність|förgrening|olika betydelser|rozcestník|täsmennyssivu|egyértelműsítő lap|"
    "anlam ayrımı|dezambiguizare|flertydig|andre betydninger|disambiguasi|định hướng|"
    "曖昧さ回避|消歧义|消歧義|동음이의|توضيح|ابهام.?زدایی|פירושונים"
)
DISAMBIGUATION_TITLE = rf"(?i) \(({_DISAMBIGUATION})\)$"
DISAMBIGUATION_TEMPLATE = (
    rf"(?i)^(template:)?({_DISAMBIGUATION}|.+ disambiguation|disambig(uation)?[ -]cleanup|disamb|"
    "dab|hndis|geodis|numberdis|mathdab|schooldis|roaddis|surname|given name|set index( article)?|"
    "sia|shipindex|ship index|dp|aimai|peker|täsmennyssivu|egyért)$"
)
NOT_DISAMBIGUATION_TEMPLATE = r"(?i)^(r (to|from)|needs|italic) "


class Wiki(NamedTuple):
    """What a dump's header says of its site."""

    base: str = "https://en.wikipedia.org/wiki/"  # an article's URL, up to its title
    language: str | None = None
    capitalised: bool = True  # "paris" and "Paris" are one title
    namespaces: tuple[tuple[int, str], ...] = ()

    @property
    def host(self) -> str:
        return self.base.split("/")[2]

    def url(self, title: str) -> str:
        return self.base + quote(title.replace(" ", "_"), safe=";@$!*(),/~:")

    def prefixes(self, *keys: int) -> pa.Array:
        """The folded names of some namespaces, or of all that are not the main one."""
        names = [name for key, name in self.namespaces if name and (not keys or key in keys)]
        if not keys:
            canonical = _NAMESPACES.split()
            names += [*canonical, *(f"{name} talk" for name in canonical), *_SISTERS.split()]
        return fold(pa.array(names, pa.string()))


def normalise(targets: pa.Array, wiki: Wiki) -> pa.Array:
    """Titles as the wiki stores them, without their sections."""
    titles = mend(targets, "[%&]", lambda title: unescape(unquote(title)))
    titles = mend(titles, r"[^\x00-\x7f]", lambda title: unicodedata.normalize("NFC", title))
    titles = pc.replace_substring_regex(titles, r"^[ _]*:|#.*|[\x{200e}\x{200f}]", "")
    titles = tidy(pc.replace_substring(titles, "_", " "))
    if not wiki.capitalised:
        return titles
    first = pc.utf8_slice_codeunits(titles, 0, 1)
    first = pc.if_else(
        pc.match_substring_regex(first, r"ß|\p{Georgian}"), first, pc.utf8_upper(first)
    )
    return pc.binary_join_element_wise(first, pc.utf8_slice_codeunits(titles, 1), "")


def classify(targets: pa.Array, titles: pa.Array, wiki: Wiki) -> Array:
    """The kind of each link, from its target as written and its title."""
    kind = np.full(len(titles), ARTICLE, np.int8)
    kind[matches(titles, r"^$|[<>{}\[\]|]")] = ELSEWHERE
    rows = np.flatnonzero(numbers(pc.match_substring(titles, ":")))
    written = pc.utf8_ltrim(targets.take(rows), " _")
    titles, prefix = titles.take(rows), prefix_of(titles.take(rows))
    embedded = pa.concat_arrays([wiki.prefixes(6, 14), pa.array(["file", "image", "category"])])
    unseen = numbers(pc.is_in(prefix, embedded)) | matches(titles, _FILE)
    other = numbers(pc.is_in(prefix, wiki.prefixes()))
    other = other | matches(pc.utf8_ltrim(written, ": "), _INTERWIKI)
    kind[rows[unseen | other]] = ELSEWHERE
    kind[rows[unseen & ~matches(written, "^:")]] = UNSEEN
    return kind


def prefix_of(titles: pa.Array) -> pa.Array:
    """What stands before the first colon, folded. Empty if there is no colon."""
    return fold(pc.replace_substring_regex(titles, "^[^:]*$|:.*", ""))


def split(titles: pa.Array) -> tuple[pa.Array, pa.Array]:
    """The name in each title, and its qualifier: in closing brackets, or else after a comma."""
    name, qualifier = titles, pa.repeat("", len(titles))
    for pattern in (r"^(?P<a>[^,]+), (?P<b>[^\p{Ll}].*)$", r"^(?P<a>.+) \((?P<b>[^()]*)\)$"):
        parts = pc.extract_regex(titles, pattern)
        name = pc.if_else(parts.is_valid(), parts.field(0), name)
        qualifier = pc.if_else(parts.is_valid(), parts.field(1), qualifier)
    return name, qualifier


def likeness(titles: pa.Array) -> pa.Array:
    """Titles without case, accents, most punctuation or a company's legal form."""
    plain = pc.replace_substring_regex(pc.utf8_normalize(fold(titles), "NFD"), r"\p{Pd}", " ")
    dropped = r", (inc|ltd|llc)\.?$|[.,()'’\x{300}-\x{36f}]"
    return tidy(pc.replace_substring_regex(plain, dropped, ""))


def is_name(texts: pa.Array) -> Array:
    """Whether each text is one short line with a capital, or a letter of an uncased script."""
    short = numbers(pc.utf8_length(texts)) <= _LONGEST_NAME
    return short & matches(texts, r"^.*[\p{Lu}\p{Lt}\p{Lo}].*$")


def unescape(text: str) -> str:
    """HTML's character references. Wikitext has only those that end in a semicolon."""
    return _ENTITY.sub(lambda match: html.unescape(match[0]), text)


def matches(strings: pa.Array, pattern: str) -> Array:
    return numbers(pc.match_substring_regex(strings, pattern))


def mend(strings: pa.Array, pattern: str, change: Callable[[str], str]) -> pa.Array:
    """Python for the few strings that need it."""
    needed = pc.match_substring_regex(strings, pattern)
    changed = [change(string) for string in strings.filter(needed).to_pylist()]
    return pc.replace_with_mask(strings, needed, pa.array(changed, strings.type))
