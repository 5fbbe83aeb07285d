"""A lock between processes that has a deadline, and that dies with its holder on every system."""

import os
import sys
import time
from pathlib import Path

from waypost.errors import StoreError

if sys.platform == "win32":
    import msvcrt

    def _try_lock(descriptor: int, exclusive: bool) -> None:
        msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)  # Windows has no shared kind here

else:
    import fcntl

    def _try_lock(descriptor: int, exclusive: bool) -> None:
        fcntl.flock(descriptor, (fcntl.LOCK_EX if exclusive else fcntl.LOCK_SH) | fcntl.LOCK_NB)


class Holding:
    def __init__(self, descriptor: int | None) -> None:
        self._descriptor = descriptor

    def __enter__(self) -> None:
        pass

    def __exit__(self, *_failure: object) -> None:
        if self._descriptor is not None:
            os.close(self._descriptor)


class FileLock:
    """Shared to read, exclusive to write. Everyone passes a turnstile, so no writer starves."""

    def __init__(self, file: Path) -> None:
        self._file = str(file)
        self._turnstile = f"{file}-turn"

    def held(self, exclusive: bool, lock_timeout: float) -> Holding:
        """Takes the lock now. Use it in a `with`, which releases it."""
        deadline = time.monotonic() + lock_timeout
        with self._take(self._turnstile, True, deadline):
            return self._take(self._file, exclusive, deadline)

    def _take(self, file: str, exclusive: bool, deadline: float) -> Holding:
        try:
            descriptor = os.open(file, os.O_RDONLY | os.O_CREAT, 0o600)
        except OSError:
            if os.path.exists(file):
                raise
            return Holding(None)  # no folder yet, or a read-only one: no writer can be in there
        try:
            self._wait(descriptor, exclusive, deadline)
        except BaseException:
            os.close(descriptor)
            raise
        return Holding(descriptor)

    def _wait(self, descriptor: int, exclusive: bool, deadline: float) -> None:
        pause = 0.0005
        while True:
            try:
                return _try_lock(descriptor, exclusive)
            except (BlockingIOError, PermissionError):
                if time.monotonic() >= deadline:
                    raise self._busy() from None
            time.sleep(pause)
            pause = min(2 * pause, 0.01)

    def _busy(self) -> StoreError:
        advice = "Try again when it has finished, or stop that process."
        return StoreError("store-busy", f"Another Waypost process holds {self._file}. {advice}")
