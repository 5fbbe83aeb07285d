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

COMMANDS = all_commands()


def register(server: Server) -> None:
    for name, command in COMMANDS.items():
        server.command(f"waypost.{name}")(_handler(server, command))


def _handler(server: Server, command: Command) -> Callable[..., Awaitable[object]]:
    clicked: set[str] = set()  # the buttons that are at work, or have had their effect

    async def run(call: Call) -> object:
        if call.click in clicked:
            return None
        clicked.update([call.click] if call.click else ())
        try:
            given = call.arguments(command.arguments)
            await call.follow_anchor()
            return call.finish(await command.run(call, given))
        finally:
            if call.click and not call.had_effect:
                clicked.remove(call.click)

    async def handle(*arguments: Any) -> object:
        call = None
        try:
            call = Call(server, arguments)
            return await run(call)
        except Unanswered:
            return None
        except OSError as error:
            refusal: WaypostError = io_failed(error)
        except WaypostError as error:
            refusal = error
        said = refusal.notice.without_flags.changed(redact)
        if call and call.show:  # some editors only log an error
            call.refuse(said)
            return None
        data = {"code": refusal.code, **said.to_json()}
        raise JsonRpcException(str(said), types.LSPErrorCodes.RequestFailed.value, data)

    return handle
