"""Watching the tree. An event only means "look again": stamps tell what really changed."""

import os
import threading
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from waypost.files import MISSING, stamp
from waypost.layout import FOLDER
from waypost.repo.worktree import Worktree

# A change is reported within this long. Idle, the loop costs under 0.2% of a core.
TICK_MS = 400
_STEP_MS = 100


def look_again(
    folders: Callable[[], frozenset[str]], stop: threading.Event
) -> Iterator[set[str] | None]:
    """Watch folders for changes.

    At least every tick, the paths that had events. None whenever some may have been missed. No
    watch is recursive, so an ignored folder costs nothing. When `folders` gives another set, the
    watch starts over.
    """
    import watchfiles

    while not stop.is_set():
        watched = folders()
        try:
            events = watchfiles.watch(
                *filter(os.path.isdir, watched),
                watch_filter=None,
                recursive=False,
                debounce=TICK_MS,
                step=_STEP_MS,
                rust_timeout=TICK_MS,
                yield_on_timeout=True,
                stop_event=stop,
                raise_interrupt=False,
            )
            for number, batch in enumerate(events):
                yield {path for _, path in batch} if number else None
                if folders() != watched:
                    break
        except (OSError, RuntimeError):
            # Out of watches, a folder gone, or a name that is not UTF-8: poll for a while.
            for number in range(12):
                if stop.wait(TICK_MS / 1000):
                    return
                yield set() if number else None


class FileChange(NamedTuple):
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

    def reconcile(self) -> dict[str, FileChange]:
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

    def look_at(self, files: Iterable[str]) -> dict[str, FileChange]:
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


def _changes(before: dict[str, int], now: dict[str, int]) -> dict[str, FileChange]:
    return {
        path: FileChange(old, new)
        for path, new in now.items()
        if (old := before.get(path, MISSING)) != new
    }
