"""The list of what has been forgotten. It is outside every release, and holds only keyed hashes."""

import secrets
from datetime import datetime

import msgspec

from ned_ops.errors import LakeError
from ned_ops.lake.files import digest
from ned_ops.lake.storage import Storage

KEY_PATH = "forgotten/key.json"


class Item(msgspec.Struct, frozen=True):
    hash: str
    made: datetime
    words: int = 0  # of a name; 0 for a page or a site
    hint: int = 0  # 16 bits of a name's hash, which spare most phrases the keyed one


def forgetting_key(storage: Storage, make: bool = False) -> bytes:
    if make:
        storage.create(KEY_PATH, secrets.token_bytes(32))
    key = storage.load(KEY_PATH, bytes)
    if key is None:
        raise LakeError(f"{storage.locate(KEY_PATH)} is missing. Restore it from a backup.")
    return key


def add_items(storage: Storage, items: list[Item]) -> None:
    known = {item.hash for item in load_items(storage)}
    if new := [item for item in items if item.hash not in known]:
        storage.create(f"forgotten/items/{digest(new)}.json", new)


def load_items(storage: Storage) -> list[Item]:
    lists = (storage.load(entry.path, list[Item]) for entry in storage.entries("forgotten/items"))
    return sorted((item for items in lists for item in items or ()), key=lambda item: item.hash)


def stamp_of(items: list[Item]) -> str:
    """What a crawl records once it is free of these."""
    return digest([item.hash for item in items]) if items else ""
