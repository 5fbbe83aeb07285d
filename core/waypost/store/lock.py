"""A lock between processes that has a deadline, and that dies with its holder on every system."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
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


class FileLock:
    """Shared to read, exclusive to write. Everyone passes a turnstile, so no writer starves."""

    def __init__(self, file: Path) -> None:
        self._file = str(file)
        self._turnstile = f"{file}-turn"

    @contextmanager
    def held(self, exclusive: bool, patience: float) -> Iterator[None]:
        deadline = time.monotonic() + patience
        with ExitStack() as locks:
            with ExitStack() as turn:
                self._take(self._turnstile, True, deadline, turn)
                self._take(self._file, exclusive, deadline, locks)
            yield

    def _take(self, file: str, exclusive: bool, deadline: float, held: ExitStack) -> None:
        try:
            descriptor = os.open(file, os.O_RDONLY | os.O_CREAT, 0o600)
        except OSError:
            if os.path.exists(file):
                raise
            return None  # no folder yet, or a read-only one: no writer can be in there
        held.callback(os.close, descriptor)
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
