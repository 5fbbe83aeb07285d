"""Which files hold some words, from `git grep`."""

import os
from collections.abc import Collection, Iterator
from contextlib import suppress

from waypost.repo.git.command import Git, GitError
from waypost.repo.git.sparse import is_sparse

_PLAIN = ("--no-textconv", "--no-recurse-submodules", "--no-color", "-I")


def files_with(git: Git, commit: str, words: Collection[str], *within: str) -> list[str]:
    """The text files of a commit that hold every one of the words."""
    found = _grep(git, words, "--all-match", commit, "--", *within)
    return [name.removeprefix(f"{commit}:") for name in found]


def tracked_with_any(git: Git, words: Collection[str]) -> list[str]:
    """Searches the disk, which takes half the time of searching a commit."""
    return _grep(git, words, "--")


def _grep(git: Git, words: Collection[str], *more: str) -> list[str]:
    if not words:
        return []
    flags = (*_PLAIN, "-l", "-z", "-F")
    with git.stream("grep", *flags, *(f"-e{word}" for word in words), *more) as listing:
        return os.fsdecode(listing.read()).split("\0")[:-1]


def words_matching(git: Git, pattern: str, folder: str) -> list[str]:
    """Each match of an extended regular expression in the folder's files, staged or on disk."""
    flags = ("-o", "-h", "-w")
    return [
        word for listing in _everywhere(git, pattern, folder, *flags) for word in listing.split()
    ]


def files_matching(git: Git, pattern: str, folder: str) -> list[str]:
    listings = _everywhere(git, pattern, folder, "-l", "-z")
    return [path for listing in listings for path in listing.split("\0")[:-1]]


def _everywhere(git: Git, pattern: str, folder: str, *flags: str) -> Iterator[str]:
    """A sparse checkout has some files only in git's index."""
    for where in ("--untracked", "--cached")[: 1 + is_sparse(git.root)] if git.present else ():
        search = ("grep", *_PLAIN, *flags, where, "-E", f"-e{pattern}", "--", folder)
        with suppress(GitError), git.stream(*search) as listing:
            yield os.fsdecode(listing.read())


def whole_words(git: Git, words: Collection[str]) -> list[tuple[str, str]]:
    """Each tracked file that has one of the words, with that word."""
    wanted = [f"-e{word}" for word in sorted(words)]
    with suppress(GitError):  # also when nothing matches
        lines = (
            os.fsdecode(git.run("grep", *_PLAIN, "-owFz", *wanted)).split("\n") if wanted else []
        )
        return [line.partition("\0")[::2] for line in dict.fromkeys(lines) if line]
    return []
