"""Settings for finding and typing names."""

import re
from typing import Annotated

from pydantic import AfterValidator, Field, field_validator

from ned_ops.settings.section import Section


def _checked(tagger: str) -> str:
    if not re.fullmatch(r"builtin|(spacy|huggingface):\S.*", tagger):
        raise ValueError("write builtin, spacy:PIPELINE or huggingface:MODEL")
    return tagger


def _primary(language: str) -> str:
    return re.split("[-_,]", language.strip().lower())[0]


TaggerName = Annotated[str, AfterValidator(_checked)]


class NamesSettings(Section):
    """Settings for finding and typing names."""

    tagger: TaggerName = "builtin"
    """Finds names where there are no spans: builtin, spacy:PIPELINE or huggingface:MODEL."""
    taggers: dict[str, TaggerName] = Field(default_factory=dict)
    """Taggers for particular languages, by code, such as zh = "spacy:zh_core_web_sm"."""
    max_found: int = Field(default=2000, ge=1)
    """The most names that a tagger may find in one page. The most frequent are kept."""

    @field_validator("taggers")
    @classmethod
    def _by_primary_code(cls, taggers: dict[str, str]) -> dict[str, str]:
        return dict(sorted((_primary(code), tagger) for code, tagger in taggers.items()))

    def tagger_for(self, language: str | None) -> str:
        return self.taggers.get(_primary(language or ""), self.tagger)
