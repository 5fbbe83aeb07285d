"""In a card: go from a pin to where its code is today, and from a link to the other record."""

from functools import partial

from lsprotocol import types

from waypost.operations.typing_help import link_target, pin_target
from waypost.project import Project
from waypost.values.record import RELATIONS
from waypost_server.lsp import cards
from waypost_server.lsp.server import Server
from waypost_server.lsp.text import line_range


def register(server: Server) -> None:
    @server.feature(types.TEXT_DOCUMENT_DEFINITION)
    async def definition(params: types.DefinitionParams) -> types.Location | None:
        found = server.projects.in_card(params.text_document.uri, params.position)
        return await found[0].display.answer(partial(_target, found[1])) if found else None


def _target(cursor: cards.Cursor, project: Project) -> types.Location | None:
    found = None
    if cursor.key == "at":
        found = pin_target(project, cursor.id, cursor.value)
    elif cursor.key in (*RELATIONS, "acknowledged"):
        found = link_target(project, cursor.value)
    if found is None:
        return None
    file, line = found
    return types.Location(file.as_uri(), line_range(line))
