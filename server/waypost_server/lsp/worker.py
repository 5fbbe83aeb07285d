"""A thread with a project of its own, so that slow work on one never holds up another."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from waypost.errors import StoreError
from waypost.operations.watch import open_for_server
from waypost.progress import Progress
from waypost.project import Project

T = TypeVar("T")

# Indexing fewer records than this takes under half a second: a request may as well wait.
_MANY_RECORDS = 1000
# The longest that it waits for anything else, such as a lock that another process holds.
_REQUEST_SECONDS = 4.0


class Worker:
    """A thread that does work in the order given, so that the protocol's thread never does."""

    def __init__(self, name: str, root: Path, progress: Progress) -> None:
        self._thread = ThreadPoolExecutor(1, name)
        self._root = root
        self._progress = progress
        self._project: Project | None = None
        self._loop = asyncio.get_running_loop()
        self._indexing: asyncio.Future[None] = self._loop.create_future()  # done while it is

    def submit(self, work: Callable[[Project], T]) -> Future[T]:
        return self._thread.submit(self._do, work)

    def run(self, work: Callable[[Project], T]) -> asyncio.Future[T]:
        return asyncio.wrap_future(self.submit(work))

    async def wait_briefly(self, work: asyncio.Future[Any]) -> None:
        """Wait for work as long as a request may, which is not at all for indexing."""
        either = (work, self._indexing)
        await asyncio.wait(either, timeout=_REQUEST_SECONDS, return_when=asyncio.FIRST_COMPLETED)

    async def answer(self, work: Callable[[Project], T]) -> T | None:
        """The result of some work, or None if a request cannot wait for it."""
        await self.wait_briefly(running := self.run(work))
        with suppress(StoreError):  # the session reports it
            return None if running.cancel() else running.result()
        return None

    def _do(self, work: Callable[[Project], T]) -> T:
        try:
            if self._project is None:
                self._project = open_for_server(self._root, channel="lsp", progress=self._report)
            return work(self._project)
        finally:
            self._on_loop(self._rest)

    def _report(self, what: str, done: int, total: int) -> None:
        if total >= _MANY_RECORDS:
            self._on_loop(self._advance, what, done, total)

    def _advance(self, what: str, done: int, total: int) -> None:
        if not self._indexing.done():
            self._indexing.set_result(None)
        self._progress(what, done, total)

    def _rest(self) -> None:
        if self._indexing.done():
            self._indexing = self._loop.create_future()
            self._progress("", 0, 0)

    def _on_loop(self, call: Callable[..., None], *arguments: object) -> None:
        with suppress(RuntimeError):  # the loop has ended, and this is the last work
            self._loop.call_soon_threadsafe(call, *arguments)
