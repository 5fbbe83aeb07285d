"""One client's calls, made one at a time on a project that is kept up to date."""

import logging
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from waypost.errors import InputError, WaypostError, did_you_mean, io_failed
from waypost.notices import collected_notices
from waypost.operations import watch
from waypost.operations.tend import TendRequest, tend
from waypost.present.agent import inert
from waypost.project import Project
from waypost_server.mcp.tools import TOOLS

# Codes whose advice is for a terminal, and what an agent can do instead.
_NEXT_CALLS = {
    "unknown-id": "Call context with a query to find ids.",
    "not-initialized": "Go on without Waypost, or ask the person to set it up.",
}


class Connection:
    def __init__(self, folder: Path, *, read_only: bool) -> None:
        self.tools = {tool.name: tool for tool in TOOLS if not (read_only and tool.writes)}
        self._folder = folder
        self._turn = threading.Lock()
        self._project: Project | None = None
        self._observer: watch.Observer | None = None
        self._closed = False

    def start(self) -> None:
        """Have the index ready by the first call, without holding up the handshake."""
        threading.Thread(target=self._catch_up, daemon=True).start()

    def close(self) -> None:
        self._closed = True
        if self._observer:
            self._observer.stop()

    def call(self, name: str, given: dict[str, Any]) -> str:
        """A refusal's message ends with what to call next."""
        if name not in self.tools:
            raise InputError("usage", self._no_such_tool(name))
        tool = self.tools[name]
        return self._answer(name, lambda project: tool.run(project, tool.parse(given)))

    def brief(self) -> str:
        """The text of the prompt `tend`."""
        return self._answer("tend", lambda project: tend(project, TendRequest()).text)

    def _answer(self, name: str, ask: Callable[[Project], str]) -> str:
        try:
            with self._turn, collected_notices() as notices:
                project = self._open()
                text = ask(project)
                heard = (inert(str(found.without_flags)) for found in notices)
                return "\n".join([text, *heard, *project.warnings])
        except WaypostError as error:
            raise _with_next_call(error, name) from error
        except OSError as error:
            raise _with_next_call(io_failed(error), name) from error

    def _open(self) -> Project:
        """Looked at again for each call: `waypost init` may come later, and so may `git init`."""
        if self._project is None or watch.has_moved(self._project):
            self._project = watch.open_for_server(self._folder, channel="mcp")
        if self._observer is None:
            self._observer = watch.observer(self._project, self._catch_up, record=False)
            if not self._closed:
                self._observer.start()
        return self._project

    def _catch_up(self, _paths: frozenset[str] = frozenset()) -> None:
        try:
            with suppress(WaypostError), self._turn:  # the next call will report it
                watch.sweep(self._open())
        except Exception:
            logging.getLogger(__name__).exception("Cannot refresh the index")

    def _no_such_tool(self, name: str) -> str:
        if any(tool.name == name for tool in TOOLS):
            return f"This server is read-only. Tell the person what you wanted to {name}."
        advice = f"{did_you_mean(name, self.tools)} Call one of {', '.join(self.tools)}.".strip()
        return inert(f'No tool "{name[:40]}". {advice} Only a person or a merge changes a status.')


def _with_next_call(error: WaypostError, name: str) -> WaypostError:
    if isinstance(error, InputError):
        advice = _NEXT_CALLS.get(error.code, f"Correct that and call {name} again.")
    else:
        advice = f"Tell the person, and call {name} again once it is put right."
    cause, hints = error.notice.without_flags.changed(inert)
    return WaypostError(error.code, cause, *hints, advice)
