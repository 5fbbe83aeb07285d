"""Files that history has deleted or renamed. All of it is plumbing, which no setting changes."""

import os
import re
from collections.abc import Collection, Iterable, Iterator
from itertools import accumulate
from typing import NamedTuple

from waypost.repo.git.command import SAFE_DIFF, Git
from waypost.repo.git.grep import files_with

_MOST_COMMITS = 5_000
_MOST_PATHSPECS = 100
_COMMIT_OR_DELETION = rb"([0-9a-f]{40,64})\0|D\0([^\0]*)\0"


class Rename(NamedTuple):
    old: str
    new: str
    is_exact: bool


def deleted_files(git: Git, tip: str, folder: str, since: str | None = None) -> dict[str, str]:
    """The folder's files that a commit has deleted and `tip` still lacks, each with that commit."""
    limit = [f"--since={since}"] if since else []
    commits = git.run("rev-list", "--full-history", *limit, tip, "--", folder)
    deleted = dict(_deletions(git, commits, "-m", "--", folder))
    kept = files_at(git, tip, folder) if deleted else []
    return {path: deleted[path] for path in deleted.keys() - set(kept)}


def once_existing(git: Git, paths: Collection[str], not_before: str | None) -> set[str]:
    """Those of the files and folders that HEAD has, or that one of its later commits deleted."""
    only = sorted(paths) if len(paths) <= _MOST_PATHSPECS else []
    commits = git.run(
        "rev-list", f"-{_MOST_COMMITS}", "HEAD", *([f"^{not_before}"] if not_before else [])
    )
    files = {*files_at(git, "HEAD", *only), *dict(_deletions(git, commits, "--", *only))}
    folders = {folder for file in files for folder in accumulate(file.split("/"), "{}/{}".format)}
    return folders.intersection(paths)


def renames(
    git: Git, folders: Collection[str], suffixes: Iterable[str], *, after: str | None
) -> list[Rename]:
    """Of files with those endings, in the commits that changed the folders. Newest first."""
    revisions = ["HEAD", *([f"^{after}"] if after else [])]
    commits = git.run("rev-list", "--no-merges", "--topo-order", *revisions, "--", *sorted(folders))
    flags = (
        "--stdin",
        "-r",
        "-z",
        "--name-status",
        "--no-commit-id",
        "-M",
        "-l0",
        "--diff-filter=R",
    )
    globs = (f":(icase)*{suffix}" for suffix in suffixes)
    listing = git.run("--no-literal-pathspecs", "diff-tree", *flags, "--", *globs, stdin=commits)
    fields = iter(os.fsdecode(listing).split("\0")[:-1])
    rows = zip(fields, fields, fields, strict=True)
    return [Rename(old, new, score == "R100") for score, old, new in rows]


def first_commit_of(git: Git, path: str) -> str | None:
    """The latest commit that changed a file which is written once."""
    return git.ask("rev-list", "-1", "HEAD", "--", path) or None


def files_at(git: Git, commit: str, *within: str) -> list[str]:
    return git.paths("ls-tree", "-r", "-z", "--name-only", commit, "--", *within)


def lacks_objects(git: Git) -> bool:
    """Whether HEAD's history needs any that were never fetched. Git's settings do not tell."""
    return bool(git.ask("rev-list", "--objects", "--missing=print", "--quiet", "HEAD", "--"))


def commits_with(git: Git, texts: Collection[str], path: str, folder: str) -> list[str]:
    """The commits, on any ref or in any reflog, that wrote the file, or one of the texts in a file
    of the folder."""
    plain = "--no-replace-objects"

    def touching(name: str) -> bytes:
        return git.run(plain, "rev-list", "--all", "--reflog", "--full-history", "--", name)

    found = touching(path).decode().split()
    request = os.fsencode("".join(f"{commit}:{path}\n" for commit in found))
    types = git.run(plain, "cat-file", "--batch-check=%(objecttype)", stdin=request).splitlines()
    found = [commit for commit, type in zip(found, types, strict=True) if type == b"blob"]
    commits = touching(folder) if texts else b""
    for text in texts:
        flags = ("--stdin", "-r", "-m", "--root", "-s", "--diff-filter=AM", f"-S{text}")
        listing = git.run(plain, "diff-tree", *flags, *SAFE_DIFF, "--", folder, stdin=commits)
        changed = dict.fromkeys(listing.decode().split())
        found += [c for c in changed if c not in found and files_with(git, c, [text], folder)]
    return found


def _deletions(git: Git, commits: bytes, *more: str) -> Iterator[tuple[str, str]]:
    flags = ("--stdin", "-r", "-z", "--name-status", "--no-renames", "--diff-filter=D")
    commit = ""
    for id, path in re.findall(
        _COMMIT_OR_DELETION, git.run("diff-tree", *flags, *more, stdin=commits)
    ):
        commit = id.decode() or commit
        if path:
            yield os.fsdecode(path), commit
