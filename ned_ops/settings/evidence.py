"""Settings for the `evidence` method."""

from ned_ops.settings.section import Section


class EvidenceSettings(Section):
    """Settings for the `evidence` method."""
