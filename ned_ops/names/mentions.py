"""Turns each document's names into mentions."""

import numpy as np
import pyarrow as pa

from ned_ops.arrays import Array, group_offsets
from ned_ops.names import parts as part
from ned_ops.names.casing import casing_table
from ned_ops.names.forms import Forms, gather_forms, number_groups
from ned_ops.names.linking import MOST_SENSES, Links, link_forms
from ned_ops.names.occurrences import FOUND, GIVEN, IN_TITLE, QUERY, find_occurrences
from ned_ops.names.queries import read_queries
from ned_ops.names.texts import Spans
from ned_ops.names.types import TYPES
from ned_ops.settings.names import NamesSettings
from ned_ops.text.hashing import combine
from ned_ops.text.tokens import Tokens

MENTIONS = pa.schema(
    [
        ("doc", pa.int32()),  # row of the document in its batch; rows are sorted by it
        ("name", pa.string()),
        ("sense", pa.int8()),  # 0, unless the document has several entities of this name
        ("type", pa.string()),  # person, organisation, place or other
        ("is_query", pa.bool_()),
        ("starts", pa.list_(pa.int32())),  # occurrences, in code points of the text, ascending
        ("ends", pa.list_(pa.int32())),
        # Keys that a method can block on, from specific to general. Each is a function of the
        # folded name alone, so that all mentions of one name are in one block.
        ("name_key", pa.int64()),
        ("standard_key", pa.int64()),
        ("family_key", pa.int64()),
        ("in_title", pa.bool_()),  # a tagger or the query found it there
        ("long_name", pa.string()),  # the fullest form in the document, if not `name` itself
        *((column, pa.uint32()) for column in part.PART_COLUMNS),  # of that fullest form
    ]
)


def find_mentions(
    documents: pa.Table, tokens: Tokens, casing: pa.Table, settings: NamesSettings
) -> pa.Table:
    """One row for each document, folded name and sense."""
    cases = casing_table(casing)
    queries = read_queries(documents["query"], cases)
    found = find_occurrences(documents, tokens, queries, cases, settings)
    if not len(found.names):
        return MENTIONS.empty_table()
    forms, form = gather_forms(found)
    links = link_forms(forms, found, form)

    # A given span keeps its own name, and only lends its occurrences to its entity's mention.
    shown = _shown_forms(forms, links)
    keeps = (forms.source == GIVEN) & (forms.name_key != forms.name_key[shown])
    member, joint = np.repeat(np.arange(len(shown)), 1 + keeps), np.cumsum(1 + keeps) - 1
    name, sense = member.copy(), np.zeros(len(member), np.int64)
    name[joint], sense[joint] = shown, links.sense
    doc = forms.doc[member]
    group, first = number_groups(combine(forms.name_key[name], doc * MOST_SENSES + sense))
    doc, name, sense, fullest = doc[first], name[first], sense[first], links.root[member[first]]
    mention = group[joint]

    lent, kept = np.flatnonzero(~links.stray[form]), np.flatnonzero(keeps[form])
    occurrence = np.concatenate((lent, kept))
    holder = np.concatenate((mention[form[lent]], group[joint[form[kept]] - 1]))

    starts, ends = _offsets(found.spans, occurrence, holder, len(first))
    in_title = np.zeros(len(first), np.bool_)
    in_title[holder[found.spans.start[occurrence] == IN_TITLE]] = True
    longer = forms.name_key[fullest] != forms.name_key[name]
    columns = [
        doc,
        forms.names.take(name),
        sense,
        pa.array(TYPES).take(_kinds(forms, name, fullest)),
        forms.source[name] == QUERY,
        starts,
        ends,
        forms.name_key[name],
        forms.parsed.standard_key[name],
        forms.parsed.family_key[name],
        in_title,
        forms.names.take(pa.array(fullest, mask=~longer)),
        *_parts(forms, name, fullest, mention),
    ]
    table = pa.table(columns, names=MENTIONS.names).cast(MENTIONS)
    count = np.bincount(holder, minlength=len(first))
    stays = _within_limit(doc, count, forms.source[name], settings.max_found)
    return table if stays.all() else table.filter(stays)


def _shown_forms(forms: Forms, links: Links) -> Array:
    """The form that names each form's entity: the query, else its commonest long form."""
    root, parts = links.root, forms.parsed.parts
    shown = np.arange(len(root))
    key, given = forms.parsed.standard_key, parts[:, part.GIVEN]
    joined = np.flatnonzero((root != shown) & (forms.source == FOUND))
    rivals = joined[(key[joined] == key[root[joined]]) & (given[joined] == given[root[joined]])]
    rivals = rivals[forms.occurrences[rivals] > forms.occurrences[root[rivals]]]
    rivals = rivals[np.lexsort((-forms.occurrences[rivals], root[rivals]))]
    best = rivals[group_offsets(root[rivals])[:-1]]
    shown[root[best]] = best
    return np.where(links.query >= 0, links.query, shown[root])


def _kinds(forms: Forms, name: Array, fullest: Array) -> Array:
    """The type of the fullest form, unless the name itself leaves no doubt, as a label does."""
    own = forms.kind[name]
    return np.where(forms.types[name, own] > 0.999, own, forms.kind[fullest])


def _parts(forms: Forms, name: Array, fullest: Array, mention: Array) -> Array:
    """The fullest form's parts as rows, with the titles and nicknames that any form has."""
    parts = forms.parsed.parts
    alike = parts[fullest, part.FAMILY] == parts[name, part.FAMILY]
    chosen = np.where(alike, fullest, name)
    columns = np.ascontiguousarray(parts.take(chosen, axis=0).T)
    others = np.flatnonzero(chosen[mention] != np.arange(len(mention)))
    for column in (part.TITLE, part.TITLE_GENDER, part.NICKNAME, part.EXPANSION, part.ACRONYM):
        rows = others[(parts[others, column] > 0) & (columns[column, mention[others]] == 0)]
        np.maximum.at(columns[column], mention[rows], parts[rows, column])
    return columns


def _offsets(spans: Spans, rows: Array, holder: Array, mentions: int) -> tuple[pa.Array, pa.Array]:
    """Each mention's starts and ends. Of occurrences that overlap, one covers them all."""
    located = spans.start[rows] >= 0
    rows, holder = rows[located], holder[located] << 32
    order = np.argsort(holder | spans.start[rows], kind="stable")
    start, end = (holder | spans.start[rows])[order], (holder | spans.end[rows])[order]
    reach = np.maximum.accumulate(end)
    opens = np.flatnonzero(start >= np.concatenate(([0], reach))[:-1])
    start, end = start[opens], reach[np.append(opens, len(reach))[1:] - 1]
    counts = np.bincount(start >> 32, minlength=mentions)
    bounds = np.concatenate(([0], np.cumsum(counts))).astype(np.int32)
    lists = [pa.ListArray.from_arrays(bounds, at.astype(np.int32)) for at in (start, end)]
    return lists[0], lists[1]


def _within_limit(doc: Array, count: Array, source: Array, most: int) -> Array:
    """Which mentions stay: all that were given, and each document's most frequent found ones."""
    kept = count > 0
    rows = np.flatnonzero(kept & (source < GIVEN))
    rows = rows[np.bincount(doc[rows])[doc[rows]] > most]
    rows = rows[np.lexsort((-count[rows], doc[rows]))]
    kept[rows] = np.arange(len(rows)) - np.searchsorted(doc[rows], doc[rows]) < most
    return kept
