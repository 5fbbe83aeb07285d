"""A table that never hands out what was not put in it.

LMDB has no checksums: a flipped bit changes a value, or hides a key. So each key has a twin at
the far end of the file's key order, which holds the CRC-32 of its value. A changed value differs
from its twin; a changed or hidden key has none, or leaves one behind. That makes "not found" as
sure as a value is. The values themselves stay as they were, so that the journal keeps its format.
"""

from collections.abc import Iterator
from itertools import takewhile, zip_longest
from zlib import crc32

import lmdb

from waypost.store.table import LmdbTable

TWIN = b"\xfe"
# The last key of all, so damage that cuts off both a key and its twin cuts this off too. It holds
# the number of the last commit that kept the twins in step.
_COMMIT = b"\xff"


class Mismatch(lmdb.CorruptedError):
    """Damage that LMDB cannot see."""

    def __init__(self) -> None:
        super().__init__("a checksum does not match")


def checksum(value: bytes) -> bytes:
    return crc32(value).to_bytes(4)


def has_checksums(transaction: "lmdb.Transaction[bytes]", *, writing: bool = False) -> bool:
    """False if the last writer was a release that kept none, or if the file is damaged."""
    last_commit = transaction.id() - 1 if writing else transaction.id()
    return transaction.get(_COMMIT) == b"%d" % last_commit


class UncheckedTable(LmdbTable):
    """The keys and values alone, whatever their twins say."""

    def scan(self, prefix: bytes, start: bytes = b"") -> Iterator[tuple[bytes, bytes]]:
        return takewhile(lambda item: item[0] < TWIN, super().scan(prefix, start))


class CheckedTable(UncheckedTable):
    def get(self, key: bytes) -> bytes | None:
        get = self._transaction.get
        value = get(key)
        if get(TWIN + key) != (None if value is None else checksum(value)):
            raise Mismatch
        return value

    def put(self, key: bytes, value: bytes) -> None:
        self._transaction.put(key, value)
        self._transaction.put(TWIN + key, checksum(value))

    def delete(self, key: bytes) -> None:
        if self._transaction.delete(key) != self._transaction.delete(TWIN + key):
            raise Mismatch

    def scan(self, prefix: bytes, start: bytes = b"") -> Iterator[tuple[bytes, bytes]]:
        twins = LmdbTable.scan(self, TWIN + prefix, start)
        for item, twin in zip_longest(super().scan(prefix, start), twins):
            if item is None or twin != (TWIN + item[0], checksum(item[1])):
                raise Mismatch
            yield item

    def mark_commit(self) -> None:
        self._transaction.put(_COMMIT, b"%d" % self._transaction.id())
