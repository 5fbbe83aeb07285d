"""The process that answers one event. `entry` starts it, and reads its standard output."""

import faulthandler
import os
import sys
import time
from contextlib import ExitStack, suppress
from typing import NoReturn

from waypost.errors import InputError, StoreError, WaypostError, command_hint
from waypost.layout import find_layout
from waypost.operations import hook
from waypost.project import Project, is_set_up
from waypost.values.event import HookEvent
from waypost_server.hooks import END
from waypost_server.hooks.translation import MAX_PAYLOAD_BYTES, answer_json, event_of, payload_of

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
        event = self._event()
        os.write(self._pipe, os.fsencode(self._folder) + END)
        answer, background_work = b"", None
        try:
            if event and (project := self._open()):
                handled = hook.handle(project, event, self._deadline - _MARGIN_SECONDS)
                answer = answer_json(self._host, self._payload, handled.answer)
                for trouble in handled.troubles[:1]:
                    self._note(trouble)
                background_work = handled.background_work if self._may_stay else None
        except Exception as error:
            self._note(error)
        with suppress(BrokenPipeError), open(self._pipe, "wb") as pipe:
            pipe.write(answer + END + (END if background_work else b""))
        if background_work:
            background_work()

    def _event(self) -> HookEvent | None:
        try:
            with open(0, "rb", closefd=False) as input:
                data = input.read(MAX_PAYLOAD_BYTES + 1)
            os.dup2(self._nowhere, 0)
            self._payload = payload_of(data)
            event = event_of(self._host, self._payload)
            if event and self._folder == ".":
                self._folder = _folder_of(event)
            return event
        except Exception as error:
            self._note(error)
            return None

    def _open(self) -> Project | None:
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
        self._may_stay = hook.claim_background_work(project, self._held)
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
        from waypost.operations.hook_errors import note_failure

        if isinstance(trouble, Exception) and not isinstance(trouble, WaypostError):
            trouble = f"A bug in Waypost: {type(trouble).__name__}: {trouble}"
        with suppress(WaypostError):
            note_failure(find_layout(self._folder), self._host, str(trouble))


def _folder_of(event: HookEvent) -> str:
    """Where the file is, if a project is there: an agent works across worktrees and submodules."""
    cwd = event.cwd if os.path.isdir(event.cwd) else "."
    for file in [*(edit.path for edit in event.edits), *(read.path for read in event.reads)][:1]:
        folder = os.path.dirname(os.path.join(cwd, file.replace("\\", "/")))
        while not os.path.isdir(folder) and folder != os.path.dirname(folder):
            folder = os.path.dirname(folder)
        if os.path.isdir(folder) and is_set_up(find_layout(folder)):
            return folder
    return cwd


def _end_after(seconds: float) -> None:
    """This watchdog needs neither signals nor the interpreter, which a stuck call may hold."""
    faulthandler.dump_traceback_later(max(seconds, 0.1), exit=True, file=2)


if __name__ == "__main__":
    work(sys.argv[1], sys.argv[2], float(sys.argv[3]))
