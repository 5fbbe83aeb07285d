"""Documents that the server writes for an editor to open, in a folder outside every work tree."""

import os
import shutil
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from waypost.repo.files import write_atomically
from waypost_server.lsp.session import Session


class Page(NamedTuple):
    """A document, and the record that the text from each of some lines on is about."""

    text: str
    ids: Mapping[int, str] = {}
    suffix: str = ".md"

    def id_at(self, line: int) -> str | None:
        return self.ids.get(max((start for start in self.ids if start <= line), default=0))


class Scratch:
    """The folder of pages that the server has written.

    The folder is private, and goes with the server: a page may show a private record.
    """

    def __init__(self) -> None:
        self._folder: Path | None = None
        self._projects: dict[Path, Path] = {}
        self.pages: dict[Path, tuple[Session, Page]] = {}

    def write(self, session: Session, name: str, page: Page) -> Path:
        if self._folder is None or not self._folder.is_dir():
            self._folder = Path(os.path.realpath(tempfile.mkdtemp(prefix="waypost-")))
        number = len(self._projects) + 1
        folder = self._projects.setdefault(session.root, Path("" if number == 1 else str(number)))
        file = self._folder / folder / (name + page.suffix)
        write_atomically(file, f"{page.text.rstrip()}\n".encode(errors="replace"), sync=False)
        self.pages[file] = session, page
        return file

    def remove(self) -> None:
        if self._folder:
            shutil.rmtree(self._folder, ignore_errors=True)
