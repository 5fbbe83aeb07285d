"""Reading and writing single files safely."""

from __future__ import annotations

import os
import stat
import time
from contextlib import suppress
from operator import attrgetter
from typing import TYPE_CHECKING
from zlib import crc32

from waypost import limits
from waypost.errors import InputError
from waypost.text.source import decode

if TYPE_CHECKING:  # a hook with nothing to say would spend a sixth of its time importing it
    from pathlib import Path

# A file can change again within one tick of the filesystem's clock and keep its stamp.
FINE_TICK_NS = 20_000_000
_COARSE_TICK_NS = 2_000_000_000

MISSING = 0
UNSTABLE = -1  # which no hash is

IN_USE = (5, 32)  # Windows' errors for a file that is open: access denied, and sharing violation
_IN_USE_SECONDS = 2.0

_SIGNS = attrgetter("st_mtime_ns", "st_ctime_ns", "st_size")
_READ_FLAGS = os.O_RDONLY | sum(
    getattr(os, name, 0) for name in ("O_NOFOLLOW", "O_NONBLOCK", "O_BINARY")
)


def stamp_of(status: os.stat_result) -> int:
    """A number that changes whenever the file does."""
    return hash(_SIGNS(status))


def stamp(path: str | Path) -> int:
    try:
        return stamp_of(os.stat(path))
    except (OSError, ValueError):
        return MISSING


def stamps_in(folder: str | Path, names: list[str] | list[bytes]) -> list[int]:
    """The stamps of many files in one folder. Naming them from the open folder halves the time."""
    if names and os.stat in os.supports_dir_fd:
        with suppress(OSError):
            descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
            try:
                return [hash(_SIGNS(os.stat(name, dir_fd=descriptor))) for name in names]
            finally:
                os.close(descriptor)
    return [stamp(os.path.join(folder, os.fsdecode(name))) for name in names]


def stable_stamp(path: str | Path, read_ns_ago: int = 0) -> int:
    """The stamp to store with what is read of a file. One just written never matches."""
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return MISSING
    tick = FINE_TICK_NS if status.st_mtime_ns % 1_000_000_000 else _COARSE_TICK_NS
    age = time.time_ns() - max(status.st_mtime_ns, status.st_ctime_ns)
    return UNSTABLE if -tick < age < tick + read_ns_ago else stamp_of(status)


def read_regular(path: str | Path, limit: int) -> bytes | None:
    """Up to `limit + 1` bytes of an ordinary file. None for a link, a pipe or no file at all."""
    try:
        descriptor = os.open(path, _READ_FLAGS)
    except (OSError, ValueError):
        return None
    try:
        status = os.fstat(descriptor)
        if not stat.S_ISREG(status.st_mode):
            return None
        return os.read(descriptor, min(status.st_size, limit) + 1)
    except OSError:
        return None
    finally:
        os.close(descriptor)


def checksummed(data: bytes) -> bytes:
    return crc32(data).to_bytes(4) + data


def read_checksummed(path: str | Path, limit: int) -> memoryview | None:
    """What `checksummed` wrote. None if the file is missing or damaged."""
    data = memoryview(read_regular(path, limit) or b"")
    return data[4:] if len(data) > 4 and crc32(data[4:]).to_bytes(4) == data[:4] else None


def write_atomically(path: Path, data: bytes, *, sync: bool = True, mode: int = 0o666) -> None:
    """A reader, or a crash, sees the whole old file or the whole new one."""
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(f".{path.name}.{os.urandom(4).hex()}.tmp")
    try:
        with open(temporary, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(data)
            if sync:
                file.flush()
                os.fsync(file.fileno())
        with suppress(FileNotFoundError):
            os.chmod(temporary, stat.S_IMODE(os.stat(path).st_mode))
        replace_file(temporary, path)
    except BaseException:
        with suppress(OSError):
            os.unlink(temporary)
        raise


def replace_file(source: Path, target: Path) -> None:
    """Windows refuses while anyone has either file open, and readers and scanners do so briefly."""
    deadline = time.monotonic() + _IN_USE_SECONDS
    while True:
        try:
            return os.replace(source, target)
        except PermissionError as error:
            if getattr(error, "winerror", None) not in IN_USE or time.monotonic() > deadline:
                raise
        time.sleep(0.02)


def inside(root: Path, path: str) -> Path | None:
    """Where a path from the root really is, unless `..` or a link leads out of the root."""
    try:
        real = root / os.path.realpath(root / path)
    except (OSError, ValueError):
        return None
    return real if real.is_relative_to(root) else None


def writable_path(root: Path, path: str) -> Path:
    """Where to write one of Waypost's own files. A clone could have made it a link."""
    if inside(root, path) != root / path:
        message = f"{path} is, or lies behind, a symbolic link."
        raise InputError("symlink", message, "Replace the link with a real one.")
    return root / path


def read_text(root: Path, path: str) -> str:
    """One of Waypost's own small files. Empty if it is missing or is not text."""
    file = inside(root, path)
    return decode((file and read_regular(file, limits.SOURCE_BYTES)) or b"") or ""
