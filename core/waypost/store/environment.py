"""What one process holds open of a store's file, and for how long."""

import os
from _thread import RLock
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import ClassVar

import lmdb

from waypost.store.table import Table

# Room for one transaction. It is address space only, though `ulimit -v` may refuse it. Windows
# makes the file this much longer for as long as it is open to write.
_HEADROOMS = (1 << 30 if os.name == "nt" else 16 << 30, 256 << 20, 32 << 20)

# Windows lets nobody replace, delete or shorten a file that LMDB has open, so there a file is open
# only under its lock. Elsewhere, keeping it open makes a read transaction several times cheaper.
STAYS_OPEN = os.name != "nt"


class Environment:
    """LMDB allows a process one environment for a file, however many threads use it."""

    _all: ClassVar[dict[Path, "Environment"]] = {}

    def __init__(self, file: Path) -> None:
        self.turn = RLock()
        self.table: Table | None = None  # of the transaction under way
        self.is_writing = False
        self._file = file
        self._reader: lmdb.Environment | None = None
        self._inode = 0

    @classmethod
    def of(cls, file: Path) -> "Environment":
        # LMDB knows a file by its inode, so one that has moved must be closed under its old name.
        for other in list(cls._all.values()) if file not in cls._all else ():
            if other._reader is not None and not other._file.exists():
                with other.turn:
                    other.close()
        return cls._all.setdefault(file, cls(file))

    @contextmanager
    def reading(self) -> Iterator["lmdb.Transaction[bytes]"]:
        try:
            with self._begin_reading() as transaction:
                yield transaction
        finally:
            if not STAYS_OPEN:
                self.close()

    @contextmanager
    def writing(self) -> Iterator["lmdb.Transaction[bytes]"]:
        self.close()
        with open_file(self._file, writable=True) as env, env.begin(write=True) as transaction:
            yield transaction

    def close(self) -> None:
        if self._reader is not None:
            self._reader.close()
        self._reader = None

    def _begin_reading(self) -> "lmdb.Transaction[bytes]":
        inode = os.stat(self._file).st_ino
        if self._reader is not None and inode == self._inode:
            try:
                return self._reader.begin()
            except lmdb.MapResizedError:  # another process has added to it
                pass
        self.close()
        self._reader, self._inode = _open(self._file, 1, writable=False), inode
        return self._reader.begin()


@contextmanager
def open_file(file: Path, *, writable: bool) -> Iterator[lmdb.Environment]:
    """Open a store's data file. The caller holds its lock, or owns the file."""
    env = _with_headroom(file) if writable else _open(file, 1, writable=False)
    try:
        yield env
    finally:
        used = _used_bytes(env)
        env.close()
        if writable and file.stat().st_size > used:
            os.truncate(file, used)  # Windows made it as long as the map


def _with_headroom(file: Path) -> lmdb.Environment:
    """The file's length says nothing of its content: a killed writer on Windows leaves it long."""
    used = 0
    if file.exists():
        with _open(file, 1, writable=False) as env:
            used = _used_bytes(env)
    for headroom in _HEADROOMS:
        try:
            return _open(file, 2 * used + headroom, writable=True)
        except lmdb.MemoryError:
            continue
    raise lmdb.MemoryError("no address space for the store")


def _open(file: Path, map_size: int, *, writable: bool) -> lmdb.Environment:
    """LMDB maps at least the pages that are in use, whatever `map_size` says."""
    return lmdb.open(
        str(file),
        map_size=map_size,
        subdir=False,
        readonly=not writable,
        lock=False,
        mode=0o600,
        max_spare_txns=0,
        lib_version=0,
    )


def _used_bytes(env: lmdb.Environment) -> int:
    return (env.info()["last_pgno"] + 1) * env.stat()["psize"]
