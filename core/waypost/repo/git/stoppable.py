"""Git for long reads of history: it has a deadline, and another thread can cancel it.

It reads objects through GitPython's lasting `cat-file`. GitPython's object API is not used: it
fails on SHA-256 and reftable repositories, and between threads.
"""

import os
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from threading import Event, Thread
from typing import IO, TYPE_CHECKING, Self

from waypost import limits
from waypost.repo.git.command import Git, GitError

if TYPE_CHECKING:
    import git as gitpython

_POLL_SECONDS = 0.05


class Stopped(Exception):
    """The deadline has passed, or the work was cancelled."""


class StoppableGit(Git):
    """For one piece of work on one thread, in a `with` block, which no process outlives."""

    def __init__(self, git: Git, deadline: float, cancel: Event | None = None) -> None:
        """The deadline is a time of `time.monotonic`."""
        super().__init__(git.root, present=git.present)
        self._deadline = deadline
        self._cancel = cancel or Event()
        self._running: set[subprocess.Popen[bytes]] = set()
        self._finished = Event()
        self._watcher: Thread | None = None  # started with the first process: most work needs none

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._finished.set()
        if "_objects" in vars(self):
            self._objects.clear_cache()

    def allow(self, seconds: float) -> None:
        """Move the deadline, if need be, so that this much time is left."""
        self._deadline = max(self._deadline, time.monotonic() + seconds)

    def check(self) -> None:
        """Raise `Stopped` if it is time to."""
        if self._is_over():
            raise Stopped

    def content(self, name: str) -> bytes | None:
        """An object's bytes. None if this clone lacks it, or it is past the size limit."""
        self.check()
        with suppress(ValueError, OSError):
            _, _, size, stream = self._objects.stream_object_data(name)
            if size <= limits.SOURCE_BYTES:
                return stream.read(size)
            # Unless it has been read, GitPython's stream fails noisily when it is collected.
            while stream.read(limits.SOURCE_BYTES):
                pass
            return None
        vars(self).pop("_objects").clear_cache()  # it may have ended
        return None

    @cached_property
    def _objects(self) -> "gitpython.Git":
        os.environ.setdefault("GIT_PYTHON_REFRESH", "quiet")
        import git as gitpython

        # GitPython would start it with all of the person's environment.
        objects, args = gitpython.Git(self.root), ["cat-file", "--batch"]
        objects.cat_file_all = objects.AutoInterrupt(self._start(args), args)
        return objects

    @contextmanager
    def _started(
        self, args: Sequence[str], errors: IO[bytes] | None = None
    ) -> Iterator[subprocess.Popen[bytes]]:
        self.check()
        if self._watcher is None:
            self._watcher = Thread(target=self._watch, name="git deadline", daemon=True)
            self._watcher.start()
        with super()._started(args, errors) as process:
            self._running.add(process)
            try:
                yield process
            finally:
                self._running.discard(process)

    def _failure(self, args: Sequence[str], stderr: bytes) -> GitError:
        self.check()
        return super()._failure(args, stderr)

    def _is_over(self) -> bool:
        return self._cancel.is_set() or time.monotonic() >= self._deadline

    def _watch(self) -> None:
        while not self._finished.wait(_POLL_SECONDS):
            for process in self._running.copy() if self._is_over() else ():
                process.kill()
