"""Invented MediaWiki dumps, for tests."""

import bz2
from xml.sax.saxutils import escape, quoteattr

NAMESPACES = {0: "", 1: "Talk", 6: "File", 10: "Template", 14: "Category"}
URL = "https://en.wikipedia.org/wiki/"


def header(host="en.wikipedia.org", namespaces=NAMESPACES, case="first-letter", version="0.11"):
    spaces = "".join(f'<namespace key="{k}">{name}</namespace>' for k, name in namespaces.items())
    return (
        f'<mediawiki xmlns="http://www.mediawiki.org/xml/export-{version}/" xml:lang="{host[:2]}">'
        f"<siteinfo><base>http://{host}/wiki/Main_Page</base><case>{case}</case>"
        f"<namespaces>{spaces}</namespaces></siteinfo>\n"
    )


def page(title, *texts, ns=0, redirect=None, year=2020):
    """A page with a revision for each text. `ns=None` leaves it out, as old exports do."""
    revisions = "".join(
        f"<revision><timestamp>{year}-01-0{n}T00:00:00Z</timestamp>"
        f"<text>{escape(text)}</text></revision>"
        for n, text in enumerate(texts, 1)
    )
    space = "" if ns is None else f"<ns>{ns}</ns>"
    flag = f"<redirect title={quoteattr(redirect)} />" if redirect else ""
    return f"<page><title>{escape(title)}</title>{space}{flag}{revisions}</page>\n"


def write(path, pages, **site):
    """`pages` maps titles to wikitext, or lists elements. As .bz2, each is a stream."""
    elements = [page(*item) for item in pages.items()] if isinstance(pages, dict) else pages
    parts = [part.encode() for part in (header(**site), *elements, "</mediawiki>\n")]
    path.write_bytes(b"".join(map(bz2.compress, parts) if path.suffix == ".bz2" else parts))
    return path


VELDA = {
    "Velda": "'''Velda''' is the capital of [[Orlony]], on the [[Senn]].",
    "Velda (mythology)": "'''Velda''' is a prince who carried off [[Ilune]].",
    "Velda, Tarnshire": "Velda is a market town with a [[Wool Hall]].",
    "Velda (disambiguation)": (
        "Velda may be:\n* [[Velda Marsh]], a singer on [[Heron Records]]\n"
        "* a song by [[The Reeds]]\n* [[Veldan (disambiguation)]]\n{{disambiguation}}"
    ),
    "City of Lamps": "#REDIRECT [[Lamp city]]",
    "Lamp city": "#redirect [[velda#Name]]",
    "Loop one": "#REDIRECT [[Velda (loop)]]",
    "Velda (loop)": "#REDIRECT [[Loop one]]",
    "Orlony": "Its government sits in [[Velda]] by the [[Senn]].",
    "Senn": "The river flows through Velda and all of [[Orlony]].",
    "Lantern Fair": "It is held in the [[City_of_Lamps|capital]], as Velda has been since then.",
    "Ilune": "She left with [[velda_(mythology)#Youth|Velda]] for the [[Amber Isle]].",
    "Amber Isle": "Here [[Velda (mythology)|Velda]] hid [[Ilune]].",
    "Wool Hall": "A hall in a market town.",
    "Heron Records": "It signed [[Velda Marsh|Velda]] in the spring.",
    "The Reeds": "They sang of Velda.",
    "Twin towns": "Both [[Velda]] and [[Velda, Tarnshire]] have lamps.",
    "Mills": "One is near [[Velda, Tarnshire|the town]], and belongs to Velda Marsh.",
    "Looping": "It is about [[Velda (loop)|Velda]].",
    "Vague": "It is about [[Velda (disambiguation)|Velda]].",
    "Empty": "",
}
