"""A labelled corpus as it is, and as it would be in other forms and company."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple
from zlib import crc32

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ned_ops.arrays import numbers
from ned_ops.features.signatures import describe
from ned_ops.features.statistics import Statistics, count_features
from ned_ops.methods.adaptive.lexicon import load_lexicon
from ned_ops.methods.adaptive.similarity import Space
from ned_ops.methods.adaptive.training import alterations as alter
from ned_ops.methods.adaptive.training.groups import LARGE, UNLABELLED, Group
from ned_ops.methods.adaptive.weights import weigh
from ned_ops.methods.interface import Vectors
from ned_ops.names.casing import count_casing
from ned_ops.names.folding import fold
from ned_ops.names.mentions import find_mentions
from ned_ops.settings.names import NamesSettings
from ned_ops.text.tokens import tokenize

Gold = Mapping[str, Mapping[str, str]]  # folded name -> doc_id -> entity

TEXT_BUDGET = 16 << 20  # bytes in an altered copy; a larger corpus gives only some of its names
MODEST = 40  # mentions
MOST_ALONE = 100  # names that are also seen as a corpus of their own

# The characters kept on each side of the name, or None for all, and the changes then made.
ALTERATIONS: dict[str, tuple[int | None, list[Callable[[pa.Table], pa.Table]]]] = {
    "lower case": (None, [alter.lower_cased]),
    "bare": (None, [alter.text_only]),
    "bare lower case": (None, [alter.lower_cased, alter.text_only]),
    "name in title": (None, [alter.name_in_title]),
    "name in bare title": (None, [alter.name_in_title, alter.lower_cased, alter.without_addresses]),
    "name in first line": (None, [alter.name_in_title, alter.title_in_text, alter.lower_cased]),
    "snippets": (110, []),
    "passages": (1200, [alter.text_only]),
    "foreign": (1200, [alter.enciphered]),
}


class Corpus(NamedTuple):
    """The mentions that share a block with a gold name, and all that is needed to weigh them."""

    signatures: pa.Table
    mentions: pa.Table  # with their contexts and `doc_id`, sorted by `doc`
    statistics: pa.Table
    gold: Gold


class Edition(NamedTuple):
    """One form of a corpus, ready to merge."""

    form: str
    space: Space
    groups: list[Group]


def editions(
    corpus: Corpus, documents: pa.Table, company: Sequence[pa.Table] = ()
) -> list[Edition]:
    """The corpus as it is comes first. `company` holds the statistics of other corpora."""
    labelled = pc.is_in(fold(corpus.mentions["name"]), pa.array(list(corpus.gold)))
    mentions = corpus.mentions.select(["doc_id", "name", "starts", "ends"]).filter(labelled)
    found = [_edition("as it is", corpus, corpus.statistics), _alone("alone", corpus)]
    if company:
        found.append(_edition("mixed", corpus, corpus.statistics, *company))
    for form, (reach, changes) in ALTERATIONS.items():
        altered = alter.pages_of(documents, _within_budget(documents, mentions, reach), reach)
        for change in changes:
            altered = change(altered)
        copy = extract(altered, corpus.gold)
        found.append(_edition(form, copy, copy.statistics))
        if form in ("passages", "bare"):
            found.append(_alone(f"{form}, alone", copy))
    return found


def extract(pages: pa.Table, gold: Gold) -> Corpus:
    pages = pages.combine_chunks()
    tokens = tokenize(pages["text"])
    mentions = find_mentions(pages, tokens, count_casing(pages, tokens), NamesSettings())
    signatures, contexts = describe(pages, tokens, mentions)
    columns = {name: table[name] for table in (mentions, contexts) for name in table.column_names}
    mentions = pa.table({**columns, "doc_id": pages["doc_id"].take(mentions["doc"])})
    # As in a run, a block also holds the name's mentions on pages that were kept for other names.
    keys = numbers(mentions["standard_key"])
    in_blocks = np.isin(keys, keys[np.array(mentions["is_query"], bool)])
    return Corpus(signatures, mentions.filter(in_blocks), count_features(signatures), gold)


def _within_budget(documents: pa.Table, mentions: pa.Table, reach: int | None) -> pa.Table:
    """The mentions of as many names as fit, and of one at least."""
    names = fold(mentions["name"]).dictionary_encode()
    rows = pc.index_in(mentions["doc_id"], documents["doc_id"].combine_chunks())
    sizes = numbers(pc.binary_length(documents["text"]).take(rows)).clip(
        max=2 * (reach or TEXT_BUDGET)
    )
    order = np.argsort([crc32(name.encode()) for name in names.dictionary.to_pylist()])
    # Where few would fit, many names of a few pages teach more than a few of many.
    if sizes.sum() > 2 * TEXT_BUDGET:
        counts = np.bincount(numbers(names.indices))[order]
        order = order[np.argsort(counts > MODEST, kind="stable")]
    totals = np.bincount(numbers(names.indices), sizes)[order]
    kept = order[np.cumsum(totals) - totals < TEXT_BUDGET]
    return mentions.filter(np.isin(numbers(names.indices), kept))


def _weigh(signatures: pa.Table, mentions: pa.Table, tables: Iterable[pa.Table]) -> Vectors:
    return weigh(signatures, mentions, Statistics.add_up(tables), load_lexicon())


def _edition(form: str, corpus: Corpus, *statistics: pa.Table) -> Edition:
    vectors = _weigh(corpus.signatures, corpus.mentions, statistics)
    return Edition(form, Space.of(vectors), list(_groups(corpus)))


def _alone(form: str, corpus: Corpus) -> Edition:
    """Each name as if its pages were the whole crawl. Large names come first."""
    chosen = sorted(
        _groups(corpus), key=lambda group: (len(group.rows) < LARGE, crc32(group.name.encode()))
    )[:MOST_ALONE]
    pages, mentions, groups, start = [], [], [], 0
    for group in chosen:
        own, order = corpus.mentions.take(group.rows), np.arange(len(group.rows), dtype=np.int32)
        signatures = corpus.signatures.take(own["doc"])
        own = own.drop_columns("doc").append_column("doc", [order])
        vectors = _weigh(signatures, own, [count_features(signatures)])
        pages.append(vectors.documents)
        mentions.append(vectors.mentions.set_column(0, "doc", [order + start]))
        groups.append(group._replace(rows=start + order.astype(np.int64)))
        start += len(order)
    return Edition(form, Space.of(Vectors(*map(pa.concat_tables, (pages, mentions)))), groups)


def _groups(corpus: Corpus) -> Iterator[Group]:
    """A block for each gold name. Labels mean nothing across names, so other names have none."""
    names = fold(corpus.mentions["name"]).to_pylist()
    ids, keys = (corpus.mentions[column].to_pylist() for column in ("doc_id", "standard_key"))
    blocks, is_person = defaultdict(list), numbers(pc.equal(corpus.mentions["type"], "person"))
    for row in sorted(range(len(ids)), key=lambda row: (crc32(ids[row].encode()), names[row])):
        blocks[keys[row]].append(row)
    for name, key in sorted(dict(zip(names, keys, strict=True)).items()):
        gold, number = corpus.gold.get(name, {}), dict[str, int]()
        entity = [
            number.setdefault(gold[ids[row]], len(number))
            if names[row] == name and ids[row] in gold
            else UNLABELLED
            for row in blocks[key]
        ]
        if len(entity) - entity.count(UNLABELLED) > 1:
            rows = np.array(blocks[key])
            yield Group(name, rows, np.array(entity), bool(is_person[rows].mean() > 0.5))
