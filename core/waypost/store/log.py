"""A bounded log, and named values, that expire. It lies outside the journal's chain to do so."""

import json
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, suppress
from typing import Any

from waypost.store.database import Damaged, Database
from waypost.store.seal import INTERRUPTED, MISSING, OLDER
from waypost.store.table import Table
from waypost.text.digests import digest

MAX_ENTRIES = 5_000

_ENTRIES, _VALUES, _SWEPT, _LOST = b"e/", b"v/", b"swept", b"lost"
_FIRST = (1 << 64) - 1  # keys count down, so that a scan starts with the newest
_SWEEP_EVERY_SECONDS = 3600
DAY = 86_400


class LogDatabase(Database):
    """Nothing can rebuild it, so when it has to start over it remembers that it did."""

    def on_tampering(self, cause: str, *, write: bool) -> None:
        if cause == OLDER:
            self._rewrite()
        elif cause in (INTERRUPTED, MISSING):
            super().on_tampering(cause, write=write)
        else:
            self.replace(lambda table: table.put(_LOST, _pack(True, DAY)))


class Log:
    """Things expire when something is written, so reading never depends on the clock."""

    def __init__(self, database: LogDatabase) -> None:
        self.database = database
        self.is_incomplete = False  # whether the entries last read lack some that were damaged

    def writing(self) -> AbstractContextManager[Table]:
        """Make several reads and writes one transaction."""
        return self.database.writing()

    def append(self, entry: dict[str, Any], seconds: float, *, replace_last: bool = False) -> None:
        with self.database.writing() as table:
            last = next(table.scan(_ENTRIES), None)
            number = int.from_bytes(last[0][2:]) - (not replace_last) if last else _FIRST
            table.put(_ENTRIES + number.to_bytes(8), _pack(entry, seconds))
            if number + MAX_ENTRIES <= _FIRST:
                table.delete(_ENTRIES + (number + MAX_ENTRIES).to_bytes(8))
            _sweep(table)

    def newest_first(self) -> Iterator[dict[str, Any]]:
        """The store is not held between batches."""
        start = b""
        while True:
            try:
                with self.database.reading() as table:
                    batch = list(zip(range(100), table.scan(_ENTRIES, start), strict=False))
                    self.is_incomplete = _unpack(table.get(_LOST))[0] > time.time()
            except Damaged:
                batch, self.is_incomplete = [], True
            yield from filter(None, (_unpack(packed)[1] for _, (_, packed) in batch))
            if len(batch) < 100:
                return
            start = batch[-1][1][0][2:] + b"\0"

    def get(self, name: str) -> Any:
        with self.database.reading() as table:
            return _unpack(table.get(_value_key(name)))[1]

    def set(self, name: str, value: object, seconds: float) -> None:
        """Keep a JSON value for at least that long."""
        with self.database.writing() as table:
            table.put(_value_key(name), _pack(value, seconds))
            _sweep(table)

    def erase(self, entry: Callable[[Any], bool], value: Callable[[Any], bool]) -> None:
        """Erase, for real, the entries and the values that pass these tests."""

        def remove(table: Table) -> None:
            for prefix, goes in ((_ENTRIES, entry), (_VALUES, value)):
                for key in [key for key, packed in table.scan(prefix) if goes(_unpack(packed)[1])]:
                    table.delete(key)

        self.database.purge(remove)


def _sweep(table: Table) -> None:
    now = time.time()
    if abs(now - _unpack(table.get(_SWEPT))[0]) < _SWEEP_EVERY_SECONDS:
        return
    for key in [key for key, packed in table.scan(b"") if _unpack(packed)[0] < now]:
        table.delete(key)
    table.put(_SWEPT, _pack(None, 0))


def _value_key(name: str) -> bytes:
    return _VALUES + digest(name, 16)


def _pack(value: object, seconds: float) -> bytes:
    return json.dumps([int(time.time() + seconds), value], separators=(",", ":")).encode()


def _unpack(packed: bytes | None) -> tuple[int, Any]:
    with suppress(ValueError, TypeError):
        expires, value = json.loads(packed or b"")
        return int(expires), value
    return 0, None
