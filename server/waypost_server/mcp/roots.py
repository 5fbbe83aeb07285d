"""Which checkout the agent is in. Claude Code enters a worktree and leaves its servers behind.

The client's roots say where it is. It sends no word when they change, so each call asks.
"""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from urllib.request import url2pathname

from mcp import MCPError, types
from mcp.server.session import ServerSession
from pydantic import ValidationError

from waypost.errors import InputError
from waypost.layout import Layout, find_layout
from waypost.project import is_set_up

_KEY = "roots"
_ANSWER_SECONDS = 10


async def roots_of(
    session: ServerSession, call: types.CallToolRequestParams | types.GetPromptRequestParams
) -> list[Path] | types.InputRequiredResult:
    """The client's folders, or the result that makes it call again with them."""
    capabilities = session.client_capabilities
    if not capabilities or capabilities.roots is None:
        return []
    answer: object = (call.input_responses or {}).get(_KEY)
    if session.can_send_request:
        with suppress(MCPError, ValidationError):
            request = types.ListRootsRequest()
            answer = await session.send_request(request, types.ListRootsResult, _ANSWER_SECONDS)
    elif call.input_responses is None and call.request_state is None:
        # From protocol 2026-07-28, a server sends no requests of its own.
        asked: types.InputRequests = {_KEY: types.ListRootsRequest()}
        return types.InputRequiredResult(input_requests=asked, request_state=_KEY)
    roots = answer.roots if isinstance(answer, types.ListRootsResult) else []
    return [Path(url2pathname(root.uri.path or "")) for root in roots]


def checkout_among(roots: Iterable[Path], home: Path) -> Path | None:
    """The folder to act on, for a server that was started in `home`. None if no root will do.

    That is `home`, or else another worktree of its repository. A server that was started outside
    any project takes the first project.
    """
    own, layouts = _layout(home), list(filter(None, map(_layout, roots)))
    if own in layouts:
        return home
    if own and is_set_up(own):
        related = [
            each for each in layouts if each.common_dir and each.common_dir == own.common_dir
        ]
    else:
        related = [each for each in layouts if is_set_up(each)]
    return related[0].root if related else None


def _layout(folder: Path) -> Layout | None:
    """None for a folder that has gone, as a worktree does when the agent leaves it."""
    with suppress(InputError):
        return find_layout(folder)
    return None
