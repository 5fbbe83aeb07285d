"""A lock between processes that has a deadline, and that dies with its holder on every system."""

import os
import sys
import time
from contextlib import suppress
from pathlib import Path

from waypost.errors import StoreError

if sys.platform == "win32":
    import msvcrt

    def _try_lock(descriptor: int, exclusive: bool) -> None:
        try:
            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)  # Windows has no shared kind here
        except OSError as error:  # under Wine, a lock that is held comes with no errno
            raise BlockingIOError from error

else:
    import fcntl

    def _try_lock(descriptor: int, exclusive: bool) -> None:
        fcntl.flock(descriptor, (fcntl.LOCK_EX if exclusive else fcntl.LOCK_SH) | fcntl.LOCK_NB)


# Other processes hold a lock for milliseconds. After this long, see whether the holder still runs.
_LOOK_SECONDS = 0.2


class HolderSuspended(StoreError):
    """Waiting would not help."""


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
        self._look_after = _LOOK_SECONDS

    def held(self, exclusive: bool, lock_timeout: float) -> Holding:
        """Takes the lock now. Use it in a `with`, which releases it."""
        deadline = time.monotonic() + lock_timeout
        try:
            with self._take(self._turnstile, True, deadline):
                holding = self._take(self._file, exclusive, deadline)
        except TimeoutError:
            # A caller that will not wait has no use for a name, and finding one takes time.
            raise self._busy(self._holders() if lock_timeout else []) from None
        self._look_after = _LOOK_SECONDS
        if exclusive:
            self._sign()
        return holding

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
        pause, look_at = 0.0005, time.monotonic() + self._look_after
        while True:
            try:
                return _try_lock(descriptor, exclusive)
            except (BlockingIOError, PermissionError):
                now = time.monotonic()
            if now >= deadline:
                raise TimeoutError
            if now >= look_at:
                if isinstance(error := self._busy(self._holders()), HolderSuspended):
                    self._look_after = 0  # one command may come back many times
                    raise error
                look_at = now + _LOOK_SECONDS
            time.sleep(pause)
            pause = min(2 * pause, 0.01)

    def _sign(self) -> None:
        """Leave this process's id for those who wait, after the byte that Windows locks."""
        if sys.platform != "linux":
            with suppress(OSError), open(self._file, "r+b", buffering=0) as file:
                file.seek(1)
                file.write(b"%10d" % os.getpid())

    def _holders(self) -> list[tuple[int, bool]]:
        """Each process's id, and whether it is suspended."""

        pids = [*holders_of(self._file), *holders_of(self._turnstile)]
        return [(pid, is_suspended(pid)) for pid in pids]

    def _busy(self, holders: list[tuple[int, bool]]) -> StoreError:
        if pid := next((pid for pid, is_suspended in holders if is_suspended), None):
            message = f"Waypost process {pid} is suspended, and holds {self._file}."
            advice = f"Resume it with `fg` or `kill -CONT {pid}`, or end it."
            return HolderSuspended("store-busy", message, advice)
        which = f" (process {holders[0][0]})" if holders else ""
        message = f"Another Waypost process holds {self._file}{which}."
        advice = "Try again when it has finished, or stop that process."
        return StoreError("store-busy", message, advice)


def holders_of(file: str) -> list[int]:
    """Linux lists them all. Elsewhere only a writer is known, by the id that it left."""
    with suppress(OSError):
        inode = f":{os.stat(file).st_ino}"
        locks = (line.split() for line in Path("/proc/locks").read_text().splitlines())
        held = [int(lock[4]) for lock in locks if lock[1] == "FLOCK" and lock[5].endswith(inode)]
        return [pid for pid in held if pid > 0]
    with suppress(OSError, ValueError), open(file, "rb", buffering=0) as opened:
        opened.seek(1)
        return [int(opened.read())]
    return []


def is_suspended(pid: int) -> bool:
    """As by Ctrl-Z, or a debugger."""
    with suppress(OSError):
        if sys.platform == "linux":
            return Path(f"/proc/{pid}/stat").read_bytes().rpartition(b") ")[2][:1] in (b"T", b"t")
        if sys.platform != "win32":
            command = ["/bin/ps", "-o", "stat=", "-p", str(pid)]
            import subprocess

            return subprocess.run(command, capture_output=True, check=False).stdout[:1] == b"T"
    return False
