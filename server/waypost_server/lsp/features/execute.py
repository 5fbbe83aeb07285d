"""`workspace/executeCommand`: one object in, JSON out, and a refusal as an error."""

from collections.abc import Awaitable, Callable
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from waypost.errors import WaypostError, io_failed
from waypost.privacy.secrets import redact
from waypost_server.lsp.call import Call
from waypost_server.lsp.commands import governing, reading, recording, working
from waypost_server.lsp.server import Server

Command = Callable[[Call], Awaitable[object]]

COMMANDS: dict[str, Command] = {
    "compileContext": reading.compile_context,
    "why": reading.why,
    "search": reading.search,
    "list": reading.list_,
    "show": reading.show,
    "graph": reading.graph,
    "check": reading.check,
    "status": reading.status,
    "add": recording.add,
    "abandon": recording.abandon,
    "propose": recording.propose,
    "open": governing.open_,
    "review": governing.review,
    "verify": governing.verify,
    "reject": governing.reject,
    "retire": governing.retire,
    "movePin": governing.move_pin,
    "checkpoint": working.checkpoint,
    "resume": working.resume,
}


def register(server: Server) -> None:
    for name, command in COMMANDS.items():
        server.command(f"waypost.{name}")(_handler(server, command))


def _handler(server: Server, command: Command) -> Callable[..., Awaitable[object]]:
    async def handle(*arguments: Any) -> object:
        call = None
        try:
            call = Call(server, arguments)
            return await command(call)
        except OSError as error:
            refusal: WaypostError = io_failed(error)
        except WaypostError as error:
            refusal = error
        message = redact(refusal.message)
        if call and call.show:  # some editors only log an error
            server.editor.tell(message, types.MessageType.Error)
            return None
        data = {"code": refusal.code, "message": message}
        raise JsonRpcException(message, types.LSPErrorCodes.RequestFailed.value, data)

    return handle
