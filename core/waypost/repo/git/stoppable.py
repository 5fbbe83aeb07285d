"""Git for long reads of history: it has a deadline, and another thread can cancel it.

GitPython starts the processes, through its command API. Its object API fails on SHA-256 and
reftable repositories, and between threads.
"""

import os
import subprocess
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from threading import Event, Thread
from typing import IO, Self

from waypost import limits
from waypost.repo.git.command import Git, GitError, safe_environment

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
        self._kept = ExitStack()
        self._cat_file: subprocess.Popen[bytes] | None = None

    def __enter__(self) -> Self:
        Thread(target=self._watch, name="git deadline", daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._finished.set()
        self._kept.close()

    def allow(self, seconds: float) -> None:
        """Move the deadline, if need be, so that this much time is left."""
        self._deadline = max(self._deadline, time.monotonic() + seconds)

    def check(self) -> None:
        """Raise `Stopped` if it is time to."""
        if self._is_over():
            raise Stopped

    def run(self, *args: str, stdin: bytes = b"") -> bytes:
        with self._start(*args) as process:
            output, errors = process.communicate(stdin)
            self._require_success(process, errors)
        return output

    @contextmanager
    def stream(self, *args: str) -> Iterator[IO[bytes]]:
        """Git's output as it comes. If it is read to its end, a failure of git is raised."""
        with self._start(*args) as process:
            assert process.stdout and process.stderr
            yield process.stdout
            if process.stdout.closed:
                self._require_success(process, process.stderr.read())

    def content(self, name: str) -> bytes | None:
        """An object's bytes. None if this clone lacks it, or it is past the size limit."""
        self.check()
        process = self._cat_file or self._kept.enter_context(self._start("cat-file", "--batch"))
        assert process.stdin and process.stdout
        self._cat_file = None  # until it has answered in full: a partial clone can end it
        with suppress(OSError):
            process.stdin.write(f"{name}\n".encode())
            process.stdin.flush()
        answer = process.stdout.readline().split()
        if answer[-1:] == [b"missing"]:
            self._cat_file = process
            return None
        if answer and (size := int(answer[-1])) <= limits.SOURCE_BYTES:
            data = process.stdout.read(size)
            if process.stdout.read(1):
                self._cat_file = process
                return data
        process.kill()
        self.check()
        return None

    @contextmanager
    def _start(self, *args: str) -> Iterator[subprocess.Popen[bytes]]:
        self.check()
        os.environ.setdefault("GIT_PYTHON_REFRESH", "quiet")
        import git

        safe = safe_environment()
        environment = {name: safe.get(name) for name in {*os.environ, *safe}}
        try:
            started = git.Git(self.root).execute(
                self._command(args), istream=subprocess.PIPE, as_process=True, env=environment
            )
        except git.GitError as error:
            raise GitError("no-git", "Cannot run git. Install it and put it on PATH.") from error
        process = started.proc
        assert process
        self._running.add(process)
        try:
            yield process
        finally:
            self._running.discard(process)
            process.kill()
            with suppress(OSError), process:  # closes the pipes, and waits
                pass

    def _require_success(self, process: subprocess.Popen[bytes], errors: bytes) -> None:
        if process.wait():
            self.check()
            cause = " ".join(errors.decode(errors="replace").split())[:300]
            raise GitError("git-failed", f"git failed: {cause}")

    def _is_over(self) -> bool:
        return self._cancel.is_set() or time.monotonic() >= self._deadline

    def _watch(self) -> None:
        while not self._finished.wait(_POLL_SECONDS):
            for process in self._running.copy() if self._is_over() else ():
                process.kill()
