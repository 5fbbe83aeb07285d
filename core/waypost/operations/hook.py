"""Answering one event from a coding agent."""

import os
from collections.abc import Callable
from contextlib import ExitStack, suppress
from typing import NamedTuple

from waypost.agents.hook import HookHandler
from waypost.errors import StoreError
from waypost.operations.base import operation
from waypost.project import Project
from waypost.store.lock import FileLock
from waypost.values.event import Answer, HookEvent


class Handled(NamedTuple):
    answer: Answer
    troubles: list[str]  # what went wrong, though an answer was still found
    background_work: Callable[[], None] | None  # too slow for the answer; it helps later ones


@operation
def handle(
    project: Project, event: HookEvent, deadline: float, *, is_stale: bool = False
) -> Handled:
    """The answer to an event. Nothing is remembered after `deadline`, on the monotonic clock.

    `is_stale` says that the summary, by which later hooks keep silent, is to be made again.
    """
    handler = HookHandler(project, event, deadline)
    answer = handler.answer()

    def afterwards() -> None:
        if handler.has_background_work:
            handler.do_background_work()
        if is_stale:
            from waypost.agents.summarising import summarise

            summarise(project)

    work = afterwards if handler.has_background_work or is_stale else None
    return Handled(answer, handler.troubles, work)


def claim_background_work(project: Project, held: ExitStack) -> bool:
    """Whether this process may outlive its hook. One in a worktree may, until `held` is closed."""
    layout = project.layout
    with suppress(OSError, StoreError):
        if not os.path.isdir(layout.derived):
            layout.make_local()
        if os.access(layout.derived, os.W_OK):  # or nothing would come of staying
            lock = FileLock(layout.derived / f"{layout.worktree_name}.hook.lock")
            held.enter_context(lock.held(True, 0))
            return True
    return False
