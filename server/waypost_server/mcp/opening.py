"""Serving a client that asks for the newer protocol, tires of waiting, and asks for the older.

Codex and Copilot CLI do so when the server is slow to start. The SDK keeps to the protocol of the
first request and would refuse the second, which leaves the conversation without tools.
"""

from collections.abc import AsyncIterable, AsyncIterator

import anyio
from anyio.abc import ObjectSendStream
from mcp.shared.message import SessionMessage

Incoming = SessionMessage | Exception

# A request that came while the server started is already in the pipe, and only has to be read.
# This leaves room for a busy machine, and is added to each start with the newer protocol.
_QUEUED_SECONDS = 0.25


async def opening_of(reading: AsyncIterator[Incoming]) -> list[Incoming]:
    """The client's first messages, without a discovery that it has given up on."""
    first = await anext(reading, None)
    second = None
    if _method(first) == "server/discover":
        with anyio.move_on_after(_QUEUED_SECONDS):
            second = await anext(reading, None)
    kept = [second] if _method(second) == "initialize" else [first, second]
    return [message for message in kept if message is not None]


async def relay(
    opening: list[Incoming], reading: AsyncIterable[Incoming], onward: ObjectSendStream[Incoming]
) -> None:
    async with onward:
        for message in opening:
            await onward.send(message)
        async for message in reading:
            await onward.send(message)


def _method(incoming: Incoming | None) -> str | None:
    if isinstance(incoming, SessionMessage):
        return getattr(incoming.message, "method", None)
    return None
