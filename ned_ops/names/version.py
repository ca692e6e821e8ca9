"""What the mentions of a crawl depend on, beside its documents. Light to import."""

import hashlib
from pathlib import Path

from ned_ops.settings.names import NamesSettings

VERSION = 3
WEIGHTS = Path(__file__).parent / "weights"


def identity(settings: NamesSettings) -> str:
    """Changes whenever mentions may: with the code's version, the settings or the weights."""
    digest = hashlib.sha256(settings.model_dump_json().encode())
    for path in sorted(WEIGHTS.glob("*.npz")):
        digest.update(path.read_bytes())
    return f"{VERSION}-{digest.hexdigest()[:16]}"
