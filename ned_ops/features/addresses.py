"""A page's site, links and e-mail addresses as features."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ned_ops.arrays import Array, Column, Ragged, numbers, whole
from ned_ops.features.sets import sets_by_row
from ned_ops.text.hashing import combine, features_of, keys_of
from ned_ops.text.tokens import Tokens

# Links to Wikipedia make the gold standard, so they are never features.
_WIKIPEDIA = r"wikipedia(\.|%2e)(org|com)"
_URL = r"^(?:https?:)?//(?:www\d*\.)?(?P<host>[^/?#:]+)(?::\d+)?(?P<path>[^#]*?)/*(?:#.*)?$"


def site_features(sites: Column) -> Array:
    """0 where a page has no site."""
    known = numbers(pc.not_equal(sites.fill_null(""), ""))
    return features_of(keys_of(sites)) * known


def link_features(urls: Column, links: Column) -> Ragged:
    """A page's own address, and the pages and hosts that it links to.

    Two pages then share a feature if one links to the other, or both to a third.
    """
    links = whole(links)
    row = np.concatenate((np.arange(len(urls)), numbers(pc.list_parent_indices(links))))
    targets = pc.utf8_lower(pa.concat_arrays([whole(urls), links.flatten()]))
    parts = pc.extract_regex(targets, _URL)
    kept = pc.and_kleene(parts.is_valid(), pc.invert(pc.match_substring_regex(targets, _WIKIPEDIA)))
    parts, row = parts.filter(kept), row[numbers(kept)]
    host = parts.field("host")
    pages = pc.binary_join_element_wise(host, parts.field("path"), "")
    features = features_of(np.concatenate((keys_of(host), keys_of(pages))))
    return sets_by_row(np.tile(row, 2), features, len(urls))


def email_features(tokens: Tokens) -> Ragged:
    """An address is known by the word on each side of its @."""
    after = np.flatnonzero(tokens.before == ord("@"))
    after = after[after + 1 < len(tokens.word)]
    touching = tokens.start[after] == tokens.end[after - 1] + 1
    after = after[touching & (tokens.before[after + 1] == ord("."))]
    keys = combine(tokens.word[after - 1].astype(np.int64), tokens.word[after].astype(np.int64))
    row = np.searchsorted(tokens.offsets, after, "right") - 1
    return sets_by_row(row, features_of(keys), len(tokens.offsets) - 1)
