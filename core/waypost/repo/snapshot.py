"""The stamp of every file in the tree, to learn what really changed whatever events say."""

import os
from collections.abc import Iterable
from typing import NamedTuple

from waypost.repo.files import MISSING, stamp
from waypost.repo.layout import FOLDER
from waypost.repo.worktree import Worktree


class Change(NamedTuple):
    """A file's stamp before and after. Either is `MISSING` where there was no file."""

    before: int
    now: int


class Snapshot:
    def __init__(self, tree: Worktree) -> None:
        self._tree = tree
        self._prefix = os.path.join(tree.root, "")
        self._stamps: dict[str, int] = {}
        self._untracked: set[str] = set()  # had events, yet git ignores them
        self.folders: frozenset[str] = frozenset()
        self.reconcile()

    def reconcile(self) -> dict[str, Change]:
        """List the tree again. Returns the change of each path that has one."""
        before = self._stamps
        self._stamps = {path: stamp(self._prefix + path) for path in self._tree.paths()}
        folders = {""}
        for path in self._stamps:
            while (path := path.rpartition("/")[0]) not in folders:
                folders.add(path)
        self.folders = frozenset(os.path.normpath(self._prefix + folder) for folder in folders)
        unlisted = before.keys() - self._stamps.keys()
        gone = {path: MISSING for path in unlisted if not os.path.lexists(self._prefix + path)}
        return _changes(before, gone | self._stamps)

    def look_at(self, files: Iterable[str]) -> dict[str, Change]:
        """The same for absolute paths that had events. One that is new means listing again."""
        paths = {file.removeprefix(self._prefix).replace(os.sep, "/") for file in files}
        unknown = set(filter(self._may_be_new, paths))
        if unknown:
            changed = self.reconcile()
            files_only = (p for p in unknown if not os.path.isdir(self._prefix + p))
            self._untracked |= set(files_only) - self._stamps.keys()
            return changed
        now = {path: stamp(self._prefix + path) for path in paths & self._stamps.keys()}
        changed = _changes(self._stamps, now)
        self._stamps |= now
        return changed

    def _may_be_new(self, path: str) -> bool:
        if path in self._stamps or path in self._untracked or path.startswith(FOLDER):
            return False
        file = os.path.normpath(self._prefix + path)
        if file in self.folders:
            return not os.path.isdir(file)  # moved away, and its files with it
        name = f"{path}/" if os.path.isdir(file) else path
        return os.path.lexists(file) and not self._tree.ignore.ignores(name)


def _changes(before: dict[str, int], now: dict[str, int]) -> dict[str, Change]:
    return {
        path: Change(old, new)
        for path, new in now.items()
        if (old := before.get(path, MISSING)) != new
    }
