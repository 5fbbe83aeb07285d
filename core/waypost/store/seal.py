"""How the last writer left a store's file, noted outside the store.

LMDB trusts its file: a truncated one kills the process, and an emptied or deleted one silently
starts a new store. One `stat` against the seal notices each of these before LMDB looks.
"""

import os
from pathlib import Path

MISSING = "missing"
TRUNCATED = "truncated"
CHANGED = "changed"  # by a copy, or by damage: only a check can tell
INTERRUPTED = "interrupted"  # a writer died while committing, which LMDB survives

# One write of a fixed size, so a seal is never torn and never needs more disk.
_SEAL_BYTES = 160
_COMMITTING = -1


class Seal:
    def __init__(self, file: Path, data_file: Path) -> None:
        self._file = str(file)
        self._data_file = str(data_file)

    @property
    def note(self) -> str:
        return self._read()[2]

    def broken(self) -> str | None:
        size, modified, _ = self._read()
        try:
            status = os.stat(self._data_file)
        except (FileNotFoundError, NotADirectoryError):
            return MISSING if size else None
        if status.st_size < size:
            return TRUNCATED
        if modified == _COMMITTING:
            return INTERRUPTED
        return None if (status.st_size, status.st_mtime_ns) == (size, modified) else CHANGED

    def renew(self, note: str | None = None) -> None:
        status = os.stat(self._data_file)
        self._write(f"{status.st_size} {status.st_mtime_ns} {self.note if note is None else note}")

    def announce_commit(self) -> None:
        size, _, note = self._read()
        self._write(f"{size} {_COMMITTING} {note}")

    def loosen(self) -> None:
        """Before the file is replaced: if that is cut short, either file passes after a check."""
        self._write("1 0 ")

    def _write(self, line: str) -> None:
        descriptor = os.open(self._file, os.O_WRONLY | os.O_CREAT, 0o600)
        try:
            os.write(descriptor, line.ljust(_SEAL_BYTES).encode())
        finally:
            os.close(descriptor)

    def remove(self) -> None:
        Path(self._file).unlink(missing_ok=True)

    def _read(self) -> tuple[int, int, str]:
        try:
            descriptor = os.open(self._file, os.O_RDONLY)
            try:
                size, modified, note = os.read(descriptor, _SEAL_BYTES).decode().split(" ", 2)
            finally:
                os.close(descriptor)
            return int(size), int(modified), note.strip()
        except (OSError, ValueError):
            return 0, 0, ""
