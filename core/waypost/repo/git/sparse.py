"""The files that a sparse checkout leaves out, read from git instead."""

import os
from collections.abc import Collection, Mapping
from functools import cached_property, lru_cache
from pathlib import Path

from waypost import limits
from waypost.errors import Hint
from waypost.files import stable_stamp, stamp
from waypost.layout import git_dir_of
from waypost.repo.git.command import Git, GitError

SPARSE = "outside the sparse checkout"


def left_out(git: Git, *paths: str) -> dict[str, str]:
    """Each such file's blob, among the given files and folders or among all."""
    if not is_sparse(git.root):
        return {}
    try:
        listed = git.paths("ls-files", "-z", "-t", "--stage", "--", *paths)
    except GitError:
        return {}
    entries = (entry.split("\t", 1) for entry in listed if entry.startswith("S 100"))
    return {path: head.split()[2] for head, path in entries if not os.path.lexists(git.root / path)}


def left_out_file(root: Path, path: str) -> bytes | None:
    """One of Waypost's own small files, which is not on disk. It spares reading git's index."""
    if os.path.lexists(root / path) or not is_sparse(root):
        return None
    return _committed(root, path, stamp(index_file(root)))


@lru_cache(maxsize=16)
def _committed(root: Path, path: str, _index_stamp: int) -> bytes | None:
    return _contents(Git(root), [f"HEAD:{path}"]).get(f"HEAD:{path}")


def _contents(git: Git, names: Collection[str]) -> dict[str, bytes]:
    try:
        return git.blobs(names, limits.SOURCE_BYTES)
    except GitError:  # a partial clone has not fetched them
        return {}


def is_sparse(root: Path) -> bool:
    return any(map(os.path.exists, sparse_files(root)[:1]))


def index_file(root: Path) -> Path:
    return sparse_files(root)[1]


def sparse_files(root: Path) -> list[Path]:
    """Git's files that say what is left out: its rules, and its index."""
    git_dir = git_dir_of(root)
    return [git_dir / "info/sparse-checkout", git_dir / "index"] if git_dir else []


def sparse_stamps(root: Path) -> dict[str, int]:
    """What changes whenever the left-out files may have."""
    files = sparse_files(root)[: 2 if is_sparse(root) else 1]
    return {str(file): stable_stamp(file) for file in files}


class LeftOut:
    """Some folders' left-out files. The first that is asked for reads them all."""

    def __init__(self, git: Git, blobs: Mapping[str, str]) -> None:
        self._git = git
        self.blobs = blobs

    def entries(self, folder: str) -> dict[str, bool]:
        """The names directly in a folder, and whether each is a folder."""
        prefix = "" if folder == "." else f"{folder}/"
        below = (path.removeprefix(prefix) for path in self.blobs if path.startswith(prefix))
        return {rest.partition("/")[0]: "/" in rest for rest in below}

    def read(self, path: str) -> bytes | None:
        return self._contents.get(self.blobs[path]) if path in self.blobs else None

    @cached_property
    def _contents(self) -> dict[str, bytes]:
        return _contents(self._git, self.blobs.values())


def checkout_hint(folder: str) -> Hint:
    return Hint(f"Run `git sparse-checkout add {folder}`.")
