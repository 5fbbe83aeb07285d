"""One LMDB environment, made safe for several processes and for damage from outside."""

import errno
import os
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from threading import RLock
from typing import ClassVar

import lmdb

from waypost.errors import StoreError
from waypost.store.lock import FileLock
from waypost.store.seal import INTERRUPTED, Seal
from waypost.store.table import LmdbTable, MemoryTable, Table, copy_table

# Address space only: the file grows as it fills. Windows may allocate all of it, and
# `ulimit -v` may refuse it.
_HEADROOMS = (256 << 20,) if os.name == "nt" else (16 << 30, 256 << 20)
# LMDB dies of SIGBUS, not of an exception, if the disk fills as it creates a store.
_FREE_BYTES_TO_CREATE = 1 << 20

DEFAULT_LOCK_TIMEOUT = 20.0


class _Handle:
    """What a process holds of one store. LMDB allows it one environment, however many use it."""

    all: ClassVar[dict[Path, "_Handle"]] = {}

    def __init__(self) -> None:
        self.turn = RLock()
        self.env: lmdb.Environment | None = None
        self.opened_as: tuple[int, bool] | None = None  # the file's inode, and whether writable
        self.table: Table | None = None  # of the transaction under way
        self.writing = False

    def close(self) -> None:
        if self.env is not None:
            self.env.close()
        self.env = self.opened_as = None


class Database:
    """A store in `folder`. Its lock and seal lie beside the folder, so that they outlive it.

    LMDB's own locks are off: a killed writer never releases them on macOS, and they have no
    deadline. A transaction may be nested in another, but no write in a read.
    """

    def __init__(
        self, folder: Path, lock_timeout: float = DEFAULT_LOCK_TIMEOUT, seal: Path | None = None
    ) -> None:
        self.folder = folder
        self.data_file = folder / "data.mdb"
        self.seal = Seal(seal or folder.with_name(f"{folder.name}.seal"), self.data_file)
        self.lock_timeout = lock_timeout
        self._lock = FileLock(folder.with_name(f"{folder.name}.lock"))
        self._handle = _Handle.all.setdefault(folder, _Handle())

    def reading(self) -> AbstractContextManager[Table]:
        return self._transaction(write=False)

    def writing(self) -> AbstractContextManager[Table]:
        """Commits, synced to disk, unless the block raises."""
        return self._transaction(write=True)

    @contextmanager
    def alone(self) -> Iterator[None]:
        """Keep everyone out while the store's files are replaced."""
        with self._explained():
            self.folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with self._handle.turn, self._explained(), self._lock.held(True, self.lock_timeout):
            self._handle.close()
            yield

    def discard(self) -> None:
        with self.alone():
            self._start_over()

    def replace(self, fill: Callable[[Table], None], keep_as: Path | None = None) -> None:
        """Swap in a new file. The old one is not read, so it may be damaged. Hold `alone`."""
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if _free_bytes(self.folder) < _FREE_BYTES_TO_CREATE:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        fresh = self.folder / "new.mdb"
        fresh.unlink(missing_ok=True)
        try:
            with open_file(fresh, writable=True) as env, env.begin(write=True) as transaction:
                fill(table := LmdbTable(transaction))
                note = self.on_commit(table)
            self._handle.close()
            if self.data_file.exists():
                self.seal.loosen()
                if keep_as:
                    os.replace(self.data_file, keep_as)
            os.replace(fresh, self.data_file)
        finally:
            fresh.unlink(missing_ok=True)
        self.seal.renew(note)

    def purge(self, change: Callable[[Table], None]) -> None:
        """Make a change that leaves no trace of what it deletes, as LMDB's free pages would."""
        with self.alone():
            if cause := self.seal.broken():
                self.on_tampering(cause)
            copy = MemoryTable()
            with self._read() as table:
                copy_table(table, copy)
            change(copy)
            self.replace(lambda table: copy_table(copy, table))

    def on_tampering(self, cause: str) -> None:
        """The file is not as the last writer left it. By default a store can be started over."""
        if cause == INTERRUPTED:
            with suppress(OSError):  # read-only
                self.seal.renew()
        else:
            self._start_over()

    def on_commit(self, table: Table) -> str:
        """A note to keep in the seal, outside the store."""
        return ""

    def _start_over(self) -> None:
        self._handle.close()
        self.data_file.unlink(missing_ok=True)
        self.seal.remove()

    @contextmanager
    def _transaction(self, *, write: bool) -> Iterator[Table]:
        handle = self._handle
        with handle.turn:
            if handle.table is not None:
                assert handle.writing or not write, "a write cannot start inside a read"
                yield handle.table
                return
            with self._explained(), self._entered(write=write) as table:
                handle.table, handle.writing = table, write
                try:
                    yield table
                finally:
                    handle.table = None

    @contextmanager
    def _entered(self, *, write: bool) -> Iterator[Table]:
        if write:
            self.folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        else:
            with self._lock.held(False, self.lock_timeout):
                if not self.seal.broken():
                    with self._read() as table:
                        yield table
                    return
        with self._lock.held(True, self.lock_timeout):
            if cause := self.seal.broken():
                self.on_tampering(cause)
            with self._write() if write else self._read() as table:
                yield table

    @contextmanager
    def _read(self) -> Iterator[Table]:
        if not os.path.exists(self.data_file):
            yield MemoryTable()
            return
        with self._begin(write=False) as transaction:
            yield LmdbTable(transaction)

    @contextmanager
    def _write(self) -> Iterator[Table]:
        if not os.path.exists(self.data_file):
            self.replace(lambda _: None)  # built aside, so that a kill leaves no half header
        try:
            with self._begin(write=True) as transaction:
                yield (table := LmdbTable(transaction))
                note = self.on_commit(table)
                self.seal.announce_commit()
        except lmdb.Error:
            self.seal.renew()  # a failed commit may have grown the file, and harmed nothing
            raise
        self.seal.renew(note)

    def _begin(self, *, write: bool) -> "lmdb.Transaction[bytes]":
        handle, inode = self._handle, os.stat(self.data_file).st_ino
        if handle.env is None or handle.opened_as not in ((inode, True), (inode, write)):
            handle.close()
            handle.env, handle.opened_as = open_file(self.data_file, writable=write), (inode, write)
        try:
            return handle.env.begin(write=write)
        except lmdb.MapResizedError:
            handle.close()
            return self._begin(write=write)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (lmdb.Error, OSError) as error:
            self._handle.close()
            raise _explain(self.folder, error) from error


