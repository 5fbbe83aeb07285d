"""How the last writer left a store's file, noted outside the store.

LMDB trusts its file: a truncated one kills the process, an emptied or deleted one silently starts
a new store, and a bad header does either. The seal notices each of these before LMDB looks.
"""

import os
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

MISSING = "missing"
TRUNCATED = "truncated"
CHANGED = "changed"  # by a copy, or by damage: only a check can tell
ROTTEN = "rotten"  # its bytes have changed, though its size and time have not
OLDER = "older"  # as it was left by a release that kept no checksums
INTERRUPTED = "interrupted"  # a writer died, which LMDB survives

# One write of a fixed size, so a seal is never torn and never needs more disk. The checksums
# follow the line, where the first release neither reads nor writes.
_LINE_BYTES, _SEAL_BYTES = 160, 176
# In place of the file's time.
_WRITING, _SUSPECT = -1, -2

# A bad bit in a page's own structure can kill the reader before any checksum is looked at. A file
# of up to this size is summed whole, which takes 0.6 ms.
_SMALL_FILE_BYTES = 1 << 20
_HEADER_BYTES = 32 << 10  # LMDB's two header pages, on any system


class _Sealed(NamedTuple):
    size: int = 0
    modified: int = 0
    note: str = ""
    checksum: int | None = None


class Seal:
    def __init__(self, file: Path, data_file: Path) -> None:
        self._file = str(file)
        self._data_file = str(data_file)
        self._summed: tuple[_Sealed, int] | None = None  # with the time that the file had

    @property
    def note(self) -> str:
        return self._read().note

    def broken(self) -> str | None:
        sealed = self._read()
        try:
            status = os.stat(self._data_file)
        except (FileNotFoundError, NotADirectoryError):
            return MISSING if sealed.size else None
        if status.st_size < sealed.size:
            return TRUNCATED
        if sealed.modified in (_WRITING, _SUSPECT):
            return INTERRUPTED if sealed.modified == _WRITING else ROTTEN
        is_untouched = status.st_mtime_ns == sealed.modified
        may_be_copy = sealed.checksum is not None and sealed.size <= _SMALL_FILE_BYTES
        if status.st_size != sealed.size or not (is_untouched or may_be_copy):
            return CHANGED
        if sealed.checksum is None:
            return OLDER
        state = sealed, status.st_mtime_ns
        if state != self._summed and sealed.checksum != self._checksum(sealed.size):
            return ROTTEN if is_untouched else CHANGED
        self._summed = state
        return None

    def renew(self, note: str | None = None) -> None:
        status = os.stat(self._data_file)
        note = self.note if note is None else note
        sealed = _Sealed(status.st_size, status.st_mtime_ns, note, self._checksum(status.st_size))
        self._write(sealed)
        self._summed = sealed, sealed.modified

    def announce_write(self) -> None:
        self._write(self._read()._replace(modified=_WRITING))

    def finish_write(self, note: str | None) -> None:
        """Even a failed write may have grown the file. Damage that it met stays announced."""
        met_damage = self._read().modified == _SUSPECT
        self.renew(note)
        if met_damage:
            self.announce_damage()

    def announce_damage(self) -> None:
        """So that no process reads the file again before it has been dealt with."""
        self._write(self._read()._replace(modified=_SUSPECT))

    def loosen(self) -> None:
        """Before the file is replaced: if that is cut short, either file passes after a check."""
        self._write(_Sealed(size=1))

    def remove(self) -> None:
        Path(self._file).unlink(missing_ok=True)

    def _checksum(self, size: int) -> int:
        return crc32(
            _start_of(self._data_file, size if size <= _SMALL_FILE_BYTES else _HEADER_BYTES)
        )

    def _write(self, sealed: _Sealed) -> None:
        line = f"{sealed.size} {sealed.modified} {sealed.note}".ljust(_LINE_BYTES).encode()
        data = line + b"%08x" % (sealed.checksum or 0)
        descriptor = os.open(self._file, os.O_WRONLY | os.O_CREAT, 0o600)
        try:
            os.write(descriptor, data + b"%08x" % crc32(data))
        finally:
            os.close(descriptor)

    def _read(self) -> _Sealed:
        try:
            data = _start_of(self._file, _SEAL_BYTES)
        except OSError:
            return _Sealed()
        try:
            size, modified, note = data[:_LINE_BYTES].decode().split(" ", 2)
            if len(data) == _LINE_BYTES:
                return _Sealed(int(size), int(modified), note.strip())
            if data[-8:] == b"%08x" % crc32(data[:-8]):
                return _Sealed(int(size), int(modified), note.strip(), int(data[-16:-8], 16))
        except ValueError:
            pass
        return _Sealed(size=1 if data else 0)  # a damaged seal still says that there was a file


def _start_of(file: str, size: int) -> bytes:
    descriptor = os.open(file, os.O_RDONLY | getattr(os, "O_BINARY", 0))  # half the cost of `open`
    try:
        return os.read(descriptor, size)
    finally:
        os.close(descriptor)
