"""The commits that changed each of many files, from one pass over the log."""

import os
import re
from collections.abc import Collection
from posixpath import dirname
from typing import NamedTuple

from waypost.repo.git.command import Git
from waypost.repo.git.refs import commit_named

_FORMAT = "--format=%H%x00%as%x00%an%x00%s"
_COMMIT_OR_CHANGE = re.compile(
    rb"([0-9a-f]{40,64})\0([^\0]*)\0([^\0]*)\0([^\0]*)\0"
    rb"|\n?(?:R\d+\0([^\0]*)|([A-Z]))\0([^\0]*)\0"
)


class FileCommit(NamedTuple):
    id: str
    date: str  # YYYY-MM-DD
    author: str
    subject: str
    is_addition: bool = False


def file_histories(git: Git, paths: Collection[str]) -> dict[str, list[FileCommit]]:
    """Each file's commits, newest first. A rename is followed within the files' folders."""
    histories: dict[str, list[FileCommit]] = {path: [] for path in paths}
    if not (paths and git.present and commit_named(git, "HEAD")):
        return histories
    folders = sorted({dirname(path) or path for path in paths})
    log = git.run("log", "-z", "--name-status", "--find-renames", _FORMAT, "--", *folders)
    following = dict(histories)  # by the name that each file had at this point of the log
    commit = FileCommit("", "", "", "")
    for id, date, author, subject, old, change, name in _COMMIT_OR_CHANGE.findall(log):
        if id:
            commit = FileCommit(
                id.decode(),
                date.decode(),
                author.decode(errors="replace"),
                subject.decode(errors="replace"),
            )
        elif (history := following.get(path := os.fsdecode(name))) is not None:
            history.append(commit._replace(is_addition=change == b"A"))
            if old:
                following[os.fsdecode(old)] = following.pop(path)
    return histories
