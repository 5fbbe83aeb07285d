"""A thread with a project of its own. The core's services serve one thread at a time."""

import asyncio
from collections.abc import Awaitable, Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from waypost.project import Project

T = TypeVar("T")

# How long a request waits for fresh values before it is answered with the last ones. An edit takes
# a few hundredths of this; only indexing takes longer.
REQUEST_SECONDS = 1.0


class Lane:
    """Work is done in the order in which it was given, and never on the protocol's thread."""

    def __init__(self, name: str, open_project: Callable[[], Project]) -> None:
        self._thread = ThreadPoolExecutor(1, name)
        self._open_project = open_project
        self._project: Project | None = None

    def submit(self, work: Callable[[Project], T]) -> Future[T]:
        return self._thread.submit(self._do, work)

    def run(self, work: Callable[[Project], T]) -> asyncio.Future[T]:
        return asyncio.wrap_future(self.submit(work))

    def _do(self, work: Callable[[Project], T]) -> T:
        self._project = self._project or self._open_project()
        return work(self._project)


async def promptly(work: Awaitable[T], otherwise: T) -> T:
    """The work's result, unless it takes longer than a request may."""
    try:
        return await asyncio.wait_for(work, REQUEST_SECONDS)
    except TimeoutError:
        return otherwise
