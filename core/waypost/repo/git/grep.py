"""Which files hold some words, from `git grep`."""

import os
from collections.abc import Collection

from waypost.repo.git.command import Git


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
