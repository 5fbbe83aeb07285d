"""Workspace symbols find records: by the starts of their titles' words, then as `search` does."""

import asyncio
from functools import partial

from lsprotocol import types

from waypost.operations.browse import numbered
from waypost.operations.search import search_as_typed
from waypost.present.records import headline
from waypost.project import Project
from waypost_server.lsp.server import Server
from waypost_server.lsp.text import line_range

# They share a list with the main server's symbols.
_SYMBOLS = 30
_QUERY_CHARS = 200


def register(server: Server) -> None:
    @server.feature(types.WORKSPACE_SYMBOL)
    async def symbols(params: types.WorkspaceSymbolParams) -> list[types.SymbolInformation]:
        find = partial(_symbols, params.query[:_QUERY_CHARS])
        found = await asyncio.gather(*(s.display.answer(find) for s in server.projects))
        return [symbol for symbols in found for symbol in symbols or ()]


def _symbols(query: str, project: Project) -> list[types.SymbolInformation]:
    symbols = []
    entries = [*numbered(project, query), *search_as_typed(project, query, _SYMBOLS)]
    for entry in {entry.record.id: entry for entry in entries}.values():
        # A private record has no card, so it is found at its code.
        if path := entry.path or next((pin.place.path for pin in entry.record.pins), None):
            location = types.Location((project.root / path).as_uri(), line_range(1))
            name, kind = headline(entry.record), types.SymbolKind.String
            symbols.append(types.SymbolInformation(location, name, kind))
    return symbols
