"""Which project each folder and each open document belongs to."""

import os
from collections.abc import Iterator
from pathlib import Path

from lsprotocol import types
from pygls.uris import to_fs_path

from waypost.errors import InputError
from waypost.layout import FOLDER, Layout, card_id, find_layout
from waypost.project import Project, is_set_up
from waypost_server.lsp import cards
from waypost_server.lsp.buffer import Buffer
from waypost_server.lsp.client import Client
from waypost_server.lsp.session import Session
from waypost_server.lsp.text import Text


def real_path(uri: str) -> Path | None:
    """The file behind a URI.

    None for what is not a file, such as an untitled buffer or a side of a diff.
    """
    path = to_fs_path(uri)
    return Path(os.path.realpath(path)) if path and "\0" not in path else None


class OpenProjects:
    """A project opens when a workspace folder or a document turns out to be in it."""

    def __init__(self, client: Client) -> None:
        self._client = client
        self.folders: list[Path] = []
        self._by_root: dict[Path, Session] = {}
        self._buffers: dict[str, Buffer] = {}
        self._waiting: set[Path] = set()  # roots that may yet gain `.waypost/`

    def __iter__(self) -> Iterator[Session]:
        return iter(list(self._by_root.values()))

    def around(self, path: Path) -> Session | None:
        """The project of a file or folder, which need not exist."""
        layout = _layout_around(path)
        if layout.root not in self._by_root:
            if not is_set_up(layout):
                self._waiting.add(layout.root)
                return None
            self._by_root[layout.root] = Session(layout, self._client)
            self._adopt()
        return self._by_root[layout.root]

    def require(self, path: Path | None) -> Session:
        """The project of a path, or a refusal.

        With no path, that of the first folder that is one.
        """
        for place in [path] if path else self.folders:
            if session := self.around(place):
                return session
        if root := self.root_around(path):
            Project.open(root)  # refuses, in the core's words
        elif self._by_root:
            return next(iter(self))
        raise InputError("no-project", "No folder is open.", "Give a `uri` or a `root`.")

    def root_around(self, path: Path | None) -> Path | None:
        """The root that `require` looks at, though it may not be set up."""
        place = path or next(iter(self.folders), None)
        return place and _layout_around(place).root

    def change_folders(self, added: list[str], removed: list[str]) -> None:
        gone = set(filter(None, map(real_path, removed)))
        self.folders = [folder for folder in self.folders if folder not in gone]
        self.folders += filter(None, map(real_path, added))
        wanted = [self.around(folder) for folder in self.folders]
        for session in self:
            if removed and session not in wanted and not session.buffers:
                self._by_root.pop(session.root).close()

    def open(self, uri: str, text: str, version: int) -> None:
        self.close(uri)
        if file := real_path(uri):
            buffer = Buffer(uri, file, Text.of(text, self._client.encoding), version)
            session = self.around(file.parent)
            self._buffers[uri] = buffer
            if session:
                session.attach(buffer)

    def close(self, uri: str) -> None:
        if found := self.find(uri):
            found[0].detach(found[1])
        self._buffers.pop(uri, None)

    def buffer(self, uri: str) -> Buffer | None:
        """The open document with this URI. Editors spell one file's URI in more than one way."""
        if uri in self._buffers:
            return self._buffers[uri]
        file = real_path(uri)
        return next((buffer for buffer in self._buffers.values() if buffer.file == file), None)

    def find(self, uri: str) -> tuple[Session, Buffer] | None:
        """An open document that is in a project."""
        return next(((s, s.buffers[uri]) for s in self if uri in s.buffers), None)

    def in_card(self, uri: str, position: types.Position) -> tuple[Session, cards.Cursor] | None:
        """A position in the frontmatter of an open card."""
        if (found := self.find(uri)) is None:
            return None
        session, buffer = found
        id = card_id(buffer.path)
        cursor = id and cards.cursor_in(id, buffer.text, position)
        return (session, cursor) if cursor else None

    def notice_projects(self) -> None:
        """Notice a `waypost init` or a `git init`, and a branch that has no `.waypost/`."""
        for session in self:
            if not (is_set_up(session.layout) and session.layout.is_current):
                self._by_root.pop(session.root).close()
                self._waiting.add(session.root)
                self._client.announce_change(session.root)
        for root in [root for root in self._waiting if os.path.isdir(root / FOLDER)]:
            self._waiting.remove(root)
            self.around(root)

    def _adopt(self) -> None:
        for uri, buffer in self._buffers.items():
            if self.find(uri):
                continue
            if session := self._by_root.get(_layout_around(buffer.file.parent).root):
                session.attach(buffer)


def _layout_around(path: Path) -> Layout:
    return find_layout(next((p for p in (path, *path.parents) if os.path.isdir(p)), path))
