"""One LMDB environment, made safe for several processes and for damage from outside."""

import errno
import os
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from errno import EROFS
from pathlib import Path

import lmdb

from waypost.errors import StoreError, command_hint
from waypost.files import IN_USE, replace_file
from waypost.store.checked import CheckedTable, Mismatch, UncheckedTable, has_checksums
from waypost.store.environment import Environment, open_file
from waypost.store.lock import FileLock
from waypost.store.seal import INTERRUPTED, Seal
from waypost.store.table import MemoryTable, Table, copy_table

# LMDB dies of SIGBUS, not of an exception, if the disk fills as it creates a store.
_FREE_BYTES_TO_CREATE = 1 << 20

DEFAULT_LOCK_TIMEOUT = 20.0


# What LMDB raises when a page makes no sense. A full disk is a plain `lmdb.Error`.
_SIGNS_OF_DAMAGE = (
    lmdb.BadTxnError,
    lmdb.BadValsizeError,
    lmdb.CorruptedError,
    lmdb.CursorFullError,
    lmdb.IncompatibleError,
    lmdb.InvalidError,
    lmdb.PageFullError,
    lmdb.PageNotFoundError,
    lmdb.PanicError,
    lmdb.VersionMismatchError,
)


class Damaged(StoreError):
    """A store that can be started over was found damaged. The next transaction starts it over."""


