"""`waypost mcp`: the five tools, on standard input and output, for as long as the client lasts."""

import logging
import os
import sys
import threading
from pathlib import Path
from typing import Any

import anyio
from mcp import types
from mcp.server import Server, ServerRequestContext
from mcp.server.stdio import stdio_server

from waypost.errors import WaypostError
from waypost.version import VERSION
from waypost_server.mcp.connection import Connection
from waypost_server.mcp.opening import Incoming, opening_of, relay
from waypost_server.mcp.roots import checkout_among, roots_of

INSTRUCTIONS = (
    "Waypost is this repository's memory of decisions, knowledge and dead ends. "
    "Call `context` before a change, and `propose` when an approach fails."
)


def serve(folder: Path, *, read_only: bool) -> int:
    logging.basicConfig(stream=sys.stderr, level=logging.WARNING)
    client = _Client(folder, read_only=read_only)
    try:
        anyio.run(_run, client)
    except* BrokenPipeError:
        # The client has gone. Python would try once more to flush to it on the way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    finally:
        client.connection.close()
    return 0


class _Client:
    """Keeps a connection to the checkout that the agent is in."""

    def __init__(self, folder: Path, *, read_only: bool) -> None:
        self.follows_roots = folder == Path.cwd()  # a folder given with -C is meant
        self.connection = Connection(folder, read_only=read_only)
        self._home = self._checkout = folder
        self._read_only = read_only
        self._moving = threading.Lock()

    def call(self, name: str, given: dict[str, Any], roots: list[Path]) -> str:
        with self._moving:
            checkout = checkout_among(roots, self._home)
            if checkout and checkout != self._checkout:
                self.connection.close()
                self.connection = Connection(checkout, read_only=self._read_only)
                self._checkout = checkout
            connection = self.connection
        return connection.call(name, given)


async def _run(client: _Client) -> None:
    offered = client.connection.tools.values()
    tools = [types.Tool.model_validate(tool.definition()) for tool in offered]

    async def list_tools(
        _context: ServerRequestContext[Any], _params: Any
    ) -> types.ListToolsResult:
        return types.ListToolsResult(tools=tools)

    async def call_tool(
        context: ServerRequestContext[Any], params: types.CallToolRequestParams
    ) -> types.CallToolResult | types.InputRequiredResult:
        roots = await roots_of(context.session, params) if client.follows_roots else []
        if isinstance(roots, types.InputRequiredResult):
            return roots
        # On a thread, so that a ping is answered while an index is built.
        try:
            text = await anyio.to_thread.run_sync(
                client.call, params.name, params.arguments or {}, roots
            )
        except WaypostError as error:
            return types.CallToolResult(content=[_content(error.message)], is_error=True)
        return types.CallToolResult(content=[_content(text)])

    server: Server[Any] = Server(
        "waypost",
        version=VERSION,
        instructions=INSTRUCTIONS,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )
    onward, relayed = anyio.create_memory_object_stream[Incoming]()
    async with stdio_server() as (reading, writing), anyio.create_task_group() as tasks:
        tasks.start_soon(relay, await opening_of(reading), reading, onward)
        client.connection.start()
        await server.run(relayed, writing, server.create_initialization_options())


def _content(text: str) -> types.TextContent:
    return types.TextContent(type="text", text=text)
