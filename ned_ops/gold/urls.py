"""Web addresses as the link graph compares them."""

import re
from urllib.parse import parse_qs, unquote, urlsplit

import pyarrow as pa
import pyarrow.compute as pc

from ned_ops.gold.titles import Wiki, mend, normalise

_EXTERNAL = re.compile(r"https?://[^\s|<>\[\]{}\"]*[^\s|<>\[\]{}\".,;:!?']")


def external_links(wikitext: str) -> list[str]:
    return _EXTERNAL.findall(wikitext)


def addresses(urls: pa.Array) -> pa.Array:
    """URLs without what varies between links to one page: scheme, "www.", case, escapes, ending."""
    plain = pc.replace_substring_regex(urls, r"(?i)^(https?:)?//(www\.|m\.)?|/*#.*|/+$", "")
    return pc.utf8_lower(mend(plain, "%", unquote))


def on_wiki(urls: pa.Array, wiki: Wiki) -> pa.Array:
    """Whether each URL is at the wiki's host, or at its mobile one."""
    first, _, rest = map(re.escape, wiki.host.lower().removeprefix("www.").partition("."))
    host = rf"(www\.|m\.)?{first}\.(m\.)?{rest}" if rest else first
    if wiki.host == "en.wikipedia.org":
        host += r"|(www\.|m\.)?wikipedia\.org"  # where its articles once lived
    pattern = rf"(?i)^(https?:)?//({host})\.?(:(80|443))?/"
    return pc.match_substring_regex(urls, pattern).fill_null(False)


def titles_at(urls: pa.Array, wiki: Wiki) -> pa.Array:
    """The title that each of a wiki's URLs shows. Empty for a search, an edit form and the like."""
    distinct, folder = urls.dictionary_encode(), urlsplit(wiki.base).path
    written = [_title(url, folder) for url in distinct.dictionary.to_pylist()]
    return normalise(pa.array(written, pa.string()), wiki).take(distinct.indices)


def _title(url: str, folder: str) -> str:
    path, _, query = url.partition("#")[0].split("/", 3)[3].partition("?")
    values = parse_qs(query)
    if values.get("action", ["view"]) != ["view"]:
        return ""
    if f"/{path}".startswith(folder) and not path.endswith(".php"):
        return path[len(folder) - 1 :]
    return values.get("title", [""])[0]
