"""Taggers find the names in texts that have no spans."""

from functools import cache
from typing import Protocol

from ned_ops.arrays import Array
from ned_ops.names.taggers.builtin import shipped_tagger
from ned_ops.names.taggers.external import HuggingFaceTagger, SpacyTagger
from ned_ops.names.texts import Spans, Texts


class Tagger(Protocol):
    def tag(self, texts: Texts, wanted: Array, casing: Array) -> Spans:
        """The typed names in the wanted texts. `casing` is from `casing.casing_table`."""


@cache
def load_tagger(name: str) -> Tagger:
    """The tagger that a setting names: builtin, spacy:PIPELINE or huggingface:MODEL."""
    library, _, model = name.partition(":")
    if library == "builtin":
        return shipped_tagger()
    return SpacyTagger(model) if library == "spacy" else HuggingFaceTagger(model)
