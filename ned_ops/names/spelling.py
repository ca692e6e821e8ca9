"""`folding.fold` for a single name, without the cost of importing Arrow."""

import unicodedata


def fold_name(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())
