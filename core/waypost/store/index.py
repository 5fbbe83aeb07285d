"""An inverted index over JSON documents. Deleting it loses nothing.

A document's key is a hash of its name, and a posting list is sorted by key. So the index holds
the same bytes whatever the order in which it was built, and a key stays good across updates.
"""

import json
import os
from _thread import RLock
from array import array
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from typing import Any, NamedTuple

import lmdb

from waypost.errors import StoreError
from waypost.store.database import Damaged, Database
from waypost.store.lock import HolderSuspended
from waypost.store.table import MemoryTable, Readable, Table, copy_table
from waypost.text.digests import digest

Terms = Mapping[str, int]  # each term of a document, with a weight from 1 to 255

_DOCUMENTS, _POSTINGS, _NOTES = b"d", b"t", b"n"
_REVISION = b"r"
_TERM_BYTES = 500
_KEY_BYTES = 8
_ENCODER = json.JSONEncoder(separators=(",", ":"), check_circular=False)


class Postings(NamedTuple):
    """The documents that have one term: their sorted keys, and the term's weight in each."""

    keys: Sequence[int]
    weights: bytes

    def weight(self, key: int) -> int:
        at = bisect_left(self.keys, key)
        return self.weights[at] if at < len(self.keys) and self.keys[at] == key else 0


def key_of(name: str) -> int:
    # 60 bits fit two digits of a Python int; 100,000 names collide once in 200 million stores.
    return int.from_bytes(digest(name, 8)) >> 4


class Reader:
    def __init__(self, table: Readable) -> None:
        self._table = table

    def document(self, key: int) -> Any:
        stored = self._table.get(_DOCUMENTS + key.to_bytes(_KEY_BYTES))
        return json.loads(stored.decode()) if stored else None

    def postings(self, term: str) -> Postings:
        return _unpack(self._table.get(_term_key(term)) or b"")

    def present(self, terms: Iterable[str]) -> dict[str, Postings]:
        """The postings of those terms that any document has."""
        get = self._table.get
        return {term: _unpack(packed) for term in terms if (packed := get(_term_key(term)))}

    def terms(self, prefix: str) -> list[str]:
        """What follows the prefix in each term that has it."""
        start = _term_key(prefix)
        return [key[len(start) :].decode(errors="replace") for key, _ in self._table.scan(start)]

    def postings_under(self, prefix: str) -> Iterator[tuple[str, Postings]]:
        """The same, each with its postings."""
        start = _term_key(prefix)
        for key, packed in self._table.scan(start):
            yield key[len(start) :].decode(errors="replace"), _unpack(packed)

    def content(self) -> Iterator[tuple[bytes, bytes]]:
        """Documents and postings: equal in any two indexes built from the same records."""
        yield from self._table.scan(_DOCUMENTS)
        yield from self._table.scan(_POSTINGS)

    def note(self, name: str) -> bytes:
        return self._table.get(_NOTES + name.encode()) or b""

    def revision(self) -> bytes:
        """New with every write. Random, so that a store that starts over repeats none."""
        return self._table.get(_REVISION) or b""


class IndexUpdate:
    """Changes gathered outside any transaction. Give it documents in the order of their keys."""

    def __init__(self) -> None:
        self.notes: dict[str, bytes] = {}
        self._documents: dict[int, bytes | None] = {}
        self._removed: dict[str, list[int]] = defaultdict(list)
        self._added: dict[str, list[int]] = defaultdict(list)  # a key, a weight, a key, …

    def replace(self, key: int, document: object, old: Terms, new: Terms) -> None:
        """A document of None removes the old one."""
        self._documents[key] = None if document is None else _ENCODER.encode(document).encode()
        for term, weight in old.items():
            if new.get(term) != weight:
                self._removed[term].append(key)
        changed = {t: weight for t, weight in new.items() if old.get(t) != weight} if old else new
        added = self._added
        for term, weight in changed.items():
            postings = added[term]
            postings.append(key)
            postings.append(weight)

    def write(self, table: Table) -> None:
        values = {_DOCUMENTS + k.to_bytes(_KEY_BYTES): v for k, v in self._documents.items()}
        values |= {_NOTES + name.encode(): note for name, note in self.notes.items()}
        for key, value in values.items():
            table.put(key, value) if value else table.delete(key)
        for term in sorted(self._added.keys() | self._removed.keys()):
            key = _term_key(term)
            packed = self._merged(term, table.get(key))
            table.put(key, packed) if packed else table.delete(key)

    def _merged(self, term: str, stored: bytes | None) -> bytes:
        added = self._added.get(term, [])
        added_keys, added_weights = array("Q", added[::2]), bytes(added[1::2])
        if not stored:
            return added_keys.tobytes() + added_weights
        known = _unpack(stored)
        keys, weights = array("Q", known.keys), bytearray(known.weights)
        for key in (*self._removed.get(term, ()), *added_keys):
            at = bisect_left(keys, key)
            if at < len(keys) and keys[at] == key:
                del keys[at], weights[at]
        for key, weight in zip(added_keys, added_weights, strict=True):
            at = bisect_left(keys, key)
            keys.insert(at, key)
            weights.insert(at, weight)
        return keys.tobytes() + weights


