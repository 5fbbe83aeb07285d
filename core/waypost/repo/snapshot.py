"""The stamp of every file in the tree, to learn what really changed whatever events say."""

import os
from collections.abc import Iterable

from waypost.repo.files import MISSING, stamp
from waypost.repo.layout import FOLDER
from waypost.repo.worktree import Worktree


class Snapshot:
    def __init__(self, tree: Worktree) -> None:
        self._tree = tree
        self._prefix = os.path.join(tree.root, "")
        self._stamps: dict[str, int] = {}
        self._untracked: set[str] = set()  # had events, yet git ignores them
        self.folders: frozenset[str] = frozenset()
        self.reconcile()

    def reconcile(self) -> dict[str, int]:
        """List the tree again. Returns each changed path with its stamp."""
        before = self._stamps
        self._stamps = {path: stamp(self._prefix + path) for path in self._tree.paths()}
        folders = {""}
        for path in self._stamps:
            while (path := path.rpartition("/")[0]) not in folders:
                folders.add(path)
        self.folders = frozenset(os.path.normpath(self._prefix + folder) for folder in folders)
        gone = {p: MISSING for p in before.keys() - self._stamps.keys() if before[p] != MISSING}
        gone = {p: now for p, now in gone.items() if not os.path.lexists(self._prefix + p)}
        return gone | {p: now for p, now in self._stamps.items() if before.get(p, MISSING) != now}

    def look_at(self, files: Iterable[str]) -> dict[str, int]:
        """The same for absolute paths that had events. One that is new means listing again."""
        paths = {file.removeprefix(self._prefix).replace(os.sep, "/") for file in files}
        unknown = set(filter(self._may_be_new, paths))
        if unknown:
            changed = self.reconcile()
            files_only = (p for p in unknown if not os.path.isdir(self._prefix + p))
            self._untracked |= set(files_only) - self._stamps.keys()
            return changed
        now = {path: stamp(self._prefix + path) for path in paths & self._stamps.keys()}
        changed = {path: found for path, found in now.items() if self._stamps[path] != found}
        self._stamps |= changed
        return changed

    def _may_be_new(self, path: str) -> bool:
        if path in self._stamps or path in self._untracked or path.startswith(FOLDER):
            return False
        file = os.path.normpath(self._prefix + path)
        if file in self.folders:
            return not os.path.isdir(file)  # moved away, and its files with it
        name = f"{path}/" if os.path.isdir(file) else path
        return os.path.lexists(file) and not self._tree.ignore.ignores(name)
