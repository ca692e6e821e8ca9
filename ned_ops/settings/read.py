"""Settings for reading input files."""

from ned_ops.settings.section import Section


class ReadSettings(Section):
    """Settings for reading input files."""
