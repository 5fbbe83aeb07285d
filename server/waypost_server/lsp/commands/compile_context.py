"""`waypost.compileContext`: a small context for an agent."""

from waypost_server.lsp import pages
from waypost_server.lsp.call import Call, Json, command
from waypost_server.lsp.pages.context import Arguments, compiled


@command("compileContext", Arguments)
async def compile_(call: Call, given: Arguments) -> Json:
    if call.show:
        await pages.show(call, "context")
    return (await compiled(call, given)).to_json()
