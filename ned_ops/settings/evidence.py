"""Settings for the `evidence` method."""

from typing import Literal

from pydantic import Field

from ned_ops.settings.section import Section


class EvidenceSettings(Section):
    """The method of Kalmar and Freitag (2009)."""

    configuration: Literal["FICO_2", "FICO_3", "FICO_4", "FICO_5"] = "FICO_3"
    """Title words are stemmed in 2, cut to four letters in 3, whole in 4 and 5. 4 has no lists."""
    threshold_weight: float = Field(default=1.0, gt=0, allow_inf_nan=False)
    """Multiplies the threshold. Above 1 favours precision; below 1, recall."""
    max_names: int = Field(default=300, ge=1)
    """A page lends this many names of each type as context: those it repeats most."""
