"""Keys and values as one transaction sees them, in LMDB or in memory."""

from collections.abc import Iterator
from typing import Protocol

import lmdb


class Readable(Protocol):
    """Sorted keys, as seen by one transaction. A key has up to 510 bytes; its first is ASCII."""

    def get(self, key: bytes) -> bytes | None: ...
    def scan(self, prefix: bytes, start: bytes = b"") -> Iterator[tuple[bytes, bytes]]: ...


class Table(Readable, Protocol):
    def put(self, key: bytes, value: bytes) -> None: ...
    def delete(self, key: bytes) -> None: ...


class MemoryTable:
    """A table for a store that does not exist yet, or cannot be written."""

    def __init__(self) -> None:
        self._items: dict[bytes, bytes] = {}

    def get(self, key: bytes) -> bytes | None:
        return self._items.get(key)

    def put(self, key: bytes, value: bytes) -> None:
        self._items[key] = value

    def delete(self, key: bytes) -> None:
        self._items.pop(key, None)

    def scan(self, prefix: bytes, start: bytes = b"") -> Iterator[tuple[bytes, bytes]]:
        found = (item for item in self._items.items() if item[0].startswith(prefix))
        return iter(sorted(item for item in found if item[0] >= prefix + start))


class LmdbTable:
    def __init__(self, transaction: "lmdb.Transaction[bytes]") -> None:
        self._transaction = transaction

    def get(self, key: bytes) -> bytes | None:
        return self._transaction.get(key)

    def put(self, key: bytes, value: bytes) -> None:
        self._transaction.put(key, value)

    def delete(self, key: bytes) -> None:
        self._transaction.delete(key)

    def scan(self, prefix: bytes, start: bytes = b"") -> Iterator[tuple[bytes, bytes]]:
        cursor = self._transaction.cursor()
        if cursor.set_range(prefix + start):
            for key, value in cursor:
                if not key.startswith(prefix):
                    return
                yield key, value


def copy_table(source: Table, target: Table) -> None:
    for key, value in source.scan(b""):
        target.put(key, value)
