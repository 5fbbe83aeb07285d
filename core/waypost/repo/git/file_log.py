"""The commits that changed one file, each with the file's blobs before and after it."""

import os
from collections.abc import Generator, Iterator
from io import BufferedReader
from typing import IO, NamedTuple, cast

from waypost.repo.git.command import Git
from waypost.repo.git.log import Commit

_FORMAT = "--format=%H %ct %P%n%as%n%aN%n%B"
_LOG = ("log", "-z", "--no-notes", _FORMAT)
# `-c`, because `-m` would make git walk every branch, even those that left the file alone.
_CHANGES = ("--raw", "-c", "--root", "--show-pulls", "--no-abbrev", "--no-renames", "--no-follow")
_MESSAGE_BYTES = 16_000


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
