"""Which files git ignores, and so would never hand to anyone else."""

import os
from collections.abc import Collection
from functools import cached_property
from itertools import accumulate

from waypost.privacy.display import one_line
from waypost.repo.git.command import Git, GitError


class GitIgnored:
    """The files and folders on disk that git leaves out. Make one for each piece of work.

    If git cannot tell, it raises: a file is never taken for shared on a guess.
    """

    def __init__(self, git: Git) -> None:
        self._git = git
        self._inner: dict[str, GitIgnored | None] = {}

    def __contains__(self, path: str) -> bool:
        if not self._git.present:
            return False
        path = path.rstrip("/")
        folders = list(accumulate(f"{name}/" for name in path.split("/")))
        if path in self.listed or not self.listed.isdisjoint(folders):
            return True
        for folder in folders[:-1]:
            if inner := self._repository_at(folder):
                return not self._is_submodule(folder) or path.removeprefix(folder) in inner
        return False

    @cached_property
    def listed(self) -> frozenset[str]:
        """A folder stands for all that it holds, and ends with a slash."""
        if not self._git.present:
            return frozenset()
        flags = ("-z", "--others", "--ignored", "--exclude-standard", "--directory")
        return frozenset(self._git.paths("ls-files", *flags))

    def _repository_at(self, folder: str) -> "GitIgnored | None":
        if folder not in self._inner:
            root = self._git.root / folder
            self._inner[folder] = GitIgnored(Git(root)) if os.path.lexists(root / ".git") else None
        return self._inner[folder]

    def _is_submodule(self, folder: str) -> bool:
        return folder in self._submodules

    @cached_property
    def _submodules(self) -> frozenset[str]:
        return submodules(self._git)


def submodules(git: Git) -> frozenset[str]:
    """The folder of each, with a slash at its end."""
    entries = git.paths("ls-files", "-z", "--stage")
    return frozenset(e.partition("\t")[2] + "/" for e in entries if e.startswith("160000"))


def ignoring_rules(git: Git, paths: Collection[str]) -> dict[str, str]:
    """The rule that ignores each path, if one does: "`env*` at .gitignore:2"."""
    if not (git.present and paths):
        return {}
    request = b"".join(os.fsencode(f"./{path}") + b"\0" for path in paths)
    try:
        reply = git.run("--no-literal-pathspecs", "check-ignore", "-zv", "--stdin", stdin=request)
    except GitError:  # also when none is ignored
        return {}
    fields = iter(os.fsdecode(reply).split("\0")[:-1])
    return {
        path.removeprefix("./"): one_line(f"`{pattern}` at {file}:{line}")
        for file, line, pattern, path in zip(fields, fields, fields, fields, strict=True)
        if not pattern.startswith("!")
    }
