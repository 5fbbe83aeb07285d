"""The commits that changed each of many files, from one pass over the log."""

import os
import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from posixpath import dirname
from typing import NamedTuple

from waypost.repo.git.command import Git
from waypost.repo.git.refs import commit_named

_FORMAT = "--format=%H%x00%as%x00%an%x00%s"
_COMMIT_OR_CHANGE = re.compile(
    rb"([0-9a-f]{40,64})\0([^\0]*)\0([^\0]*)\0([^\0]*)\0"
    rb"|\n?(?:R\d+\0([^\0]*)|([A-Z]))\0([^\0]*)\0"
)
# A commit that adds this many of the files may have moved their folder.
_A_FOLDER = 3


class FileCommit(NamedTuple):
    id: str
    date: str  # YYYY-MM-DD
    author: str
    subject: str
    is_addition: bool = False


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
    output = git.run(command, "-z", "--name-status", "--find-renames", _FORMAT, *args)
    commit = FileCommit("", "", "", "")
    for id, date, author, subject, old, change, path in _COMMIT_OR_CHANGE.findall(output):
        if id:
            who, what = author.decode(errors="replace"), subject.decode(errors="replace")
            commit = FileCommit(id.decode(), date.decode(), who, what)
        else:
            yield commit._replace(is_addition=change == b"A"), os.fsdecode(old), os.fsdecode(path)
