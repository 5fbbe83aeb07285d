"""Results that are costly to compute and safe to lose, shared by one worktree's processes."""

import json
from _thread import RLock
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from typing import Any, TypeVar, cast

from waypost.errors import StoreError
from waypost.store.database import Database
from waypost.store.table import MemoryTable, Table
from waypost.text.digests import digest

T = TypeVar("T")


class Cache:
    """JSON values by name. It never fails: when the store does, it carries on in memory.

    Nothing expires, so name a value after something bounded (a path), and keep what it was
    computed from (a digest) inside it.
    """

    def __init__(self, database: Database | None = None) -> None:
        self.database = database
        self._unsaved = MemoryTable()
        self._turn = RLock()

    def get(self, name: str) -> Any:
        return self.get_many([name])[0]

    def get_many(self, names: Iterable[str]) -> list[Any]:
        keys = [_key(name) for name in names]
        try:
            if self.database is not None:
                with self.database.reading() as table:
                    return [self._value(table, key) for key in keys]
        except StoreError:
            pass
        return [self._value(self._unsaved, key) for key in keys]

    def remember(self, name: str, source: str, compute: Callable[[], T]) -> T:
        """The stored value, if it was computed from the same `source`. Tuples return as lists."""
        known = self.get(name)
        if known is None or known[0] != source:
            known = source, compute()
            self.update({name: known})
        return cast(T, known[1])

    def update(self, values: Mapping[str, Any]) -> None:
        """Store the values in one synced write. None removes a name."""
        if values:
            self.rewrite(lambda: values)

    def rewrite(self, compute: Callable[[], Mapping[str, Any]]) -> None:
        """Store what `compute` returns. No other writer comes between its reads and that write."""
        with self._turn:
            with suppress(StoreError):
                if self.database is not None:
                    with self.database.writing() as table:
                        for key, value in _encoded(compute()):
                            table.delete(key) if value == b"null" else table.put(key, value)
                            self._unsaved.delete(key)
                    return
            for key, value in _encoded(compute()):
                self._unsaved.put(key, value)

    @property
    def signal_file(self) -> str | None:
        return f"{self.database.folder}-signal" if self.database else None

    def signal(self) -> None:
        """Tell a reader that opens no store of a change. Call it inside `rewrite`."""
        with suppress(OSError):
            if file := self.signal_file:
                with open(file, "wb") as signal:
                    signal.write(b"\n")

    def _value(self, table: Table, key: bytes) -> Any:
        try:
            return json.loads(self._unsaved.get(key) or table.get(key) or b"null")
        except ValueError:
            return None


def _encoded(values: Mapping[str, Any]) -> list[tuple[bytes, bytes]]:
    return [(_key(name), json.dumps(value).encode()) for name, value in values.items()]


def _key(name: str) -> bytes:
    return digest(name, 16)
