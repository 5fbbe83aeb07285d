"""The process that answers one event. `entry` starts it, and reads its standard output."""

from __future__ import annotations

import faulthandler
import os
import sys
import time
from contextlib import ExitStack, suppress
from typing import TYPE_CHECKING, NoReturn

from waypost.errors import InputError, StoreError, WaypostError, command_hint
from waypost.operations.glance import Glance, glance
from waypost.values.event import HookEvent
from waypost_server.hooks import END
from waypost_server.hooks.translation import MAX_PAYLOAD_BYTES, answer_json, event_of, payload_of

if TYPE_CHECKING:
    from collections.abc import Callable

    from waypost.project import Project

# Other writers hold a store for milliseconds. Two such waits still fit the deadline.
_LOCK_TIMEOUT_SECONDS = 0.25
# What is remembered as said must reach the host, so nothing is remembered this near the deadline.
_MARGIN_SECONDS = 0.08
# Several times what the index of 100,000 records takes to build.
_STAY_SECONDS = 600
# More records than this take most of the second to index.
_MANY_RECORDS = 1_000


def work(host: str, folder: str, deadline: float) -> NoReturn:
    try:
        _Worker(host, folder, deadline).run()
    finally:
        os._exit(0)


class _Worker:
    """Of a worktree's workers, one at a time may outlive its hook, to finish a long job."""

    def __init__(self, host: str, folder: str, deadline: float) -> None:
        self._host = host.partition(";")[0]  # cmd.exe passes on the `; exit 0` that follows it
        self._folder = folder
        self._deadline = deadline
        self._may_stay = False
        self._held = ExitStack()
        self._pipe = os.dup(1)
        self._nowhere = os.open(os.devnull, os.O_RDWR)
        os.dup2(self._nowhere, 1)

    def run(self) -> None:
        # Later than the deadline, so that running late is not taken for a crash.
        _end_after(self._deadline - time.monotonic() + 1)
        event, seen = self._glance()
        os.write(self._pipe, os.fsencode(self._folder) + END)
        answer, background_work = b"", None
        try:
            if event:
                answer, background_work = self._answer(event, seen)
        except Exception as error:
            self._note(error)
        with suppress(BrokenPipeError), open(self._pipe, "wb") as pipe:
            pipe.write(answer + END + (END if background_work else b""))
        if background_work:
            background_work()

    def _glance(self) -> tuple[HookEvent | None, Glance]:
        """The event, unless it is sure to get no answer."""
        try:
            with open(0, "rb", closefd=False) as input:
                data = input.read(MAX_PAYLOAD_BYTES + 1)
            os.dup2(self._nowhere, 0)
            self._payload = payload_of(data)
            event = event_of(self._host, self._payload)
            if event is None:
                return None, Glance.SILENT
            folders = _folders_of(event) if self._folder == "." else [self._folder]
            if (seen := self._glance_at(event, folders[0])) == Glance.SILENT:
                return None, seen
            self._folder = _first_project(folders) if seen == Glance.STALE else folders[0]
            return event, seen if self._folder == folders[0] else self._glance_at(
                event, self._folder
            )
        except Exception as error:
            self._note(error)
            return None, Glance.SILENT

    def _glance_at(self, event: HookEvent, folder: str) -> Glance:
        """A fault in the quick path must not silence the full one."""
        try:
            return glance(event, folder)
        except Exception as error:
            self._note(error)
            return Glance.STALE

    def _answer(self, event: HookEvent, seen: Glance) -> tuple[bytes, Callable[[], None] | None]:
        if (project := self._open()) is None:
            return b"", None
        from waypost.operations.hook import handle

        deadline = self._deadline - _MARGIN_SECONDS
        handled = handle(project, event, deadline, is_stale=seen == Glance.STALE)
        answer = answer_json(self._host, self._payload, handled.answer)
        for trouble in handled.troubles[:1]:
            self._note(trouble)
        return answer, handled.background_work if self._may_stay else None

    def _open(self) -> Project | None:
        from waypost.project import Project

        try:
            project = Project.open(
                self._folder,
                channel="hook",
                lock_timeout=_LOCK_TIMEOUT_SECONDS,
                progress=self._indexing,
            )
        except InputError as error:
            if error.code == "not-initialized":
                return None
            raise
        self._ask_to_stay(project)
        return project

    def _ask_to_stay(self, project: Project) -> None:
        from waypost.operations.hook import claim_background_work

        self._may_stay = claim_background_work(project, self._held)
        if self._may_stay:
            _end_after(_STAY_SECONDS)
            if sys.platform != "win32":
                with suppress(OSError):
                    os.setsid()  # a host may end its hook's whole process group

    def _indexing(self, _what: str, _done: int, total: int) -> None:
        if total > _MANY_RECORDS and not self._may_stay:
            message = f"{total:,} records are not indexed yet."
            raise StoreError(
                "store-busy", message, command_hint("If this lasts, run {}.", "doctor")
            )

    def _note(self, trouble: Exception | str) -> None:
        from waypost.layout import find_layout
        from waypost.operations.hook_errors import note_failure

        if isinstance(trouble, Exception) and not isinstance(trouble, WaypostError):
            trouble = f"A bug in Waypost: {type(trouble).__name__}: {trouble}"
        with suppress(WaypostError):
            note_failure(find_layout(self._folder), self._host, str(trouble))


def _folders_of(event: HookEvent) -> list[str]:
    """Where the file is, and then the agent: it works across worktrees and submodules."""
    cwd = event.cwd if os.path.isdir(event.cwd) else "."
    for file in [*(edit.path for edit in event.edits), *(read.path for read in event.reads)][:1]:
        folder = os.path.dirname(os.path.join(cwd, file.replace("\\", "/")))
        while not os.path.isdir(folder) and folder != os.path.dirname(folder):
            folder = os.path.dirname(folder)
        if os.path.isdir(folder):
            return [folder, cwd]
    return [cwd]


def _first_project(folders: list[str]) -> str:
    from waypost.layout import find_layout
    from waypost.project import is_set_up

    return next((folder for folder in folders[:-1] if is_set_up(find_layout(folder))), folders[-1])


def _end_after(seconds: float) -> None:
    """This watchdog needs neither signals nor the interpreter, which a stuck call may hold."""
    faulthandler.dump_traceback_later(max(seconds, 0.1), exit=True, file=2)


if __name__ == "__main__":
    work(sys.argv[1], sys.argv[2], float(sys.argv[3]))
