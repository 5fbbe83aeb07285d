"""The server's life: from `initialize` until its client goes."""

import asyncio
import logging
import os
import signal
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any, NoReturn

from lsprotocol import types
from pygls.exceptions import FeatureRequestError, JsonRpcInternalError
from pygls.lsp.server import LanguageServer

from waypost.version import VERSION
from waypost_server.lsp.client import Client
from waypost_server.lsp.drafts import Drafts
from waypost_server.lsp.projects import OpenProjects
from waypost_server.lsp.protocol import Protocol, lenient_converter
from waypost_server.lsp.scratch import Scratch

_log = logging.getLogger(__name__)

_HEARTBEAT_SECONDS = 0.5
_LAST_WRITE_SECONDS = 3


class Server(LanguageServer):
    protocol: Protocol
    client: Client
    projects: OpenProjects
    drafts: Drafts
    _heartbeat: asyncio.Task[None]

    def __init__(self) -> None:
        super().__init__(
            "waypost", VERSION, protocol_cls=Protocol, converter_factory=lenient_converter
        )
        self.scratch = Scratch()
        self.chores: list[Callable[[], Awaitable[None]]] = []  # done at each heartbeat
        self._is_serving = False

    def begin(self, params: types.InitializeParams) -> None:
        self.client = Client(self, params)
        self.projects = OpenProjects(self.client)
        self.drafts = Drafts(self.client)
        self._is_serving = True
        self._heartbeat = asyncio.create_task(self._beat(params.process_id))
        with suppress(NotImplementedError):  # on Windows
            asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, self.shutdown)

    def finish(self) -> None:
        """Complete what is being written, and clear up. Helix kills the server right after."""
        if self._is_serving:
            self._is_serving = False
            for session in self.projects:
                with suppress(TimeoutError):
                    session.finish(self.drafts.last_look(session), _LAST_WRITE_SECONDS)
        self.scratch.remove()

    def shutdown(self, status: int = 0) -> NoReturn:
        """End the process now.

        Python would wait for threads that are indexing, or reading from a dead client.
        """
        try:
            self.finish()
        finally:
            os._exit(status)

    def report_server_error(self, error: Exception, source: Any) -> None:
        """To the log, and never as a pop-up."""
        if source is not FeatureRequestError or isinstance(error, JsonRpcInternalError):
            _log.error("%s", getattr(error, "data", None) or error.__cause__ or error)

    async def _beat(self, client: int | None) -> None:
        # In a container the client's process is out of sight from the start.
        watched = client if client and _is_alive(client) else None
        while watched is None or _is_alive(watched):
            await asyncio.sleep(_HEARTBEAT_SECONDS)
            try:
                self.projects.notice_projects()
                await self.drafts.store_saved()
                for chore in self.chores:
                    await chore()
            except Exception:
                _log.exception("Looking for changes failed")
        self.shutdown()


def _is_alive(process: int) -> bool:
    if os.name == "nt":  # where any signal would end it; the closed pipe tells there
        return False
    try:
        os.kill(process, 0)
    except (ProcessLookupError, OverflowError):
        return False
    except PermissionError:
        pass
    return True
