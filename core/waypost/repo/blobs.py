"""Files as they were and as they are: uncommitted, staged, or since a commit."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from waypost.repo.git.command import Git, GitError
from waypost.repo.worktree import Worktree, source_text
from waypost.text.source import SourceText

# Bounds the blobs in memory at once.
_BATCH = 200


class FileEdit(NamedTuple):
    """One file. A side on which it is missing, binary or too large has no text."""

    before: SourceText
    after: SourceText

    @classmethod
    def of(cls, path: str, before: bytes | None, after: bytes | None) -> "FileEdit":
        nothing = SourceText(path, "")
        return cls(source_text(path, before) or nothing, source_text(path, after) or nothing)

    @property
    def path(self) -> str:
        return self.after.path


def committed(git: Git, commit: str | None, paths: Iterable[str]) -> dict[str, bytes]:
    """The content that a commit has for the paths."""
    names = {f"{commit}:{path}": path for path in paths} if commit else {}
    return {names[name]: data for name, data in git.blobs(names).items()}


def worktree_edits(tree: Worktree, commit: str | None, paths: list[str]) -> Iterator[FileEdit]:
    """The edits from a commit to the files on disk. With no commit, every file is new."""
    for batch in _batches(paths):
        old = committed(tree.git, commit, batch)
        yield from (FileEdit.of(path, old.get(path), tree.read_bytes(path)) for path in batch)


def staged_edits(git: Git, commit: str | None, paths: list[str]) -> Iterator[FileEdit]:
    """The edits from a commit to git's index."""
    for batch in _batches(paths):
        old, new = committed(git, commit, batch), committed(git, ":0", batch)
        yield from (FileEdit.of(path, old.get(path), new.get(path)) for path in batch)


def _batches(paths: list[str]) -> Iterator[list[str]]:
    return (paths[start : start + _BATCH] for start in range(0, len(paths), _BATCH))


def text_at(revision: str, path: str, tree: Worktree) -> SourceText | None:
    """A file as it was at a revision.

    None if this clone lacks the revision, or the file is not in it.
    """
    if not re.fullmatch(r"\w[\w./-]*", revision) or tree.ignore.ignores(path):
        return None
    name = f"{revision}:{path}"
    try:
        return source_text(path, tree.git.blobs([name]).get(name))
    except GitError:
        return None