def open_file(file: Path, *, writable: bool) -> lmdb.Environment:
    """Open a store's data file. The caller holds its lock, or owns the file."""
    size = file.stat().st_size if file.exists() else 0
    for headroom in _HEADROOMS:
        try:
            return lmdb.open(
                str(file),
                map_size=2 * size + headroom,
                subdir=False,
                readonly=not writable,
                lock=False,
                mode=0o600,
                max_spare_txns=0,
                lib_version=0,
            )
        except lmdb.MemoryError:
            continue
    raise lmdb.MemoryError("no address space for the store")


def _free_bytes(folder: Path) -> int:
    import shutil

    return shutil.disk_usage(folder).free


def _explain(folder: Path, error: Exception) -> StoreError:
    cause = str(getattr(error, "strerror", None) or getattr(error, "reason", None) or error)
    if isinstance(error, PermissionError | lmdb.ReadonlyError) or "Read-only" in cause:
        advice = "Make it writable, or set WAYPOST_HOME to a folder that is."
        return StoreError("store-read-only", f"Cannot write to {folder}: it is read-only. {advice}")
    if isinstance(error, lmdb.InvalidError | lmdb.CorruptedError | lmdb.PageNotFoundError):
        advice = "Run `waypost doctor --fix`."
        return StoreError("store-damaged", f"The store in {folder} is damaged: {cause}. {advice}")
    advice = "If the disk is full, free some space; otherwise run `waypost doctor`."
    return StoreError("store-failed", f"Cannot use the store in {folder}: {cause}. {advice}")
