"""Commits, and the files that they changed."""

import os
import re
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from waypost.privacy.display import one_line
from waypost.privacy.secrets import redact
from waypost.repo.git.command import Git, GitError
from waypost.values.history import CommitSummary

_FORMAT = "--format=%H %ct %P%n%B"
_CHUNK_BYTES = 1 << 16
_MESSAGE_BYTES = 16_000
_RAW_ENTRY = rb":(\d+) (\d+) (\w+) (\w+) \w+\0([^\0]*)\0|(\w+)\0"


class Commit(NamedTuple):
    id: str
    time: int  # when it was committed, in seconds since 1970
    is_merge: bool
    subject: str
    body: str
    parents: tuple[str, ...] = ()


class FileChange(NamedTuple):
    """The blobs of a regular file, or None on a side where there is none."""

    path: str
    old: str | None
    new: str | None


def commits(git: Git, revisions: str = "HEAD") -> Iterator[Commit]:
    """The commits of a history, children before their parents. None in an empty repository."""
    with git.stream("log", "-z", "--date-order", "--no-notes", _FORMAT, revisions, "--") as log:
        rest = b""
        while chunk := log.read(_CHUNK_BYTES):
            *whole, rest = (rest + chunk).split(b"\0")
            rest = rest[:_MESSAGE_BYTES]
            yield from map(_commit, whole)


def file_changes(
    git: Git, ids: Sequence[str], *, roots: bool = False
) -> dict[str, list[FileChange]]:
    """What each commit changed. Merges are left out, and so are first commits without `roots`."""
    request = "".join(f"{id}\n" for id in ids).encode()
    flags: tuple[str, ...] = ("--stdin", "-r", "--raw", "--no-renames", "--no-abbrev", "-z")
    flags += ("--root",) if roots else ()
    try:
        listing = git.run("diff-tree", *flags, stdin=request) if ids else b""
    except GitError:
        return {}
    found: dict[str, list[FileChange]] = {}
    changes: list[FileChange] = []
    for old_mode, new_mode, old, new, path, id in re.findall(_RAW_ENTRY, listing):
        if id:
            changes = found[id.decode()] = []
        else:
            changes.append(
                FileChange(os.fsdecode(path), _blob(old_mode, old), _blob(new_mode, new))
            )
    return found


def root_commits(git: Git) -> list[str]:
    return (git.ask("rev-list", "--max-parents=0", "HEAD", "--") or "").split()


def is_shallow(git: Git) -> bool:
    return git.ask("rev-parse", "--is-shallow-repository") == "true"


def is_partial(git: Git) -> bool:
    return bool(
        git.ask("config", "--get-regexp", r"^(remote\..*\.promisor|extensions\.partialclone)$")
    )


def _commit(entry: bytes) -> Commit:
    header, _, rest = entry[:_MESSAGE_BYTES].decode("utf-8", "replace").partition("\n")
    id, time, parents = header.split(" ", 2)
    subject, _, body = rest.partition("\n")
    seconds = int(time) if time.isdecimal() else 0
    return Commit(id, seconds, " " in parents, subject.strip(), body, tuple(parents.split()))


def _blob(mode: bytes, id: bytes) -> str | None:
    return id.decode() if mode.startswith(b"100") else None


def commits_between(
    root: Path, old: str | None, new: str, most: int, since: str | None = None
) -> list[CommitSummary]:
    """The commits that `new` has and `old` lacks, newest first. Empty where git cannot tell."""
    span = f"{old}..{new}" if old else new
    options = [f"--max-count={most}", *([f"--since={since}"] if since else [])]
    log = Git(root).ask("log", "--no-notes", "--format=%H %s", *options, span, "--") or ""
    rows = (line.partition(" ") for line in log.split("\n") if line)
    return [CommitSummary(id, one_line(redact(subject), 120)) for id, _, subject in rows]


def authored(git: Git, paths: Collection[str]) -> list[tuple[int, str, str, str]]:
    """The time, author, id and subject of each commit to one of the files, oldest first."""
    log = git.ask("log", "--reverse", "--no-notes", "--format=%at%x00%an%x00%H%x00%s", "--", *paths)
    rows = (line.split("\0", 3) for line in log.split("\n")) if log else ()
    return [(int(seconds), author, commit, subject) for seconds, author, commit, subject in rows]


def first_parents_between(git: Git, commit: str, tip: str) -> dict[str, str]:
    """Of each commit that descends from the one and leads to the other, children first."""
    listing = git.ask("rev-list", "--ancestry-path", "--topo-order", "--parents", tip, f"^{commit}")
    return {ids[0]: ids[1] for ids in map(str.split, (listing or "").splitlines())}


def merged_by(git: Git, merge: str, most: int) -> list[str]:
    """The latest of the commits that a merge brought in."""
    return (git.ask("rev-list", f"-{most}", f"{merge}^1..{merge}^2") or "").split()


def merged_subjects(git: Git, merge: str) -> list[str]:
    return (git.ask("log", "-250", "--format=%s", f"{merge}^1..{merge}^2", "--") or "").split("\n")


def is_ancestor(git: Git, older: str, newer: str) -> bool:
    return git.ask("merge-base", "--is-ancestor", older, newer) is not None


def commit_everything(git: Git, author: str, email: str, message: str) -> None:
    """For the demo's own repository. Nothing else is ever committed to."""
    settings = (f"user.name={author}", f"user.email={email}", "commit.gpgsign=false")
    options = [word for setting in settings for word in ("-c", setting)]
    git.run("add", "--all")
    git.run(*options, "commit", "--quiet", "--message", message)


def start_repository(git: Git) -> None:
    git.run("init", "--quiet")
