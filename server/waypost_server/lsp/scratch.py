"""Pages for an editor that can only open files: read-only, and outside every work tree."""

import os
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from waypost.files import write_atomically
from waypost.operations.maintenance import note_pages
from waypost_server.lsp.page import Page
from waypost_server.lsp.session import Session


class PageFile(NamedTuple):
    session: Session
    page: Page
    address: dict[str, Any]  # the arguments that make it again
    as_of: int  # the session's count of changes

    @property
    def text(self) -> str:
        return self.page.copy or self.page.markdown()


class Scratch:
    """The folder of pages that the server has written.

    The folder is private, and goes with the server: a page may show a private record.
    """

    def __init__(self) -> None:
        self._folder: Path | None = None
        self._projects: dict[Path, Path] = {}
        self._notes: dict[Path, Path | None] = {}  # by which `forget` finds each project's pages
        self.pages: dict[Path, PageFile] = {}
        self.last_shown: Path | None = None

    def file_for(self, session: Session, name: str) -> Path:
        """In a folder that has the project's name, since that is all that an editor shows."""
        if self._folder is None or not self._folder.is_dir():
            self._folder = Path(os.path.realpath(tempfile.mkdtemp(prefix="waypost-")))
        own = Path(str(len(self._projects) + 1), session.root.name)
        folder = self._folder / self._projects.setdefault(session.root, own)
        if folder not in self._notes:
            self._notes[folder] = note_pages(session.layout, folder)
        return folder / name

    def write(self, file: Path, written: PageFile) -> None:
        before, self.pages[file] = self.pages.get(file), written
        text = written.text
        if before and before.text == text and file.exists():
            return
        _unlock(file)
        write_atomically(file, f"{text.rstrip()}\n".encode(errors="replace"), sync=False)
        file.chmod(0o400)

    def remove(self) -> None:
        for file in self.pages:
            _unlock(file)
        if self._folder:
            shutil.rmtree(self._folder, ignore_errors=True)
        for note in filter(None, self._notes.values()):
            note.unlink(missing_ok=True)


def _unlock(file: Path) -> None:
    """Windows neither replaces nor deletes a read-only file."""
    with suppress(OSError):
        file.chmod(0o600)
