"""Which files differ from a commit, found without letting git compare the work tree.

`git status` and `git diff` would run the repository's clean filters.
"""

import os
import re
from hashlib import new as new_hash

from waypost.repo.git.blobs import commit_named, staged_paths
from waypost.repo.git.command import GitError
from waypost.repo.layout import FOLDER
from waypost.repo.worktree import Worktree

_INDEX_ENTRY = (
    rb"(\S) (\d+) (\w+) \d\t([^\0]*)\0  ctime: .*\n  mtime: (\d+):(\d+)\n.*\n.*\n  size: (\d+)"
)
_MAINLINES = ("origin/HEAD", "origin/main", "origin/master", "main", "master")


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
    bases = (tree.git.ask("merge-base", "HEAD", name) for name in _MAINLINES)
    try:
        return set(changed_paths(tree, next(filter(None, bases), "HEAD")))
    except GitError:
        return set()


def _unstaged(tree: Worktree) -> list[str]:
    changed = []
    listing = tree.git.run("ls-files", "-z", "-t", "--stage", "--debug")
    for tag, mode, blob, name, seconds, nanos, size in re.findall(_INDEX_ENTRY, listing):
        if tag == b"S" or not mode.startswith(b"100"):
            continue  # outside a sparse checkout; or a link or submodule
        path = os.fsdecode(name)
        try:
            status = os.lstat(os.path.join(tree.root, path))
        except OSError:
            changed.append(path)
            continue
        as_staged = (int(seconds) * 10**9 + int(nanos), int(size))
        if (status.st_mtime_ns, status.st_size) != as_staged and not _holds(tree, path, blob):
            changed.append(path)
    return changed


def _holds(tree: Worktree, path: str, blob: bytes) -> bool:
    data = tree.read_bytes(path) or b""
    algorithm = "sha1" if len(blob) == 40 else "sha256"
    return any(
        new_hash(algorithm, b"blob %d\0%b" % (len(form), form)).hexdigest() == blob.decode()
        for form in (data, data.replace(b"\r\n", b"\n"))
    )
