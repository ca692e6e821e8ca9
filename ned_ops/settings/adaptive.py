"""Settings for the `adaptive` method."""

from ned_ops.settings.section import Section


class AdaptiveSettings(Section):
    """Settings for the `adaptive` method."""
