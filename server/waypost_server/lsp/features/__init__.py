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
    for feature in (documents, lenses, hover, actions, completion, definition, symbols, execute):
        feature.register(server)
