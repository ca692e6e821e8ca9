"""Finds dags/, sql/ and expectations/: inside the package in a wheel, beside it in a checkout."""

from functools import cache
from pathlib import Path

_PACKAGE = Path(__file__).parent
_ROOT = _PACKAGE if (_PACKAGE / "sql").is_dir() else _PACKAGE.parent

DAGS = _ROOT / "dags"
EXPECTATIONS = _ROOT / "expectations"


@cache
def query(name: str) -> str:
    """The text of sql/<name>.sql."""
    return (_ROOT / "sql" / f"{name}.sql").read_text(encoding="utf-8")
