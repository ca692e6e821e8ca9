"""The link graph of a dump's pages and of a crawl's, as tables of 64-bit keys."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ned_ops.arrays import Array, numbers, whole
from ned_ops.gold import titles, urls
from ned_ops.gold.dump import Page
from ned_ops.gold.titles import Wiki, matches
from ned_ops.gold.wikitext import parse
from ned_ops.names.folding import fold
from ned_ops.text.hashing import combine, keys_of

_FORMULA = "^[-=+@]"  # what a spreadsheet would run, in a gold file


def wiki_tables(pages: Sequence[Page], wiki: Wiki) -> dict[str, pa.Table]:
    """The rows that some pages add to wiki_pages, wiki_titles, wiki_links and wiki_urls."""
    title = titles.normalise(pa.array([page.title for page in pages]), wiki)
    written = pa.array([page.redirect or "" for page in pages])
    target = titles.normalise(written, wiki)
    redirect = np.array([page.redirect is not None for page in pages])
    leads_on = redirect & (titles.classify(written, target, wiki) == titles.ARTICLE)
    sources = [page.wikitext if page.redirect is None else "" for page in pages]
    wikitext = pa.array(sources, pa.large_string())
    text, disambiguation, links = parse(wikitext, wiki)
    disambiguation = disambiguation | matches(title, titles.DISAMBIGUATION_TITLE)

    page = _keys(title, wiki)
    version = combine(page, keys_of(wikitext))  # one page may be in several of the dumps
    row, linked = numbers(links["row"]), whole(links["target"])
    anchor = whole(links["anchor"]).dictionary_encode()
    which = numbers(anchor.indices)
    edges = {
        "version": version[row],
        "target": _keys(linked.dictionary, wiki)[numbers(linked.indices)],
        "anchor": _keys(fold(anchor.dictionary), wiki)[which],
        "lower_case": ~titles.is_name(anchor.dictionary)[which],
        "entry": _entries(title, links, disambiguation),
    }
    outward = pa.array(list(map(urls.external_links, sources)), pa.list_(pa.string()))
    named = [title, target.filter(leads_on), linked.dictionary.take(linked.indices.unique())]
    kind = np.select([redirect, disambiguation], ["redirect", "disambiguation"], "article")
    return {
        "wiki_pages": pa.table(
            {
                "page": page,
                "version": version,
                "timestamp": [page.timestamp for page in pages],
                "kind": kind,
                "target": pa.array(_keys(target, wiki), mask=~leads_on),
                "doc_id": [wiki.url(page.title) for page in pages],
                "text": text,
            }
        ),
        "wiki_titles": _titles(pa.concat_arrays(named).unique(), wiki),
        "wiki_links": pa.table(edges),
        "wiki_urls": pa.table(
            {
                "version": version[numbers(outward.value_parent_indices())],
                "address": keys_of(urls.addresses(outward.flatten())),
            }
        ),
    }


def crawl_edges(documents: pa.Table, wikis: Sequence[Wiki]) -> pa.Table:
    """Each way in which a row could be tied to a seed: (row, direction, key).

    It links `in` to a title; it is the title's page, so perhaps the `seed`; or it has an address
    that a seed links `out` to.
    """
    own, links = whole(documents["url"]).fill_null(""), whole(documents["links"])
    rows, targets = numbers(links.value_parent_indices()), links.flatten()
    everyone = np.arange(len(own))
    parts = [(everyone, "out", keys_of(urls.addresses(own)))]
    for wiki in wikis:
        for row, direction, addresses in ((rows, "in", targets), (everyone, "seed", own)):
            there = numbers(urls.on_wiki(addresses, wiki))
            keys = _keys(urls.titles_at(addresses.filter(there), wiki), wiki)
            parts.append((row[there], direction, keys))
    return pa.concat_tables(
        pa.table({"row": row.astype(np.int64), "direction": pa.repeat(way, len(row)), "key": key})
        for row, way, key in parts
    )


def _keys(strings: pa.Array, wiki: Wiki) -> Array:
    """Titles and names have a meaning only within their wiki."""
    return keys_of(strings) ^ keys_of(pa.array([wiki.host]))[0]


def _titles(title: pa.Array, wiki: Wiki) -> pa.Table:
    name, qualifier = titles.split(title)
    is_name = titles.is_name(name) & (numbers(pc.utf8_length(name)) > 1)
    is_name &= ~matches(name, _FORMULA)
    folded = fold(name)
    return pa.table(
        {
            "page": _keys(title, wiki),
            "wiki": pa.repeat(wiki.host, len(title)),
            # A leading colon makes no difference to a wiki.
            "title": pc.replace_substring_regex(title, _FORMULA, r":\0"),
            "likeness": _keys(titles.likeness(title), wiki),
            "name": name,
            "spelling": keys_of(folded),
            "name_key": pa.array(_keys(folded, wiki), mask=~is_name),
            "qualifier": qualifier,
            "disambiguation": matches(title, titles.DISAMBIGUATION_TITLE),
        }
    )


def _entries(title: pa.Array, links: pa.Table, disambiguation: Array) -> Array:
    """A disambiguation page's links to the name's senses: each leads an item or holds the name."""
    entry = np.zeros(len(links), bool)
    listed = np.flatnonzero(disambiguation[numbers(links["row"])])
    some = links.take(listed)
    names = fold(titles.split(title.take(numbers(some["row"])))[0]).to_pylist()
    targets = fold(some["target"].cast(pa.string())).to_pylist()
    holds = np.array([f" {a} " in f" {b} " for a, b in zip(names, targets, strict=True)], bool)
    entry[listed] = numbers(some["leads"]) | (holds & (numbers(some["end"]) > 0))
    return entry
