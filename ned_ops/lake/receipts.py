"""Receipts: the proof that a unit of work is done, and the list of what it wrote."""

import msgspec

from ned_ops.lake.files import Tables, damage, files_of
from ned_ops.lake.storage import Storage


class Receipt(msgspec.Struct, kw_only=True):
    tables: Tables
    counts: dict[str, int]
    seconds: float


def receipt_path(key: str) -> str:
    return f"receipts/{key}.json"


def find_receipt(storage: Storage, key: str) -> Receipt | None:
    """The unit's receipt, if all that it lists is still there. A stale one is dropped."""
    receipt = storage.load(receipt_path(key), Receipt)
    if receipt and any(damage(storage, file) for file in files_of(receipt.tables)):
        storage.delete([receipt_path(key)])
        return None
    return receipt


def file_receipt(storage: Storage, key: str, receipt: Receipt) -> None:
    """When a unit runs twice at once, the first receipt stands and the other's files go unread."""
    storage.create(receipt_path(key), receipt)
