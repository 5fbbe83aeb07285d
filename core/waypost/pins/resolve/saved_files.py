"""Files as they are saved, read again only when they change."""

from typing import NamedTuple

from waypost.files import stable_stamp, stamp
from waypost.repo.worktree import Worktree
from waypost.text.digests import blob_id
from waypost.text.source import SourceText

_REMEMBERED_CHARS = 8_000_000


class SavedFile(NamedTuple):
    """A file as it is on disk.

    `text` and `blob` are empty for a file that is missing, binary or too large.
    """

    path: str
    exists: bool
    text: str = ""
    blob: str = ""
    lines: int = 0

    def source(self) -> SourceText:
        return SourceText(self.path, self.text)


class SavedFiles:
    def __init__(self, tree: Worktree) -> None:
        self._tree = tree
        self._known: dict[str, tuple[int, SavedFile]] = {}
        self._chars = 0

    def __getitem__(self, path: str) -> SavedFile:
        file = f"{self._tree.root}/{path}"
        known = self._known.get(path)
        if known and known[0] == stamp(file):
            return known[1]
        before, source = stable_stamp(file), self._tree.read(path)
        if source is None:
            return SavedFile(path, self._tree.exists(path))
        text = source.text
        lines = text.count("\n")
        if text and not text.endswith("\n"):
            lines += 1
        saved = SavedFile(path, True, text, blob_id(text), lines)
        self._chars += len(text) - (len(known[1].text) if known else 0)
        if self._chars > _REMEMBERED_CHARS:
            self._known, self._chars = {}, len(text)
        self._known[path] = (before, saved)
        return saved
