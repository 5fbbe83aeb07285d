"""`waypost hook HOST`: whatever happens, end within a second, with status 0.

A damaged store can kill the process that reads it, and nothing inside a process can promise to
end it in time. So a worker answers, and this one, which imports almost nothing, keeps the clock.
"""

from __future__ import annotations

import _thread
import os
import sys
import time

from waypost_server.hooks import END

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import NoReturn

# Python's own start and noting a failure take the rest of the second: 0.25 on a crowded machine.
DEADLINE_SECONDS = 0.7


def run_hook(words: list[str], folder: str) -> NoReturn:
    try:
        _supervise(words, folder, time.monotonic() + DEADLINE_SECONDS)
    finally:
        os._exit(0)


def _supervise(words: list[str], folder: str, deadline: float) -> None:
    host = " ".join(words)
    if not host and os.isatty(0):
        os.write(2, b"A coding agent runs `waypost hook HOST`. See `waypost hook --help`.\n")
        return None
    try:
        pipe, wait = _fork(host, folder, deadline) or _spawn(host, folder, deadline)
    except OSError as error:
        return _failed(host, folder, f"Cannot start a process: {error}.")
    received, closed = _receive(pipe, deadline)
    parts = received.split(END)
    if len(parts) > 2:
        with open(1, "wb") as output:
            output.write(parts[1])
        if closed and len(parts) == 3:
            wait()
        return None
    if closed:
        cause = f"It crashed with status {wait()}. A store may be damaged: run `waypost doctor`."
    else:
        cause = "It had no answer within a second. If this repeats, run `waypost doctor`."
    return _failed(host, os.fsdecode(parts[0]) or folder, cause)


def _fork(host: str, folder: str, deadline: float) -> tuple[int, Callable[[], int]] | None:
    if sys.platform == "win32" or not hasattr(os, "fork"):
        return None
    reading, writing = os.pipe()
    if pid := os.fork():
        os.close(writing)
        return reading, lambda: os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    # The host waits for everything that holds its pipes, and the worker may outlive this hook.
    os.close(reading)
    os.dup2(writing, 1)
    os.close(writing)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
    import gc

    gc.disable()
    from waypost_server.hooks.worker import work

    return work(host, folder, deadline)


def _spawn(host: str, folder: str, deadline: float) -> tuple[int, Callable[[], int]]:
    import subprocess

    # -P keeps the current folder, which may be a hostile clone, off the import path.
    command = [sys.executable, "-P", "-m", "waypost_server.hooks.worker"]
    reading, writing = os.pipe()
    worker = subprocess.Popen(
        [*command, host, folder, str(deadline)], stdout=writing, stderr=subprocess.DEVNULL
    )
    os.close(writing)
    return reading, worker.wait


def _receive(pipe: int, deadline: float) -> tuple[bytes, bool]:
    """What came in time, and whether the pipe closed. Windows cannot `select` on a pipe."""
    chunks: list[bytes] = []
    reading = _thread.allocate_lock()

    def read() -> None:
        while chunk := os.read(pipe, 1 << 16):
            chunks.append(chunk)
        reading.release()

    reading.acquire()
    _thread.start_new_thread(read, ())
    closed = reading.acquire(timeout=max(0, deadline - time.monotonic()))
    return b"".join(chunks), closed


def _failed(host: str, folder: str, cause: str) -> None:
    from waypost.layout import find_layout
    from waypost.operations.hook_errors import note_failure

    note_failure(find_layout(folder), host, cause)
