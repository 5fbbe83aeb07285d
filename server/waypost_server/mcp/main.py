"""`waypost mcp`: the five tools, on standard input and output, for as long as the client lasts."""

import logging
import os
import sys
from pathlib import Path
from typing import Any

import anyio
from mcp import types
from mcp.server import Server, ServerRequestContext
from mcp.server.stdio import stdio_server

from waypost import __version__
from waypost.errors import WaypostError
from waypost_server.mcp.connection import Connection

INSTRUCTIONS = (
    "Waypost is this repository's memory of decisions, knowledge and dead ends. "
    "Call `context` before a change, and `propose` when an approach fails."
)


def serve(folder: Path, *, read_only: bool) -> int:
    logging.basicConfig(stream=sys.stderr, level=logging.WARNING)
    connection = Connection(folder, read_only=read_only)
    try:
        anyio.run(_run, connection)
    except* BrokenPipeError:
        # The client has gone. Python would try once more to flush to it on the way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    finally:
        connection.close()
    return 0


async def _run(connection: Connection) -> None:
    tools = [types.Tool.model_validate(tool.definition()) for tool in connection.tools.values()]

    async def list_tools(
        _context: ServerRequestContext[Any], _params: Any
    ) -> types.ListToolsResult:
        return types.ListToolsResult(tools=tools)

    async def call_tool(
        _context: ServerRequestContext[Any], params: types.CallToolRequestParams
    ) -> types.CallToolResult:
        # On a thread, so that a ping is answered while an index is built.
        try:
            text = await anyio.to_thread.run_sync(
                connection.call, params.name, params.arguments or {}
            )
        except WaypostError as error:
            return types.CallToolResult(content=[_content(error.message)], is_error=True)
        return types.CallToolResult(content=[_content(text)])

    server: Server[Any] = Server(
        "waypost",
        version=__version__,
        instructions=INSTRUCTIONS,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )
    async with stdio_server() as (reading, writing):
        connection.start()
        await server.run(reading, writing, server.create_initialization_options())


def _content(text: str) -> types.TextContent:
    return types.TextContent(type="text", text=text)
