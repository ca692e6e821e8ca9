"""Which paths are the lake's own. Its folder may hold the user's files too, and they are theirs."""

import re

_OWN = re.compile(
    r"""
    (data|scratch)/\w+/[0-9a-f]{20}\.(parquet|arrow)
    | receipts/\w+/[0-9a-f]{24}\.json
    | drafts/[0-9a-f]{16}
    | jobs/[0-9a-f]{16}/\d\d-\w+\.json
    | (releases|corrections)/\d{8}\.json
    | (ingested|dispatched|gates|gold|holds|forgotten|forgotten/items)/[^/]+\.json
    | (lake|announced)\.json
    """,
    re.VERBOSE,
)


def is_own(path: str) -> bool:
    """The path is relative to the lake's root."""
    return _OWN.fullmatch(path) is not None
