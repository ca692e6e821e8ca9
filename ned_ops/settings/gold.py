"""Settings for building the gold standard from Wikipedia."""

from pydantic import Field

from ned_ops.settings.section import Section


class GoldSettings(Section):
    """The gold standard that is built from Wikipedia."""

    dumps: tuple[str, ...] = ()
    """Files, folders or globs of MediaWiki dumps, which the gold DAG watches."""
    slice_mb: float = Field(default=8, gt=0)
    """How much of a dump, as stored, one unit of work reads. Never changes the result."""
    min_entities: int = Field(default=2, ge=1)
    """A name is kept if at least this many of its seeds still have pages after filtering."""
