"""The summary: what a hook needs in order to see, without opening a store, that it has no news.

It is one checksummed file: a line of JSON, and then a sorted table of hashed keys. A key may seem
present by chance, which costs only a full answer; it never seems absent.
"""

import json
import os
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from typing import Any
from zlib import crc32

from waypost.files import read_checksummed, stamp, stamps_in
from waypost.text.digests import digest
from waypost.version import VERSION

# The first letter of each kind of key.
PINNED = "p"  # a path that an active record's pin names
MOVED_TO = "m"  # a file that a pin has moved to
SCOPE = "s"  # the folder of a scope. Its row has the record, and 1 if that can never be flagged
NAME, TAIL = "n", "t"  # what a comment may call a record, and the end by which that is noticed
ERROR, WORD = "e", "w"  # a word of a record's error; one of a dead end's pattern
GRAM = "g"  # a key of a fingerprint. Its row has the dead end, and the votes that it needs

Row = tuple[str, int, int]  # a key, a record's number, and a weight below 256

RELEASE = f"{VERSION} 1"
_MAX_BYTES = 1 << 30
_ROW_BYTES = 12


def file_name(worktree_name: str) -> str:
    return f"{worktree_name}.summary"


def number_of(id: str) -> int:
    """The start of the record's key in the index."""
    return int.from_bytes(digest(id, 8)) >> 8


def table_of(rows: Iterable[Row]) -> bytes:
    from array import array

    packed = sorted(_hash(key) << 64 | number << 8 | weight for key, number, weight in rows)
    values = array("Q", (row & (1 << 64) - 1 for row in packed))
    return values.tobytes() + array("I", (row >> 64 for row in packed)).tobytes()


def encode(header: dict[str, Any], table: bytes) -> bytes:
    line = json.dumps(header | {"release": RELEASE}).encode()
    return len(line).to_bytes(4) + line + table


class Summary:
    def __init__(self, data: memoryview) -> None:
        end = 4 + int.from_bytes(data[:4])
        self.header: dict[str, Any] = json.loads(bytes(data[4:end]))
        self.table = data[end:]
        split = len(self.table) // _ROW_BYTES * 8
        self._values, self._hashes = self.table[:split].cast("Q"), self.table[split:].cast("I")

    @classmethod
    def read(cls, file: str) -> "Summary | None":
        """None if it is missing, damaged or from another release."""
        summary = (data := read_checksummed(file, _MAX_BYTES)) and cls(data)
        return summary if summary and summary.header["release"] == RELEASE else None

    def is_fresh(self, root: str) -> bool:
        """Whether everything that it was made from is as it was."""
        header = self.header
        return (
            (header["root"], header["home"]) == (root, os.environ.get("WAYPOST_HOME"))
            and all(stamp(os.path.join(root, path)) == known for path, known in header["stamps"])
            and stamps_in(header["cards"], header["card_names"]) == header["card_stamps"]
        )

    def rows(self, kind: str, keys: Iterable[str]) -> Iterator[tuple[int, int]]:
        """The record and the weight of each row that has one of the keys."""
        for hashed in (_hash(kind + key) for key in keys):
            start = bisect_left(self._hashes, hashed)
            for value in self._values[start : bisect_right(self._hashes, hashed, start)]:
                yield value >> 8, value & 0xFF

    def has(self, kind: str, *keys: str) -> bool:
        return any(self.rows(kind, keys))


def _hash(key: str) -> int:
    return crc32(key.casefold().encode(errors="replace"))
