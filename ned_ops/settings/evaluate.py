"""Settings for scoring a release before it is published."""

from pathlib import Path

from pydantic import Field, field_validator

from ned_ops.settings.section import Section


class EvaluateSettings(Section):
    """Scoring each release before it is published."""

    gold: tuple[str, ...] = ()
    """Your own gold files or WePS keys, scored beside any gold from Wikipedia."""
    tolerance: float = Field(default=0.01, ge=0, le=1)
    """A release is stopped if its B-cubed F has clearly fallen by more than this."""

    @field_validator("gold", mode="before")
    @classmethod
    def _one_or_several(cls, given: object) -> object:
        return (given,) if isinstance(given, str | Path) else given

    @field_validator("gold")
    @classmethod
    def _absolute(cls, paths: tuple[str, ...]) -> tuple[str, ...]:
        # A release keeps its settings, and a later command may start from another folder.
        return tuple(p if "://" in p else str(Path(p).expanduser().absolute()) for p in paths)