class Database:
    """A store in `folder`. Its lock and seal lie beside the folder, so that they outlive it.

    LMDB's own locks are off: a killed writer never releases them on macOS, and they have no
    deadline. A transaction may be nested in another, but no write in a read.
    """

    def __init__(
        self,
        folder: Path,
        lock_timeout: float = DEFAULT_LOCK_TIMEOUT,
        *,
        seal: Path | None = None,
        before_write: Callable[[], None] = lambda: None,
    ) -> None:
        """`before_write` makes the folder above `folder`, or refuses."""
        self.folder = folder
        self.data_file = folder / "data.mdb"
        self.seal = Seal(seal or folder.with_name(f"{folder.name}.seal"), self.data_file)
        self.lock_timeout = lock_timeout
        self.refusal: StoreError | None = None  # why the store is not to be used at all
        self._before_write = before_write
        self._lock = FileLock(folder.with_name(f"{folder.name}.lock"))
        self._environment = Environment.of(self.data_file)

    def reading(self) -> AbstractContextManager[Table]:
        return self._transaction(write=False)

    def writing(self) -> AbstractContextManager[Table]:
        """Commits, synced to disk, unless the block raises."""
        return self._transaction(write=True)

    @contextmanager
    def alone(self) -> Iterator[None]:
        """Keep everyone out while the store's files are replaced."""
        with self._environment.turn, self._explained():
            self._before_write()
            with self._lock.held(True, self.lock_timeout):
                self._environment.close()
                yield

    def unmap(self) -> None:
        """Pages that were read count as this process's memory until the file is closed."""
        with self._environment.turn:
            if self._environment.table is None:
                self._environment.close()

    def discard(self) -> None:
        with self.alone():
            self._start_over()
            with suppress(OSError):
                self.folder.rmdir()

    def replace(self, fill: Callable[[Table], None], keep_as: Path | None = None) -> None:
        """Swap in a new file. The old one is not read, so it may be damaged. Hold `alone`."""
        self.folder.mkdir(mode=0o700, exist_ok=True)
        if _free_bytes(self.folder) < _FREE_BYTES_TO_CREATE:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        fresh = self.folder / "new.mdb"
        fresh.unlink(missing_ok=True)
        try:
            with open_file(fresh, writable=True) as env, env.begin(write=True) as transaction:
                fill(table := CheckedTable(transaction))
                note = self.on_commit(table)
                table.mark_commit()
            self._environment.close()
            if self.data_file.exists():
                self.seal.loosen()
                if keep_as:
                    replace_file(self.data_file, keep_as)
            replace_file(fresh, self.data_file)
        finally:
            fresh.unlink(missing_ok=True)
        self.seal.renew(note)

    def purge(self, change: Callable[[Table], None]) -> None:
        """Make a change that leaves no trace of what it deletes, as LMDB's free pages would."""
        with self.alone():
            if cause := self.seal.broken():
                self.on_tampering(cause, write=True)
            copy = MemoryTable()
            with self._read() as table:
                copy_table(table, copy)
            change(copy)
            self.replace(lambda table: copy_table(copy, table))

    def on_tampering(self, cause: str, *, write: bool) -> None:
        """The file is not as the last writer left it. By default a store can be started over."""
        if cause == INTERRUPTED:
            with suppress(OSError):  # read-only
                self.seal.renew()
        else:
            self._start_over()

    def on_commit(self, table: Table) -> str:
        """A note to keep in the seal, outside the store."""
        return ""

    def damaged(self, what: str) -> StoreError:
        step = command_hint("It will be started over; if this repeats, run {}.", "doctor", "--fix")
        return Damaged("store-damaged", f"The store in {self.folder} {what}.", step)

    def _rewrite(self) -> None:
        """Copy a file that is known to be sound into a new one, with new checksums."""
        copy = MemoryTable()
        with self._environment.reading() as transaction:
            copy_table(UncheckedTable(transaction), copy)
        self.replace(lambda table: copy_table(copy, table))

    def _start_over(self) -> None:
        self._environment.close()
        self.data_file.unlink(missing_ok=True)
        self.seal.remove()

    @contextmanager
    def _transaction(self, *, write: bool) -> Iterator[Table]:
        shared = self._environment
        with shared.turn, self._explained():
            if shared.table is not None:
                assert shared.is_writing or not write, "a write cannot start inside a read"
                yield shared.table
                return
            with self._entered(write=write) as table:
                shared.table, shared.is_writing = table, write
                try:
                    yield table
                finally:
                    shared.table = None

    @contextmanager
    def _entered(self, *, write: bool) -> Iterator[Table]:
        if write:
            self._before_write()
        else:
            with self._lock.held(False, self.lock_timeout):
                if not self.seal.broken():
                    with self._read() as table:
                        yield table
                    return
        with self._lock.held(True, self.lock_timeout):
            if cause := self.seal.broken():
                self.on_tampering(cause, write=write)
            with self._write() if write else self._read() as table:
                yield table

    @contextmanager
    def _read(self) -> Iterator[Table]:
        if not os.path.exists(self.data_file):
            yield MemoryTable()
            return
        with self._environment.reading() as transaction:
            yield self._readable(transaction)

    def _readable(self, transaction: "lmdb.Transaction[bytes]") -> Table:
        if not has_checksums(transaction):
            raise Mismatch
        return CheckedTable(transaction)

    @contextmanager
    def _write(self) -> Iterator[Table]:
        if not os.path.exists(self.data_file):
            self.replace(lambda _: None)  # built aside, so that a kill leaves no half header
        self.seal.announce_write()
        committed = None
        try:
            with self._environment.writing() as transaction:
                if not has_checksums(transaction, writing=True):
                    raise Mismatch
                yield (table := CheckedTable(transaction))
                note = self.on_commit(table)
                table.mark_commit()
            committed = note
        finally:
            self.seal.finish_write(committed)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        if self.refusal:
            raise self.refusal.with_traceback(None)
        try:
            yield
        except _SIGNS_OF_DAMAGE as error:
            with suppress(OSError):  # read-only
                self.seal.announce_damage()
            raise self.damaged(f"is damaged: {_cause(error)}") from error
        except (lmdb.Error, OSError) as error:
            raise explained(self.folder, error) from error


def _free_bytes(folder: Path) -> int:
    import shutil

    return shutil.disk_usage(folder).free


def _cause(error: Exception) -> str:
    return str(getattr(error, "strerror", None) or getattr(error, "reason", None) or error)


def explained(folder: Path, error: Exception) -> StoreError:
    cause = _cause(error)
    if getattr(error, "winerror", None) in IN_USE and os.access(folder, os.W_OK):
        advice = "Close the program that has it open, and try again."
        return StoreError("store-busy", f"Cannot change the store in {folder}: {cause}.", advice)
    if isinstance(error, PermissionError | lmdb.ReadonlyError) or os.strerror(EROFS) in cause:
        advice = "Make it writable. For a first journal, WAYPOST_HOME can name another folder."
        return StoreError("store-read-only", f"Cannot write to {folder}: it is read-only.", advice)
    step = command_hint("If the disk is full, free some space; otherwise run {}.", "doctor")
    return StoreError("store-failed", f"Cannot use the store in {folder}: {cause}.", step)
