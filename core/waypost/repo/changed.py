"""Which files differ from a commit, found without running a program that the repository names.

`git status` and `git diff` would run its clean filters.
"""

import os
import re
from hashlib import new as new_hash

from waypost.layout import FOLDER
from waypost.repo.git.command import Git, GitError
from waypost.repo.git.refs import MAINLINES, commit_named
from waypost.repo.worktree import Worktree

_RAW_ENTRY = rb":(\d+) \d+ (\w+) \w+ \w+\0([^\0]*)\0"


def changed_paths(tree: Worktree, since: str = "HEAD") -> list[str]:
    """Files added, edited or deleted since a commit, staged or not, new ones included. Sorted.

    A file that was changed and then changed back in the work tree alone may be among them.
    """
    git = tree.git
    if not git.present:
        return []
    paths = {*git.paths("ls-files", "-z", "--others", "--exclude-standard"), *_unstaged(tree)}
    paths.update(staged_paths(git, commit_named(git, since)))
    return sorted(p for p in paths if not p.endswith("/") and not tree.ignore.ignores(p))


def changed_code(tree: Worktree, since: str = "HEAD") -> list[str]:
    """`changed_paths` without Waypost's own files. Empty where git cannot tell."""
    try:
        return [path for path in changed_paths(tree, since) if not path.startswith(FOLDER)]
    except GitError:
        return []


def branch_paths(tree: Worktree) -> set[str]:
    """What this branch has changed since it left the main line, committed or not."""
    bases = (tree.git.ask("merge-base", "HEAD", name) for name in MAINLINES)
    try:
        return set(changed_paths(tree, next(filter(None, bases), "HEAD")))
    except GitError:
        return set()


def _unstaged(tree: Worktree) -> list[str]:
    """Files that differ from git's index. Git names the suspects by their times and sizes."""
    options = _without_filters(tree.git)
    listing = tree.git.run(*options, "diff-files", "--raw", "-z", "--ignore-submodules")
    suspects = (
        (os.fsdecode(name), blob)
        for mode, blob, name in re.findall(_RAW_ENTRY, listing)
        if not mode.startswith((b"120", b"160"))  # a link or a submodule
    )
    return [path for path, blob in suspects if not _holds(tree, path, blob)]


def _without_filters(git: Git) -> list[str]:
    """Options that turn off every filter. Git would run one on a file as new as its index."""
    keys = git.ask("config", "--name-only", "--get-regexp", r"^filter\.") or ""
    filters = sorted({key.rpartition(".")[0] for key in keys.split("\n") if key})
    if odd := [name for name in filters if "=" in name or not name.isprintable()]:
        message = f"Cannot turn off git's {odd[0][:60]!r}."
        raise GitError("git-failed", message, "Rename it in the repository's config.")
    settings = ("clean=", "process=", "required=false")
    return [word for name in filters for each in settings for word in ("-c", f"{name}.{each}")]


def _holds(tree: Worktree, path: str, blob: bytes) -> bool:
    data = tree.read_bytes(path)
    if data is None:
        return False
    algorithm = "sha1" if len(blob) == 40 else "sha256"
    return any(
        new_hash(algorithm, b"blob %d\0%b" % (len(form), form)).hexdigest() == blob.decode()
        for form in (data, data.replace(b"\r\n", b"\n"))
    )


def staged_paths(git: Git, commit: str | None) -> list[str]:
    if commit is None:
        return git.paths("ls-files", "-z")
    flags = ("--cached", "--name-only", "--no-renames", "--ignore-submodules", "-z")
    return git.paths("diff-index", *flags, commit, "--")
