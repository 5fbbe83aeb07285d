"""In a card: go from a pin to where its code is today, and from a link to the other record."""

from functools import partial

from lsprotocol import types

from waypost.errors import InputError
from waypost.pins.pin import Pin, parse_place
from waypost.project import Project
from waypost.records.record import RELATIONS
from waypost_server.lsp import cards
from waypost_server.lsp.server import Server
from waypost_server.lsp.text import line_range


def register(server: Server) -> None:
    @server.feature(types.TEXT_DOCUMENT_DEFINITION)
    async def definition(params: types.DefinitionParams) -> types.Location | None:
        found = server.sessions.in_card(params.text_document.uri, params.position)
        return await found[0].display.answer(partial(_target, found[1])) if found else None


def _target(cursor: cards.Cursor, project: Project) -> types.Location | None:
    path, line = None, None
    if cursor.key == "at":
        path, line = _pinned(project, cursor.id, cursor.value)
    elif cursor.key in (*RELATIONS, "acknowledged"):
        linked = project.catalog.get(cursor.value.lower())
        path = linked.path if linked else None
    file = path and project.tree.file(path)
    return types.Location(file.as_uri(), line_range(line or 1)) if file and file.is_file() else None


def _pinned(project: Project, id: str, written: str) -> tuple[str | None, int | None]:
    """For code that is gone, the top of the file that it was in."""
    try:
        place = parse_place(written)
    except InputError:
        return None, None
    entry = project.catalog.get(id)
    pins = entry.record.pins if entry else ()
    pin = next((pin for pin in pins if pin.place == place), Pin(place))
    [placed] = project.locator.locate([pin], search=False)
    return placed.path or place.path, placed.start
