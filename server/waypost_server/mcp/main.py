"""`waypost mcp`: the tools and the prompt, on standard input and output, while the client lasts."""

import gc
import logging
import os
import sys
import threading
from pathlib import Path
from typing import Any

import anyio
from mcp import MCPError, types
from mcp.server import Server, ServerRequestContext
from mcp.server.stdio import stdio_server

from waypost.errors import WaypostError
from waypost.version import VERSION
from waypost_server.mcp.connection import Connection
from waypost_server.mcp.opening import Incoming, opening_of, relay
from waypost_server.mcp.roots import checkout_among, roots_of

INSTRUCTIONS = (
    "Waypost is this repository's memory of decisions, knowledge and dead ends. "
    "Call `context` before a change. Call `propose` only for what the code and the commit message "
    "cannot tell, such as why an approach failed, and give it `when` phrases. When your edit puts "
    "a record in doubt, answer with `amend`. Commit their cards with your change."
)
_TEND = types.Prompt(
    name="tend", description="Bring this repository's records up to date, in one pull request"
)


def serve(folder: Path, *, read_only: bool) -> int:
    logging.basicConfig(stream=sys.stderr, level=logging.WARNING)
    client = _Client(folder, read_only=read_only)
    gc.freeze()  # the SDK's types live for ever, and scanning them for garbage would stall a call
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

    def connection_for(self, roots: list[Path]) -> Connection:
        with self._moving:
            checkout = checkout_among(roots, self._home)
            if checkout and checkout != self._checkout:
                self.connection.close()
                self.connection = Connection(checkout, read_only=self._read_only)
                self._checkout = checkout
            return self.connection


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
                lambda: client.connection_for(roots).call(params.name, params.arguments or {})
            )
        except WaypostError as error:
            return types.CallToolResult(content=[_content(error.message)], is_error=True)
        return types.CallToolResult(content=[_content(text)])

    async def list_prompts(
        _context: ServerRequestContext[Any], _params: Any
    ) -> types.ListPromptsResult:
        return types.ListPromptsResult(prompts=[_TEND])

    async def get_prompt(
        context: ServerRequestContext[Any], params: types.GetPromptRequestParams
    ) -> types.GetPromptResult | types.InputRequiredResult:
        if params.name != _TEND.name:
            raise MCPError(types.INVALID_PARAMS, f"The only prompt is {_TEND.name}.")
        roots = await roots_of(context.session, params) if client.follows_roots else []
        if isinstance(roots, types.InputRequiredResult):
            return roots
        try:
            text = await anyio.to_thread.run_sync(lambda: client.connection_for(roots).brief())
        except WaypostError as error:
            raise MCPError(types.INVALID_REQUEST, error.message) from error
        message = types.PromptMessage(role="user", content=_content(text))
        return types.GetPromptResult(messages=[message])

    server: Server[Any] = Server(
        "waypost",
        version=VERSION,
        instructions=INSTRUCTIONS,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
        on_list_prompts=list_prompts,
        on_get_prompt=get_prompt,
    )
    onward, relayed = anyio.create_memory_object_stream[Incoming]()
    async with stdio_server() as (reading, writing), anyio.create_task_group() as tasks:
        tasks.start_soon(relay, await opening_of(reading), reading, onward)
        client.connection.start()
        await server.run(relayed, writing, server.create_initialization_options())


def _content(text: str) -> types.TextContent:
    return types.TextContent(type="text", text=text)
