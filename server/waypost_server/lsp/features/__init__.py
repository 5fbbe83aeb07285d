"""One module for each thing that an editor shows or sends."""

from waypost_server.lsp.features import (
    actions,
    completion,
    definition,
    documents,
    execute,
    hover,
    lenses,
    symbols,
)
from waypost_server.lsp.server import Server


def register(server: Server) -> None:
    shown = (lenses, hover, actions, completion, definition, symbols)
    for feature in (documents, *shown, execute):
        feature.register(server)
