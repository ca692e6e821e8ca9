"""Settings for finding and typing names."""

from ned_ops.settings.section import Section


class NamesSettings(Section):
    """Settings for finding and typing names."""
