"""Invented pages, taken through the real names and features to the `evidence` method."""

import numpy as np
import pyarrow as pa

from ned_ops.arrays import group_offsets
from ned_ops.document import DOCUMENTS
from ned_ops.features.signatures import describe
from ned_ops.features.statistics import Statistics, count_features
from ned_ops.methods.evidence.method import EvidenceMethod
from ned_ops.methods.interface import Batch, Vectors
from ned_ops.names.casing import count_casing
from ned_ops.names.mentions import find_mentions
from ned_ops.settings.evidence import EvidenceSettings
from ned_ops.settings.names import NamesSettings
from ned_ops.text.tokens import tokenize

LABELS = {"@": "organisation", "#": "place"}


def page(*names, between=" spoke about ", **fields):
    """Names are persons', unless they start with a mark of `LABELS`."""
    text, spans = "", []
    for name in names:
        label, name = LABELS.get(name[0], "person"), name.lstrip("@#")
        spans.append({"start": len(text), "end": len(text) + len(name), "label": label})
        text += name + between
    return {"text": text, "spans": spans, **fields}


def word(number):
    return "Z" + "".join("bdfgklmnrt"[int(digit)] + "a" for digit in f"{number:04}")


def crowd(size=200):
    """Pages that give the corpus its size, and its rarest tokens."""
    return [page(f"Q. {word(5000 + number)}") for number in range(size)]


class Corpus:
    """`pages` are under test. The `others` only count towards the statistics."""

    def __init__(self, pages, others=None, **settings):
        everything = [*pages, *(crowd() if others is None else others)]
        documents = pa.Table.from_pylist(everything, DOCUMENTS)
        tokens = tokenize(documents["text"])
        casing = count_casing(documents, tokens)
        mentions = find_mentions(documents, tokens, casing, NamesSettings())
        signatures, contexts = describe(documents, tokens, mentions)
        for column in contexts.column_names:
            mentions = mentions.append_column(column, contexts[column])
        mentions = mentions.filter(mentions["doc"].to_numpy() < len(pages))

        self.signatures = signatures
        self.method = method = EvidenceMethod(EvidenceSettings(**settings))
        counts = Statistics.add_up([count_features(signatures)])
        documents, weighed = method.weigh(
            signatures.select(method.signature_columns),
            mentions.select(["doc", *method.mention_columns]),
            Statistics({view: counts.cells[view] for view in counts.cells.keys() & method.views}),
        )
        order = np.argsort(mentions[method.block_by].to_numpy(), kind="stable")
        self.mentions, self.vectors = mentions.take(order), Vectors(documents, weighed.take(order))
        self.batch = Batch(self.vectors, group_offsets(self.mentions[method.block_by].to_numpy()))

    def rows(self, *names):
        """The mentions of some names, in order of page."""
        rows = np.flatnonzero(np.isin(self.mentions["name"].to_pylist(), names))
        return rows[np.argsort(self.mentions["doc"].to_numpy()[rows], kind="stable")]

    def cluster(self):
        return self.method.cluster(self.batch, np.ones(len(self.batch.offsets) - 1, bool))

    def entities(self, *names):
        return groups(self.cluster().cluster[self.rows(*names)])

    def explain(self, *names):
        """Of the first two mentions of some names."""
        rows = self.rows(*names)
        return self.method.explain(self.vectors, rows[:1], rows[1:2])

    def evidence(self, *names):
        return {found.feature: found for found in self.explain(*names).evidence}


def groups(labels):
    return sorted(np.flatnonzero(labels == label).tolist() for label in set(labels))
