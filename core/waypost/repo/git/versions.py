"""Earlier versions of files, as far as git has them. Without git there simply are none."""

import os
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from waypost import limits
from waypost.repo.git import sparse
from waypost.repo.git.command import SAFE_DIFF, Git, GitError
from waypost.repo.git.ignored import submodules

# Bounds the cost on a long history. Reading this many commits takes about a third of a second.
_MOST_COMMITS = 5_000
_MOST_PATHSPECS = 100
_MOST_RENAMES = 10


class Version(NamedTuple):
    blob: str
    commit: str  # the last that had it
    ended_by: str | None = None  # the commit that changed or removed it


class Versions:
    """Remembers its answers, so make one for each piece of work."""

    def __init__(self, git: Git) -> None:
        self._git = git
        self._versions: dict[str, list[Version]] = {}
        self._described: dict[str, tuple[str, int] | None] = {}
        self._renames: dict[Version, dict[str, str]] = {}

    def load(self, paths: Iterable[str]) -> None:
        """Look many paths up in one pass over the history."""
        wanted = sorted(set(paths) - self._versions.keys())
        if not wanted:
            return
        current = self.ids(f"HEAD:{path}" for path in wanted)
        for path in wanted:
            blob = current.get(f"HEAD:{path}")
            self._versions[path] = [Version(blob, "HEAD")] if blob else []
        self._load_earlier(set(wanted))

    def of(self, path: str) -> list[Version]:
        """A file's versions along the main line, newest first."""
        self.load([path])
        return self._versions[path]

    def ids(self, names: Iterable[str]) -> dict[str, str]:
        """The blob that each `REV:PATH` or short id names."""
        return {name: blob for name, (blob, _) in self._describe(names).items()}

    def contents(self, names: Iterable[str]) -> dict[str, bytes]:
        """The content of each blob that is within the size limit."""
        sizes = self._describe(names).items()
        try:
            return self._git.blobs(name for name, (_, size) in sizes if size <= limits.SOURCE_BYTES)
        except GitError:
            return {}

    def renamed(self, path: str) -> str | None:
        """Where the commits that removed a file put it, by git's own judgement."""
        for _ in range(_MOST_RENAMES):
            versions = self.of(path)
            if not versions:
                return None
            if versions[0].ended_by is None:
                return path
            path = self._renames_after(versions[0]._replace(blob="")).get(path, "")
            if not path:
                return None
        return None

    def last_files(self, folder: str) -> tuple[str, list[str]]:
        """The last commit that had the folder, and the paths in it then."""
        commit = "HEAD"
        if not (files := self.files(commit, folder)):
            removal = self._run("rev-list", "--first-parent", "-1", commit, "--", folder).strip()
            commit = f"{removal}^"
            files = self.files(commit, folder) if removal else []
        return commit, files

    def files(self, commit: str, folder: str) -> list[str]:
        return self._entries("ls-tree", "-r", "-z", "--name-only", commit, "--", f"{folder}/")

    def files_then(self) -> Iterator[tuple[str, list[str]]]:
        """HEAD with its files, then each earlier commit with those that were next removed."""
        yield "HEAD", self._committed
        yield from self._removed.items()

    @cached_property
    def _committed(self) -> list[str]:
        return self._entries("ls-tree", "-r", "-z", "--name-only", "HEAD")

    @cached_property
    def _removed(self) -> dict[str, list[str]]:
        removed: dict[str, list[str]] = {}
        for path, version in self._earlier("--diff-filter=D"):
            removed.setdefault(version.commit, []).append(path)
        return removed

    def changed_since(self, commit: str) -> list[str]:
        return self._entries("diff-tree", "-r", "-z", "--name-only", *SAFE_DIFF, commit, "HEAD")

    @cached_property
    def left_out(self) -> frozenset[str]:
        """The files that a sparse checkout does not have."""
        return frozenset(sparse.left_out(self._git))

    @cached_property
    def absent_submodules(self) -> tuple[str, ...]:
        """The folders of those that are not checked out, each with a slash at its end."""
        try:
            folders = submodules(self._git)
        except GitError:
            return ()
        return tuple(f for f in folders if not os.path.lexists(self._git.root / f / ".git"))

    @cached_property
    def _main_line(self) -> dict[str, str]:
        """Each commit's first parent."""
        listing = self._run("rev-list", "--first-parent", "--parents", f"-{_MOST_COMMITS}", "HEAD")
        return {ids[0]: ids[1] for ids in map(str.split, listing.splitlines()) if len(ids) > 1}

    def _load_earlier(self, paths: Collection[str]) -> None:
        only = sorted(paths) if len(paths) <= _MOST_PATHSPECS else []
        for path, version in self._earlier("--", *only):
            if path in paths:
                self._versions[path].append(version)

    def _earlier(self, *limits: str) -> Iterator[tuple[str, Version]]:
        """Each version of a file that the main line has changed or removed, newest first."""
        pairs = "".join(f"{commit} {parent}\n" for commit, parent in self._main_line.items())
        options = ("--stdin", "-r", "-z", "--raw", "--no-renames", *SAFE_DIFF)
        entries = iter(self._entries("diff-tree", *options, *limits, stdin=pairs))
        commit = ""
        for entry in entries:
            if not entry.startswith(":"):
                commit = entry
            elif (path := next(entries)) and (blob := entry.split()[2]).strip("0"):
                yield path, Version(blob, self._main_line[commit], commit)

    def _renames_after(self, version: Version) -> dict[str, str]:
        if version not in self._renames:
            options = ("-r", "-z", "-M", "--diff-filter=R", "--name-status", *SAFE_DIFF)
            entries = self._entries("diff-tree", *options, version.commit, version.ended_by or "")
            self._renames[version] = dict(zip(entries[1::3], entries[2::3], strict=True))
        return self._renames[version]

    def _describe(self, names: Iterable[str]) -> dict[str, tuple[str, int]]:
        asked = [name for name in dict.fromkeys(names) if name.isprintable()]
        wanted = [name for name in asked if name not in self._described]
        request = "".join(f"{name}\n" for name in wanted)
        reply = self._run("cat-file", "--batch-check", stdin=request) if wanted else ""
        rows = zip(wanted, map(str.split, reply.split("\n")), strict=False)
        self._described |= dict.fromkeys(wanted) | {
            name: (row[0], int(row[2]))
            for name, row in rows
            if len(row) == 3 and row[1] == "blob" and row[2].isdigit()
        }
        return {name: found for name in asked if (found := self._described[name])}

    def _entries(self, *args: str, stdin: str = "") -> list[str]:
        return self._run(*args, stdin=stdin).split("\0")[:-1]

    def _run(self, *args: str, stdin: str = "") -> str:
        try:
            return os.fsdecode(self._git.run(*args, stdin=os.fsencode(stdin)))
        except GitError:
            return ""