class Index:
    """With no database, it lives in this process's memory."""

    def __init__(self, database: Database | None = None) -> None:
        self.database = self._stored = database
        self._memory = MemoryTable()
        self._turn = RLock()

    def move_to_memory(self) -> None:
        """Carry on from whatever can be read of the stored index, which cannot be written."""
        copy = MemoryTable()
        try:
            with self._table(write=False) as table:
                copy_table(table, copy)
        except StoreError:
            copy = MemoryTable()
        self._memory, self.database = copy, None

    def move_back(self) -> None:
        """Return from memory to the stored index. Raises if that still cannot be written."""
        if self._stored is not None:
            with self._stored.alone():
                self.database, self._memory = self._stored, MemoryTable()

    @contextmanager
    def reading(self, rebuild: Callable[[], object] | None = None) -> Iterator[Reader]:
        """With `rebuild`, a read goes on in a new index if this one proves damaged or gone."""
        with ExitStack() as held:
            if rebuild is None:
                yield Reader(held.enter_context(self._table(write=False)))
            else:
                yield Reader(_Rebuilding(lambda: self._table(write=False), held, rebuild))

    def apply(self, update: IndexUpdate, revision: bytes) -> bool:
        """Write the update unless another has been written since that revision was read."""
        with self._table(write=True) as table:
            unchanged = Reader(table).revision() == revision
            if unchanged:
                update.write(table)
                table.put(_REVISION, os.urandom(8))
            return unchanged

    def _table(self, *, write: bool) -> AbstractContextManager[Table]:
        if self.database is None:
            return self._in_memory()
        return self.database.writing() if write else self.database.reading()

    @contextmanager
    def _in_memory(self) -> Iterator[Table]:
        with self._turn:
            yield self._memory


class _Rebuilding:
    """A reader cannot tell that the index was rebuilt under it, since it has the same bytes."""

    def __init__(
        self,
        begin: Callable[[], AbstractContextManager[Table]],
        held: ExitStack,
        rebuild: Callable[[], object],
    ) -> None:
        self._begin = begin
        self._held = held
        self._rebuild = rebuild
        try:
            self._table = held.enter_context(begin())
        except (Damaged, HolderSuspended):
            self._begin_again()
        if self.get(_REVISION) is None:  # another process has just started it over
            self._begin_again()

    def get(self, key: bytes) -> bytes | None:
        try:
            return self._table.get(key)
        except lmdb.Error as error:
            self._begin_again(error)
            return self._table.get(key)

    def scan(self, prefix: bytes, start: bytes = b"") -> Iterator[tuple[bytes, bytes]]:
        try:
            return iter(list(self._table.scan(prefix, start)))
        except lmdb.Error as error:
            self._begin_again(error)
            return self._table.scan(prefix, start)

    def _begin_again(self, failure: Exception | None = None) -> None:
        with suppress(Damaged), self._held:
            if failure:
                raise failure  # through the transaction, which marks the store as damaged
        self._rebuild()
        self._table = self._held.enter_context(self._begin())


def _term_key(term: str) -> bytes:
    return _POSTINGS + term.encode(errors="replace")[:_TERM_BYTES]


def _unpack(packed: bytes) -> Postings:
    split = len(packed) // (_KEY_BYTES + 1) * _KEY_BYTES
    return Postings(memoryview(packed)[:split].cast("Q"), packed[split:])
