"""Scopes that match no file: which did once, and what they should be now."""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import islice
from posixpath import basename

from waypost.errors import Notice, flag_hint, notice
from waypost.privacy.globs import scope_regex
from waypost.records.index.schema import literal_folder
from waypost.repo.git.refs import commit_named
from waypost.repo.git.versions import Versions
from waypost.repo.worktree import Worktree
from waypost.store.cache import Cache
from waypost.values.record import Entry, Flag, FlagCode, Record

# Most scopes match one of the first files in their folder, which saves listing the project.
_FILES_GLANCED_AT = 200
_FILES_TRACED = 50


class Scopes:
    """Remembers its answers, so make one for each piece of work."""

    def __init__(self, tree: Worktree, cache: Cache) -> None:
        self._tree = tree
        self._cache = cache
        self._versions = Versions(tree.git)
        self._empty: dict[str, bool] = {}

    def flags(self, entry: Entry) -> Iterator[Flag]:
        if not any(map(self.is_empty, entry.record.scope, entry.scope_regex)):
            return
        for glob, successor in self.outdated(entry.record).items():
            advice = f", and is probably `{successor}` now" if successor else ""
            message = f"its scope `{glob}` no longer matches any file{advice}"
            yield Flag(FlagCode.SCOPE_EMPTY, message)

    def warnings(self, id: str, globs: Iterable[str]) -> list[Notice]:
        step = flag_hint(
            f"Write it from the project's root, with `waypost edit {id} --scope GLOB`."
        )
        empty = filter(self.is_empty, globs)
        return [notice(f"The scope `{glob}` of {id} matches no file.", step) for glob in empty]

    def outdated(self, record: Record) -> dict[str, str | None]:
        """Each glob whose files are gone, with its likely successor.

        A glob that never matched is left out: it may be meant for files to come.
        """
        found = {}
        for glob in filter(self.is_empty, record.scope):
            commit, files = self._last_matched(glob)
            if files:
                found[glob] = self._successor(glob, commit, files)
        return found

    def is_empty(self, glob: str, regex: str = "") -> bool:
        """The index has each glob's `regex`, and working one out is a slow import."""
        if glob not in self._empty:
            matches = re.compile(regex or scope_regex(glob)).match
            near = islice(self._files_in(literal_folder(glob)), _FILES_GLANCED_AT)
            self._empty[glob] = not (
                any(map(matches, near)) or self._matches_anywhere(glob, matches)
            )
        return self._empty[glob]

    def _matches_anywhere(self, glob: str, matches: Callable[[str], object]) -> bool:
        """A file that matched is remembered, so that the project is listed only when it goes."""
        name = f"scope match {glob}"
        if (known := self._cache.get(name)) and self._tree.exists(known):
            return True
        if found := next(filter(self._tree.exists, filter(matches, self._paths)), None):
            self._cache.update({name: found})
        if found or any(map(matches, self._versions.left_out)):
            return True
        return f"{literal_folder(glob)}/".startswith(self._versions.absent_submodules)

    def _files_in(self, top: str) -> Iterator[str]:
        if top and self._tree.file(top) is None:  # outside the project
            return
        for folder, folders, names in os.walk(self._tree.root / top):
            prefix = os.path.relpath(folder, self._tree.root).replace(os.sep, "/") + "/"
            prefix = prefix.removeprefix("./")
            folders[:] = sorted(
                f for f in folders if not self._tree.ignore.ignores(f"{prefix}{f}/")
            )
            yield from (prefix + name for name in names)

    @cached_property
    def _paths(self) -> list[str]:
        return self._tree.paths()

    @cached_property
    def _head(self) -> str | None:
        return commit_named(self._tree.git, "HEAD") if self._tree.git.present else None

    def _last_matched(self, glob: str) -> tuple[str, list[str]]:
        """The last commit in which the glob matched, and some of its files then."""

        def search() -> tuple[str, list[str]]:
            matches = re.compile(scope_regex(glob)).match
            for commit, paths in self._versions.files_then():
                if files := list(islice(filter(matches, paths), _FILES_TRACED)):
                    return commit, files
            return "", []

        return self._cache.remember(f"scope {glob}", self._head, search) if self._head else ("", [])

    def _successor(self, glob: str, commit: str, files: list[str]) -> str | None:
        """The glob for where most of its files went, if they went together."""
        old = {basename(path): path for path in files}
        namesakes = [path for path in self._paths if basename(path) in old]
        older = self._versions.ids(f"{commit}:{path}" for path in namesakes)
        moves = [(old[basename(new)], new) for new in namesakes if f"{commit}:{new}" not in older]
        if len(files) == 1 and not moves:
            moves = [(files[0], new) for new in [self._versions.renamed(files[0])] if new]
        votes = Counter(_moved_glob(glob, *move) for move in moves)
        for successor, count in votes.most_common(1):
            if successor and 2 * count >= len(old) and not self.is_empty(successor):
                return successor
        return None


def _moved_glob(glob: str, old: str, new: str) -> str | None:
    """The glob, moved as one of its files was. None if the move is not in its literal start."""
    before, after = old.split("/"), new.split("/")
    while len(before) > 1 and len(after) > 1 and before[-1] == after[-1]:
        del before[-1], after[-1]
    start, rooted = "/".join(before), glob.removeprefix("./").removeprefix("/")
    if not f"{rooted}/".startswith(f"{start}/"):
        return None
    return "/".join(after) + rooted.removeprefix(start)
