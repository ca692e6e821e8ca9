"""Section 2.5: greedy merging of whole entities, in blocks from specific to general."""

from collections.abc import Callable

import numpy as np
import pyarrow as pa

from ned_ops.arrays import Array, frozen, group_offsets, numbers, ragged
from ned_ops.methods.components import flatten
from ned_ops.methods.evidence.entities import Entities, Rivals, join
from ned_ops.methods.evidence.index import Contexts
from ned_ops.methods.evidence.lexical import INFORMATION, OF_RAREST
from ned_ops.methods.evidence.matching import Rules, best_matches
from ned_ops.methods.interface import Vectors
from ned_ops.names import parts as part

# By `context.KINDS`. The paper has the site trusted highly, and never held against a pair.
RULES = Rules(
    trust=np.array([1.25, 1.25, 1.25, 0.6, 2.5, 1.25, 0.6, 1.25]),
    lack=np.array([1.0, 1.0, 1.0, 1.0, 0.0, 1.0, 0.0, 0.0]),
    dilution=0.5,
    unlisted=1.0,
    reach=256,
)


class Merger:
    """Some mentions, and the entities that they make so far."""

    def __init__(self, vectors: Vectors, threshold_weight: float, rules: Rules) -> None:
        mentions, rows = vectors.mentions, len(vectors.mentions)
        self.rules, self.name_key = rules, numbers(mentions["name_key"])
        self.rivalry = numbers(mentions["rivalry"])
        self.contexts, self.features = _contexts(vectors)
        self.scratch = np.full(len(self.features), -1), np.full(len(self.features), -1)
        self.rivals = Rivals(np.arange(rows), numbers(mentions["spelling"]))
        parts = np.column_stack([numbers(mentions[c]) for c in (*part.PART_COLUMNS, "personal")])
        information = np.column_stack([numbers(mentions[column]) for column in INFORMATION])
        size, listed = np.ones(rows, np.int64), numbers(mentions["listed"]).astype(np.int64)
        self.entities = Entities(np.arange(rows), np.arange(rows), size, listed, parts, information)
        self.threshold = 2 * information[:, OF_RAREST] * threshold_weight

    def labels(self) -> Array:
        flatten(self.entities.parent)
        return self.entities.parent.copy()

    def join(self, first: Array, second: Array, checked: bool = False) -> None:
        pairs = first.astype(np.int64), second.astype(np.int64)
        join(self.rivals, self.entities, *pairs, checked)

    def mark_rivals(self, group: Array) -> None:
        """Link in a ring the mentions of a group that one page keeps apart."""
        ring, spelling = self.rivals
        rows = np.flatnonzero(self.rivalry)
        rows = rows[np.lexsort((spelling[rows], group[rows], self.rivalry[rows]))]
        bounds = _bounds(group[rows], self.rivalry[rows])
        first, last = rows[bounds[:-1]], rows[bounds[1:] - 1]
        ring[rows] = np.roll(rows, -1)
        ring[last] = first
        alike = rows[np.repeat(spelling[first] == spelling[last], np.diff(bounds))]
        ring[alike] = alike  # a ring of one spelling bars nothing, and could be long

    def best_matches(
        self, roots: Array, fresh: Array, bounds: Array, floor: Array
    ) -> tuple[Array, Array, Array]:
        """Each entity's best score over `floor`, its partner or -1, and the last pair's terms."""
        best, partner = floor.copy(), np.full(len(roots), -1)
        state = self.contexts, self.entities, self.rivals
        terms = best_matches(*state, roots, fresh, bounds, self.rules, self.scratch, best, partner)
        return best, partner, terms

    def merge(self, offsets: Array) -> list[Array]:
        """Merge within each group, and return the labels after each kind of block."""
        group = np.repeat(np.arange(len(offsets) - 1), np.diff(offsets))
        self.mark_rivals(group)
        labels, compared_in = [self.labels()], np.arange(len(group))
        for key_of in BLOCKS:
            roots = np.flatnonzero(labels[-1] == np.arange(len(group)))
            key = key_of(self.name_key[roots], self.entities.parts[roots].astype(np.int64))
            order = np.lexsort((key, group[roots]))
            roots, bounds = roots[order], _bounds(group[roots], key[order])
            block = np.repeat(np.arange(len(bounds) - 1), np.diff(bounds))
            # Entities that all come from one earlier block have nothing left to merge.
            mixed = compared_in[roots] != compared_in[roots[bounds[block]]]
            wanted = np.bincount(block, mixed)[block] > 0
            self._merge_blocks(roots[wanted], block[wanted])
            compared_in[roots[wanted]] = len(labels) * len(group) + block[wanted]
            labels.append(self.labels())
        return labels[1:]

    def _merge_blocks(self, roots: Array, block: Array) -> None:
        """In each round every entity joins its best match, the best pairs first."""
        fresh = np.ones(len(roots), bool)
        while len(roots):
            floor = self.threshold[roots] - 1e-6  # a score at the threshold is a match
            score, partner, _ = self.best_matches(roots, fresh, group_offsets(block), floor)
            fresh = partner >= 0  # the others cannot match each other, so they do not meet again
            order = np.flatnonzero(fresh)[np.argsort(-score[fresh], kind="stable")]
            self.join(roots[order], partner[order], checked=True)
            kept = np.flatnonzero(self.entities.parent[roots] == roots)
            left, busy = np.bincount(block[kept]), np.bincount(block[kept], fresh[kept])
            kept = kept[((left > 1) & (busy > 0))[block[kept]]]
            kept = kept[np.lexsort((fresh[kept], block[kept]))]
            roots, block, fresh = roots[kept], block[kept], fresh[kept]


