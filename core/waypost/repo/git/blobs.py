"""Files as they were and as they are: uncommitted, staged, or since a commit."""

import os
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from waypost.errors import InputError
from waypost.repo.git.command import Git
from waypost.repo.text.source import SourceText
from waypost.repo.worktree import Worktree, source_text

# Bounds the blobs in memory at once.
_BATCH = 200


class Edit(NamedTuple):
    """One file. A side on which it is missing, binary or too large has no text."""

    before: SourceText
    after: SourceText

    @classmethod
    def of(cls, path: str, before: bytes | None, after: bytes | None) -> "Edit":
        nothing = SourceText(path, "")
        return cls(source_text(path, before) or nothing, source_text(path, after) or nothing)

    @property
    def path(self) -> str:
        return self.after.path


def commit_named(git: Git, revision: str) -> str | None:
    return git.ask("rev-parse", "--quiet", "--verify", "--end-of-options", f"{revision}^{{commit}}")


def fork_point(git: Git, revision: str) -> str:
    """Where HEAD left the revision, so that what others did there since is not counted."""
    commit = commit_named(git, revision)
    if commit is None:
        advice = "Check its name; in a shallow clone, fetch it first."
        raise InputError("unknown-revision", f'No commit "{revision[:200]}". {advice}')
    return git.ask("merge-base", commit, "HEAD") or commit


def committed(git: Git, commit: str | None, paths: Iterable[str]) -> dict[str, bytes]:
    """The content that a commit has for the paths."""
    names = {f"{commit}:{path}": path for path in paths} if commit else {}
    return {names[name]: data for name, data in git.blobs(names).items()}


def worktree_edits(tree: Worktree, commit: str | None, paths: list[str]) -> Iterator[Edit]:
    """From a commit to the files on disk. With no commit, every file is new."""
    for batch in _batches(paths):
        old = committed(tree.git, commit, batch)
        yield from (Edit.of(path, old.get(path), tree.read_bytes(path)) for path in batch)


def staged_paths(git: Git, commit: str | None) -> list[str]:
    if commit is None:
        return git.paths("ls-files", "-z")
    flags = ("--cached", "--name-only", "--no-renames", "--ignore-submodules", "-z")
    return git.paths("diff-index", *flags, commit, "--")


def staged_edits(git: Git, commit: str | None, paths: list[str]) -> Iterator[Edit]:
    """From a commit to git's index."""
    for batch in _batches(paths):
        old, new = committed(git, commit, batch), committed(git, ":0", batch)
        yield from (Edit.of(path, old.get(path), new.get(path)) for path in batch)


def files_with(git: Git, commit: str, words: Collection[str]) -> list[str]:
    """The text files of a commit that hold every one of the words."""
    return [name.removeprefix(f"{commit}:") for name in _grep(git, words, "--all-match", commit)]


def tracked_with_any(git: Git, words: Collection[str]) -> list[str]:
    """Searches the disk, which takes half the time of searching a commit."""
    return _grep(git, words)


def _grep(git: Git, words: Collection[str], *more: str) -> list[str]:
    if not words:
        return []
    flags = ("--no-textconv", "--no-recurse-submodules", "--no-color", "-l", "-z", "-F", "-I")
    with git.stream("grep", *flags, *(f"-e{word}" for word in words), *more, "--") as listing:
        return os.fsdecode(listing.read()).split("\0")[:-1]


def _batches(paths: list[str]) -> Iterator[list[str]]:
    return (paths[start : start + _BATCH] for start in range(0, len(paths), _BATCH))
