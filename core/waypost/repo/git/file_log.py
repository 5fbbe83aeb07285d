"""The commits that changed one file, or each of many."""

import os
import re
from collections import defaultdict
from collections.abc import Collection, Generator, Iterator
from io import BufferedReader
from posixpath import dirname
from typing import IO, NamedTuple, cast

from waypost.repo.git.command import Git
from waypost.repo.git.log import Commit
from waypost.repo.git.refs import commit_named
from waypost.values.team import FileCommit

_FORMAT = "--format=%H %ct %P%n%as%n%aN%n%B"
_LOG = ("log", "-z", "--no-notes", _FORMAT)
# `-c`, because `-m` would make git walk every branch, even those that left the file alone.
_CHANGES = ("--raw", "-c", "--root", "--show-pulls", "--no-abbrev", "--no-renames", "--no-follow")
_MESSAGE_BYTES = 16_000

_SUMMARY_FORMAT = "--format=%H%x00%as%x00%aN%x00%s"
_COMMIT_OR_CHANGE = re.compile(
    rb"([0-9a-f]{40,64})\0([^\0]*)\0([^\0]*)\0([^\0]*)\0"
    rb"|\n?(?:R\d+\0([^\0]*)|([A-Z]))\0([^\0]*)\0"
)
# A commit that adds this many of the files may have moved their folder.
_A_FOLDER = 3


class Logged(NamedTuple):
    """A commit, and what it did to a file. A merge that took one side's file has no blobs."""

    commit: Commit
    parents: tuple[str, ...]
    date: str  # the day on which it was written
    author: str
    old: tuple[str | None, ...] = ()  # the blob in each parent, or None where it had no such file
    new: str | None = None


def file_log(git: Git, tip: str, path: str) -> Generator[Logged, None, None]:
    """Newest first, as git finds them. Close the generator to stop git."""
    with git.stream(*_LOG, *_CHANGES, tip, "--", path) as log:
        fields = _fields(log)
        held: Logged | None = None
        for field in fields:
            if not field.startswith(b":"):
                yield from [held] if held else []
                held = _logged(field)
            elif os.fsdecode(next(fields, b"")) == path and held:
                yield _with_blobs(held, field)
                held = None


def logged_commit(git: Git, commit: str) -> Logged:
    return _logged(git.run(*_LOG, "-1", "-s", commit, "--").rstrip(b"\0"))


def logged_commits(git: Git, ids: Collection[str]) -> list[Logged]:
    """In the order given."""
    request = "".join(f"{id}\n" for id in ids).encode()
    log = git.run(*_LOG, "--no-walk=unsorted", "--stdin", "-s", "--", stdin=request) if ids else b""
    return [_logged(field) for field in log.split(b"\0") if field]


def _fields(log: IO[bytes]) -> Iterator[bytes]:
    rest = b""
    with log:
        while chunk := cast(BufferedReader, log).read1():
            *whole, rest = (rest + chunk).split(b"\0")
            rest = rest[:_MESSAGE_BYTES]
            yield from filter(None, (field.lstrip(b"\n") for field in whole))


def _logged(field: bytes) -> Logged:
    text = field[:_MESSAGE_BYTES].decode("utf-8", "replace")
    header, date, author, subject, body = f"{text}\n".split("\n", 4)
    id, time, *parents = header.removesuffix(" ").split(" ")
    commit = Commit(id, int(time) if time.isdecimal() else 0, len(parents) > 1, subject, body)
    return Logged(commit, tuple(parents), date, author)


def _with_blobs(logged: Logged, raw: bytes) -> Logged:
    """`raw` has a mode for each side, then a blob for each side, and then a status."""
    *words, _ = raw.lstrip(b":").decode().split()
    modes, ids = words[: len(words) // 2], words[len(words) // 2 :]
    *old, new = (id if mode[:3] == "100" else None for mode, id in zip(modes, ids, strict=True))
    return logged._replace(old=tuple(old), new=new)


def file_histories(
    git: Git, paths: Collection[str], revision: str = "HEAD"
) -> dict[str, list[FileCommit]]:
    """Each file's commits, newest first.

    A rename is followed within the files' folders, and into them if several files came at once.
    """
    histories: dict[str, list[FileCommit]] = {path: [] for path in paths}
    if not (paths and git.present and commit_named(git, revision)):
        return histories
    folders = sorted({dirname(path) or path for path in paths})
    following = dict(histories)  # by the name that each file had at this point of the log
    for commit, old, path in _changes(git, "log", revision, "--", *folders):
        if (history := following.pop(path, None)) is not None:
            history.append(commit)
            following[old or path] = history
    added: dict[str, dict[str, list[FileCommit]]] = defaultdict(dict)
    for path, history in following.items():
        if history and history[-1].is_addition:
            added[history[-1].id][path] = history
    for id, arrivals in added.items():
        if len(arrivals) >= _A_FOLDER:
            _follow_move(git, id, arrivals)
    return histories


def _follow_move(git: Git, id: str, arrivals: dict[str, list[FileCommit]]) -> None:
    """Extend the histories of the files that this commit brought from another folder."""
    changes = _changes(git, "show", id, "--")
    moved = {old: arrivals[path] for _, old, path in changes if old and path in arrivals}
    for old, earlier in file_histories(git, moved, f"{id}^").items():
        moved[old][-1:] = [moved[old][-1]._replace(is_addition=False), *earlier]


def _changes(git: Git, command: str, *args: str) -> Iterator[tuple[FileCommit, str, str]]:
    """Each changed file with its commit, its old path if it was renamed, and its path."""
    output = git.run(command, "-z", "--name-status", "--find-renames", _SUMMARY_FORMAT, *args)
    commit = FileCommit("", "", "", "")
    for id, date, author, subject, old, change, path in _COMMIT_OR_CHANGE.findall(output):
        if id:
            who, what = author.decode(errors="replace"), subject.decode(errors="replace")
            commit = FileCommit(id.decode(), date.decode(), who, what)
        else:
            yield commit._replace(is_addition=change == b"A"), os.fsdecode(old), os.fsdecode(path)
