"""`workspace/executeCommand`: one object in, JSON out, and a refusal as an error."""

from collections.abc import Awaitable, Callable
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from waypost.errors import WaypostError, io_failed
from waypost.privacy.secrets import redact
from waypost_server.lsp.call import Call, Command, Unanswered
from waypost_server.lsp.commands import all_commands
from waypost_server.lsp.server import Server
from waypost_server.lsp.wording import without_flags

COMMANDS = all_commands()


def register(server: Server) -> None:
    for name, command in COMMANDS.items():
        server.command(f"waypost.{name}")(_handler(server, command))


def _handler(server: Server, command: Command) -> Callable[..., Awaitable[object]]:
    async def handle(*arguments: Any) -> object:
        call = None
        try:
            call = Call(server, arguments)
            result = await command.run(call, call.arguments(command.arguments))
            call.forget_answers()
            return result
        except Unanswered:
            return None
        except OSError as error:
            refusal: WaypostError = io_failed(error)
        except WaypostError as error:
            refusal = error
        message = redact(without_flags(refusal.message))
        if call and call.show:  # some editors only log an error
            server.client.tell(message, types.MessageType.Error)
            return None
        data = {"code": refusal.code, "message": message}
        raise JsonRpcException(message, types.LSPErrorCodes.RequestFailed.value, data)

    return handle
