"""Settings for the `adaptive` method."""

from pathlib import Path

from pydantic import Field

from ned_ops.settings.section import Section


class AdaptiveSettings(Section):
    """Settings for the `adaptive` method."""

    certainty: float = Field(default=0.5, gt=0, lt=1)
    """How likely two clusters must be to be one entity before they are joined. Higher values
    favour precision, lower ones recall."""

    model: Path | None = None
    """A file written by `ned-ops train`, to use instead of the shipped model. Every worker must
    be able to read it."""
