"""Sites and links."""

import re
from collections.abc import Iterable
from urllib.parse import urljoin

_HOST = re.compile(
    r"(?:(?:[a-z][a-z0-9+.-]*:)?//(?:[^/?#@]*@)?|(?=[\w-]+(?:\.[\w-]+)+(?:[/:?#]|$)))"
    r"(\[[^\]]*\]|[^/:?#\s]+)"
)
_PREFIX = re.compile(r"^(?:www\d*|m|mobile|amp)\.(?=.*\.)")
_WEB = re.compile(r"(https?://[^/?#]+)([^?#]*/)?", re.IGNORECASE)
_PLAIN_PATH = re.compile(r"/?[\w~%][^:]*")


def site_of(url: str | None) -> str | None:
    """The host in lower case, without "www." and the like."""
    host = _HOST.match(url.lower()) if url else None
    return _PREFIX.sub("", host[1].rstrip(".")) if host else None


def absolute_links(base: str | None, targets: Iterable[str]) -> list[str]:
    """The distinct web addresses that the targets point to, in order, without fragments."""
    here = _WEB.match(base or "")
    links: dict[str, None] = {}
    for target in dict.fromkeys(targets):
        link = target.partition("#")[0].strip()
        if link and here and not link.startswith(("http://", "https://")):
            if (
                "/." not in link and "//" not in link and _PLAIN_PATH.fullmatch(link)
            ):  # spares urljoin, which is slow
                link = here[1] + ("" if link[0] == "/" else here[2] or "/") + link
            elif link.startswith(("mailto:", "javascript:")):
                continue
            else:
                link = join_url(base, link)
        if _WEB.match(link) and link != base:
            links[link] = None
    return list(links)


def join_url(base: str | None, target: str) -> str:
    try:
        return urljoin(base or "", target)
    except ValueError:
        return ""
