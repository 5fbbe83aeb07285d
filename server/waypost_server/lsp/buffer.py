"""A document that is open in the editor."""

import asyncio
from pathlib import Path

from lsprotocol import types

from waypost_server.lsp.lane import promptly
from waypost_server.lsp.marks import Marks, Saved
from waypost_server.lsp.text import Text


class Buffer:
    """Only the protocol's thread changes it. Its `Session` keeps its marks up to date."""

    def __init__(self, uri: str, file: Path, text: Text, version: int) -> None:
        self.uri = uri
        self.file = file  # the real one, past any link
        self.path = ""  # from the root of its project, once it has one
        self.text = text
        self.version = version
        self.saved: Saved | None = None
        self.marks = Marks(text)
        self.diagnostics: list[types.Diagnostic] | None = None  # as last published
        self.marking: asyncio.Task[None] | None = None
        self.is_outdated = False  # whether `marking` has to go round again
        self.is_forgotten = False  # whether it has to read `saved` anew
        self.shown: Marks | None = None  # what the editor's lenses were made from

    async def fresh_marks(self) -> Marks:
        """The marks of the present text; while the store is being indexed, the last ones."""
        if self.marking:
            await promptly(asyncio.shield(self.marking), None)
        return self.marks