def _by_sound(_: Array, parts: Array) -> Array:
    sound = parts[:, part.GIVEN_SOUNDEX] << 32 | parts[:, part.FAMILY_SOUNDEX]
    return np.where(parts[:, part.EXPANSION], parts[:, part.EXPANSION], sound)


def _by_family(_: Array, parts: Array) -> Array:
    return np.where(parts[:, part.ACRONYM], parts[:, part.ACRONYM], parts[:, part.FAMILY])


# Each takes the entities' `name_key` and parts. A defined acronym is in the Soundex block of its
# long form, and in the family block of its letters.
BLOCKS: tuple[Callable[[Array, Array], Array], ...] = (
    lambda name_key, _: name_key,  # the query, or else the name as written
    lambda _, parts: parts[:, part.LONG],
    _by_sound,
    _by_family,
)


def _bounds(*keys: Array) -> Array:
    """Where each run of rows that agree in all keys starts, and where the last one ends."""
    return np.unique(np.concatenate([group_offsets(key) for key in keys]))


def _contexts(vectors: Vectors) -> tuple[Contexts, Array]:
    """With items numbered from 0, so that an array can index them; and each number's feature."""
    documents, mentions = vectors
    items, own_words = ragged(documents["items"]), ragged(mentions["own_words"])
    own_name, own_list = numbers(mentions["own_name"]), numbers(mentions["own_list"])
    features = [items.values, own_words.values, own_name, own_list]
    encoded = pa.array(np.concatenate(features)).dictionary_encode()
    item, word, name, its_list = np.split(
        numbers(encoded.indices), np.cumsum([len(some) for some in features[:-1]])
    )
    contexts = Contexts(
        items.offsets,
        item,
        ragged(documents["kinds"]).values,
        ragged(documents["weights"]).values,
        frozen(numbers(mentions["doc"]).astype(np.int64)),
        name,
        own_words.offsets,
        word,
        np.where(own_list, its_list, np.int32(-1)),
        numbers(mentions["own_list_weight"]),
    )
    return contexts, numbers(encoded.dictionary)
