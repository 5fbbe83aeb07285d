"""The index's format. It holds commits' ids and the hashes of their words, and no text.

Commits are numbered as they arrive, and kept in blocks. A block's postings are spread over shards
by their term, so a search reads little, and a new commit rewrites one block at most.
"""

import json
from array import array
from binascii import crc32
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from waypost.store.table import Table

BLOCK = 2048
_SHARDS = 128
_HEADER = b"header"


class Document(NamedTuple):
    name: str  # the commit's id. A mark follows it if a shallow clone hid its changes
    time: int
    terms: Mapping[int, int]  # by the hash of each, its weight from 1 to 255


class Header(NamedTuple):
    rules: str = ""  # a digest of all that decides a commit's terms
    birth: str = ""  # tells this index from one that was started in its place
    commits: int = 0


class Reach(NamedTuple):
    """Which of the indexed commits one worktree's HEAD can reach."""

    state: str = ""  # the stamps of git's files when this was so
    head: str = ""
    cut: str = ""  # a digest of where a shallow clone ends
    frontier: Sequence[str] = ()  # those that are yet to be indexed start here
    marks: bytes = b""  # for each commit by its number, 1 if it is reached


def term(word: str) -> int:
    return crc32(word.encode(errors="replace"))


class CommitIndex:
    """The index as one transaction sees it."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self.header = Header(*json.loads(table.get(_HEADER) or b"[]"))

    def reach(self, worktree: str) -> Reach:
        fields, _, marks = (self._table.get(_reach_key(worktree)) or b"[]").partition(b"\n")
        return Reach(*json.loads(fields))._replace(marks=marks)

    def names(self, start: int = 0) -> list[str]:
        """Of the commits from that number on."""
        blocks = self._blocks()[start // BLOCK :]
        return [name for block in blocks for name in self._names(block)][start % BLOCK :]

    def id(self, number: int) -> str:
        return self._names(number // BLOCK)[number % BLOCK].rstrip("-")

    def times(self) -> Sequence[int]:
        return array("q", b"".join(self._get(b"t%d" % block) for block in self._blocks()))

    def postings(self, term: int, marks: bytes) -> Iterator[tuple[int, int]]:
        """The number of each marked commit that has the term, and its weight there."""
        marks = marks.ljust(self.header.commits, b"\0")
        for block in self._blocks():
            shard = array("Q", self._get(_shard_key(block, term % _SHARDS)))
            first = bisect_left(shard, term << 32)
            for posting in shard[first : bisect_left(shard, (term + 1) << 32, first)]:
                if marks[number := posting >> 8 & 0xFFFFFF]:
                    yield number, posting & 0xFF

    def add(self, documents: Sequence[Document]) -> None:
        shards: dict[tuple[int, int], list[int]] = defaultdict(list)
        blocks: dict[int, list[Document]] = defaultdict(list)
        for number, document in enumerate(documents, self.header.commits):
            blocks[block := number // BLOCK].append(document)
            for hashed, weight in document.terms.items():
                shards[block, hashed % _SHARDS].append(hashed << 32 | number << 8 | weight)
        for place, postings in shards.items():
            key = _shard_key(*place)
            postings += array("Q", self._get(key))
            self._table.put(key, array("Q", sorted(postings)).tobytes())
        for block, added in blocks.items():
            self._append(b"n%d" % block, "".join(f"{each.name} " for each in added).encode())
            self._append(b"t%d" % block, array("q", [each.time for each in added]).tobytes())
        self.set_header(self.header._replace(commits=self.header.commits + len(documents)))

    def set_header(self, header: Header) -> None:
        self.header = header
        self._table.put(_HEADER, json.dumps(header).encode())

    def set_reach(self, worktree: str, reach: Reach) -> None:
        self._table.put(_reach_key(worktree), json.dumps(reach[:-1]).encode() + b"\n" + reach.marks)

    def _blocks(self) -> range:
        return range(-(-self.header.commits // BLOCK))

    def _names(self, block: int) -> list[str]:
        return self._get(b"n%d" % block).decode().split()

    def _get(self, key: bytes) -> bytes:
        return self._table.get(key) or b""

    def _append(self, key: bytes, value: bytes) -> None:
        self._table.put(key, self._get(key) + value)


def _shard_key(block: int, shard: int) -> bytes:
    return b"p%d.%d" % (block, shard)


def _reach_key(worktree: str) -> bytes:
    return b"r" + worktree.encode(errors="replace")[:400]
