"""Files as they are saved, read again only when they change."""

from typing import NamedTuple

from waypost.pins.anchor.header import blob_id
from waypost.repo.files import settled_stamp, stamp
from waypost.repo.text.source import SourceText
from waypost.repo.worktree import Worktree

_REMEMBERED_CHARS = 8_000_000


class Saved(NamedTuple):
    """`text` and `blob` are empty for a file that is missing, binary or too large."""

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
        self._known: dict[str, tuple[int, Saved]] = {}
        self._chars = 0

    def __getitem__(self, path: str) -> Saved:
        file = f"{self._tree.root}/{path}"
        known = self._known.get(path)
        if known and known[0] == stamp(file):
            return known[1]
        before, source = settled_stamp(file), self._tree.read(path)
        if source is None:
            return Saved(path, self._tree.exists(path))
        text = source.text
        lines = text.count("\n") + (text[-1:] not in "\n")
        saved = Saved(path, True, text, blob_id(text), lines)
        self._chars += len(text) - (len(known[1].text) if known else 0)
        if self._chars > _REMEMBERED_CHARS:
            self._known, self._chars = {}, len(text)
        self._known[path] = (before, saved)
        return saved
