"""Which files differ from a commit, found without running a program that the repository names.

`git status` and `git diff` would run its clean filters.
"""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from hashlib import new as new_hash
from typing import NamedTuple

from waypost.layout import FOLDER
from waypost.repo.blobs import CONFLICT, Blob, blobs_at
from waypost.repo.git.command import Git, GitError
from waypost.repo.git.refs import MAINLINES, commit_named
from waypost.repo.worktree import Worktree

ON_DISK = Blob("disk", "")
_PATTERNS = "--no-literal-pathspecs"  # `within` is Waypost's own pathspecs, and never a person's
_RAW_ENTRY = r":(\d+) (\d+) (\w+) (\w+) (\w+)\0([^\0]*)\0"
# Of a submodule only the commit is compared: to look further, git would run `status` in it.
_RAW = ("--raw", "-z", "--no-renames", "--no-abbrev", "--ignore-submodules=dirty")


class Versions(NamedTuple):
    """Where a file's two sides are. None where it is absent."""

    old: Blob | None
    new: Blob | None


def between(git: Git, base: str | None, tip: str) -> dict[str, Versions]:
    if base is None:
        return {path: Versions(None, blob) for path, blob in blobs_at(git, tip).items()}
    return dict(_raw(git.run("diff-tree", "-r", *_RAW, base, tip, "--")))


def staged(git: Git, base: str | None, within: Sequence[str] = ()) -> dict[str, Versions]:
    base = base or git.run("hash-object", "-t", "tree", "--stdin").decode().strip()
    return dict(_raw(git.run(_PATTERNS, "diff-index", "--cached", *_RAW, base, "--", *within)))


def on_disk(tree: Worktree, base: str | None, within: Sequence[str] = ()) -> dict[str, Versions]:
    """Staged or not, new files included. What a sparse checkout leaves out is in git's index."""
    found = staged(tree.git, base, within)
    for path, (old, new) in found.items():
        if new and not new.is_submodule and os.path.lexists(tree.root / path):
            found[path] = Versions(old, ON_DISK)
    others = tree.git.paths(_PATTERNS, "ls-files", "-z", "--others", "--exclude-standard", *within)
    untracked = ((path, Versions(None, None)) for path in others if not path.endswith("/"))
    for path, (indexed, new) in (*_unstaged(tree, within), *untracked):
        old = found[path].old if path in found else indexed
        found[path] = Versions(old, new if new and new.is_submodule else ON_DISK)
    return found


def changed_paths(tree: Worktree, since: str = "HEAD", within: Sequence[str] = ()) -> list[str]:
    """Files added, edited or deleted since a commit, staged or not, new ones included. Sorted.

    A file that was changed and then changed back in the work tree alone may be among them.
    """
    found = on_disk(tree, commit_named(tree.git, since), within) if tree.git.present else {}
    files = (p for p, sides in found.items() if not any(s and s.is_submodule for s in sides))
    return sorted(path for path in files if not tree.ignore.ignores(path))


def changed_code(tree: Worktree, since: str = "HEAD") -> list[str]:
    """`changed_paths` without Waypost's own files. Empty where git cannot tell."""
    try:
        return changed_paths(tree, since, [f":(exclude){FOLDER}*"])  # git need look at no card
    except GitError:
        return []


def branch_paths(tree: Worktree) -> set[str]:
    """What this branch has changed since it left the main line, committed or not."""
    bases = (tree.git.ask("merge-base", "HEAD", name) for name in MAINLINES)
    try:
        return set(changed_paths(tree, next(filter(None, bases), "HEAD")))
    except GitError:
        return set()


def filtered(git: Git, paths: Iterable[str]) -> set[str]:
    """Those of the paths that git stores through a program, such as git-crypt."""
    if not (filters := _filters(git)):
        return set()
    request = b"".join(os.fsencode(path) + b"\0" for path in paths)
    fields = os.fsdecode(git.run("check-attr", "-z", "--stdin", "filter", stdin=request)).split(
        "\0"
    )
    pairs = zip(fields[::3], fields[2::3], strict=False)
    return {path for path, name in pairs if f"filter.{name}" in filters}


def _raw(listing: bytes) -> Iterator[tuple[str, Versions]]:
    for old_mode, new_mode, old_id, new_id, status, path in re.findall(
        _RAW_ENTRY, os.fsdecode(listing)
    ):
        old = Blob(old_mode, old_id) if int(old_mode) else None
        new = Blob(new_mode, new_id) if int(new_mode) else None
        yield path, Versions(old, CONFLICT if status == "U" else new)


def _unstaged(tree: Worktree, within: Sequence[str]) -> Iterator[tuple[str, Versions]]:
    """Files that differ from git's index. Git names the suspects by their times and sizes."""
    options = _PATTERNS, *_without_filters(tree.git)
    for path, (old, new) in _raw(tree.git.run(*options, "diff-files", *_RAW, "--", *within)):
        is_link = old and new and old.is_link and new.is_link
        if not (is_link or (old and _holds(tree, path, old.id))):
            yield path, Versions(old, new)


def _filters(git: Git) -> list[str]:
    keys = git.ask("config", "--name-only", "--get-regexp", r"^filter\.") or ""
    return sorted({key.rpartition(".")[0] for key in keys.split("\n") if key})


def _without_filters(git: Git) -> list[str]:
    """Options that turn off every filter. Git would run one on a file as new as its index."""
    filters = _filters(git)
    if odd := [name for name in filters if "=" in name or not name.isprintable()]:
        message = f"Cannot turn off git's {odd[0][:60]!r}."
        raise GitError("git-failed", message, "Rename it in the repository's config.")
    settings = ("clean=", "process=", "required=false")
    return [word for name in filters for each in settings for word in ("-c", f"{name}.{each}")]


def _holds(tree: Worktree, path: str, blob: str) -> bool:
    data = tree.read_bytes(path)
    if data is None:
        return False
    algorithm = "sha1" if len(blob) == 40 else "sha256"
    return any(
        new_hash(algorithm, b"blob %d\0%b" % (len(form), form)).hexdigest() == blob
        for form in (data, data.replace(b"\r\n", b"\n"))
    )


def staged_paths(git: Git, commit: str | None) -> list[str]:
    return list(staged(git, commit))
