"""A document that is open in the editor."""

import asyncio
from collections.abc import Iterator
from pathlib import Path

from lsprotocol import types

from waypost.operations.buffers import SavedState
from waypost_server.lsp.marks import Marks
from waypost_server.lsp.text import Text


class Buffer:
    """An open document.

    Only the protocol's thread changes it. Its `Session` keeps its marks up to date.
    """

    def __init__(self, uri: str, file: Path, text: Text, version: int) -> None:
        self.uri = uri
        self.file = file  # the real one, past any link
        self.path = ""  # from the root of its project, once it has one
        self.text = text
        self.version = version
        self.saved: SavedState | None = None
        self.marks = Marks(text)
        self.diagnostics: list[types.Diagnostic] | None = None  # as last published
        self.marking: asyncio.Task[None] | None = None
        self.is_outdated = False  # whether `marking` has to go round again
        self.must_reread = False  # whether it has to read `saved` anew
        self.asked: tuple[Text, Marks] | None = None  # for lenses: about which text, and the answer

    @property
    def has_stale_lenses(self) -> bool:
        """An editor asks again by itself after an edit. Of anything else it has to be told."""
        if self.asked is None or self.asked[0] is not self.text:
            return False
        answered = self.asked[1]
        return (answered.pinned, answered.held) != (self.marks.pinned, self.marks.held)

    def paths_that_matter(self) -> Iterator[str]:
        """A record needs review because of any of its pins, in whichever file."""
        yield self.path
        for view in self.saved.views if self.saved else ():
            yield from (pin.place.path for pin in view.record.pins)
            yield from (placed.path for placed in view.placements if placed.path)

    def clear(self) -> None:
        if self.marking:
            self.marking.cancel()
        self.saved = self.marking = self.diagnostics = None
        self.marks = Marks(self.text)
