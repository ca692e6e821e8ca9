"""Sections 2.3, 3.1.2 and 3.2: a mention's context items, weighed by inverse name frequency."""

import numpy as np
import pyarrow as pa

from ned_ops.arrays import Array, Ragged, numbers, ragged, whole
from ned_ops.features.signatures import TYPES
from ned_ops.features.statistics import PERSONS, Statistics, company_of
from ned_ops.features.words import title_forms
from ned_ops.settings.evidence import EvidenceSettings
from ned_ops.text.hashing import combine, features_of

# The types of context item, in an analyst's words. The first four follow `signatures.TYPES`.
KINDS = (
    "other names on the page",
    "persons on the page",
    "organisations on the page",
    "places on the page",
    "the site",
    "words in the title",
    "lists on the page",
    "the list that the name is in",
)
SITE, TITLE, LISTS, OWN_LIST = range(len(TYPES), len(KINDS))

TITLE_FORMS = ("title_words", "title_stems", "title_prefixes")  # as `title_forms` returns them
TITLE_COLUMN = {
    "FICO_2": "title_stems",
    "FICO_3": "title_prefixes",
    "FICO_4": "title_words",
    "FICO_5": "title_words",
}
WITHOUT_LISTS = "FICO_4"


def page_items(
    signatures: pa.Table, statistics: Statistics, settings: EvidenceSettings
) -> pa.Table:
    """Each document's distinct `items`, with their `kinds` and `weights`."""
    title = TITLE_COLUMN[settings.configuration]
    titles, lists = ragged(signatures[title]), ragged(signatures["lists"])
    sites, used = numbers(signatures["site"]), _used_lists(lists.values, statistics, settings)
    sources = {
        "name_standards": _names(signatures, settings.max_names),
        "site": (np.flatnonzero(sites), sites[sites > 0], SITE),
        title: (titles.rows(), titles.values, TITLE),
        "lists": (lists.rows()[used], lists.values[used], LISTS),
    }
    pieces = [
        (doc, items, np.full(len(doc), kind, np.uint8), _weights(column, items, statistics))
        for column, (doc, items, kind) in sources.items()
    ]
    doc, *columns = map(np.concatenate, zip(*pieces, strict=True))
    pairs, first = np.unique(doc << 32 | columns[0], return_index=True)
    offsets = np.searchsorted(pairs >> 32, np.arange(len(signatures) + 1))
    lists_of = [Ragged(offsets, column[first]).to_arrow() for column in columns]
    return pa.table(lists_of, names=["items", "kinds", "weights"])


def mention_items(
    signatures: pa.Table, mentions: pa.Table, statistics: Statistics, settings: EvidenceSettings
) -> dict[str, Array | pa.Array]:
    """What sets a mention's context apart from its page's."""
    own_list = numbers(mentions["own_list"])
    used = (own_list > 0) & _used_lists(own_list, statistics, settings)
    names = whole(mentions["name"]).dictionary_encode()
    form = TITLE_FORMS.index(TITLE_COLUMN[settings.configuration])
    return {
        # The name itself is scored once, lexically: neither it nor its words are context.
        "own_name": features_of(numbers(mentions["standard_key"])),
        "own_words": title_forms(names.dictionary)[form].to_arrow().take(names.indices),
        "own_list": np.where(used, ~own_list, 0).astype(np.uint32),  # unlike the page's item
        "own_list_weight": _weights("lists", own_list, statistics),
        "listed": (own_list > 0) & (settings.configuration != WITHOUT_LISTS),
        "rivalry": _rivalry(signatures, mentions),
        "spelling": numbers(mentions["name_key"]) ^ numbers(mentions["sense"]),
    }


def _weights(column: str, items: Array, statistics: Statistics) -> Array:
    company = statistics.counts("company", company_of(column, items)).clip(1)
    return np.log((statistics.total(PERSONS) + 1) / company).clip(0).astype(np.float32)


def _used_lists(lists: Array, statistics: Statistics, settings: EvidenceSettings) -> Array:
    return (statistics.counts("lists", lists) >= 2) & (settings.configuration != WITHOUT_LISTS)


def _names(signatures: pa.Table, most: int) -> tuple[Array, Array, Array]:
    """The document, feature and type of each name within the quota."""
    names, kind = ragged(signatures["name_standards"]), ragged(signatures["name_types"]).values
    doc, counts = names.rows(), ragged(signatures["name_counts"]).values
    quota = doc * len(TYPES) + kind
    over = np.flatnonzero(np.bincount(quota)[quota] > most)
    over = over[np.lexsort((names.values[over], ~counts[over], quota[over]))]
    kept = np.ones(len(doc), bool)
    kept[over] = np.arange(len(over)) - np.searchsorted(quota[over], quota[over]) < most
    return doc[kept], names.values[kept], kind[kept]


def _rivalry(signatures: pa.Table, mentions: pa.Table) -> Array:
    """A key shared by a page's senses of one name, or by its persons who sound alike; else 0.

    These share all their context, so only the page's having kept them apart can tell them apart.
    A document's row is lost when parts are joined, so it is known by its names and their places.
    """
    names, places = ragged(signatures["names"]), ragged(signatures["name_positions"]).values
    page, rows = numbers(signatures["site"]).astype(np.int64), names.rows()
    np.add.at(page, rows, combine(names.values.astype(np.int64), places.astype(np.int64)))
    doc, name, given, family = (
        numbers(mentions[column]).astype(np.int64)
        for column in ("doc", "name_key", "name_given_soundex", "name_family_soundex")
    )
    pairs = np.sort(rows << 32 | names.values)
    senses = np.isin(doc << 32 | features_of(name), pairs[1:][pairs[1:] == pairs[:-1]])
    return combine(page[doc], np.where(senses, name, given << 32 | family)) * (senses | (given > 0))
