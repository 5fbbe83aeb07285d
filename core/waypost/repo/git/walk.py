"""Reading a whole history in batches: its shape, its commits, and the lines that they changed."""

import os
import re
from collections.abc import Generator, Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from waypost.files import read_regular
from waypost.repo.git.command import SAFE_DIFF, Git, GitError
from waypost.repo.git.log import FileChange, file_changes

# Git takes a larger file for a binary one, and does not compare it.
_DIFF = ("-c", "core.bigFileThreshold=512k", "diff-tree", "--stdin", "--root", "-p", "-U0")
_FILE_OR_COMMIT = rb"\n(diff --git .*|[0-9a-f]{40,64}(?=\n))"


class Shape(NamedTuple):
    """What makes the same HEAD have another history."""

    cut: list[str]  # the commits at which a shallow clone ends
    replaced: str  # the replace refs and grafts


def shape_of(git: Git, common_dir: Path) -> Shape:
    cut, grafts = (
        (read_regular(common_dir / name, 1 << 24) or b"").decode(errors="replace")
        for name in ("shallow", "info/grafts")
    )
    refs = git.run("for-each-ref", "refs/replace/").decode(errors="replace")
    return Shape(sorted(cut.split()), refs + grafts)


def ancestry(git: Git, tips: Iterable[str]) -> Generator[list[str], None, None]:
    """Each commit's id and then its parents', newest first. Close the generator to stop git."""
    with git.stream("rev-list", "--parents", *tips, "--") as listing:
        yield from (line.decode().split() for line in listing if line.endswith(b"\n"))
        listing.close()


def left_behind(git: Git, old: str, new: str) -> list[str]:
    """The commits that `old` reaches and `new` does not."""
    return git.run("rev-list", old, f"^{new}", "--").decode().split()


def count_commits(git: Git, tip: str) -> int:
    return int(git.run("rev-list", "--count", tip, "--"))


def changed_lines(git: Git, files: Mapping[str, Sequence[FileChange]]) -> dict[str, list[bytes]]:
    """For each commit, the hunks of each of the given files, and of no other.

    A commit with a file that this clone lacks is left out.
    """
    try:
        return _hunks(git, files)
    except GitError:
        blobs = {
            id: {blob for file in changed for blob in (file.old, file.new) if blob}
            for id, changed in file_changes(git, list(files), roots=True).items()
        }
        lacking = _lacking(git, set().union(*blobs.values()))
        return _hunks(git, {id: files[id] for id in blobs if lacking.isdisjoint(blobs[id])})


def _hunks(git: Git, files: Mapping[str, Sequence[FileChange]]) -> dict[str, list[bytes]]:
    request = "".join(f"{id}\n" for id in files).encode()
    patch = git.run(*_DIFF, "--no-renames", *SAFE_DIFF, stdin=request) if files else b""
    _, *parts = re.split(_FILE_OR_COMMIT, b"\n" + patch)
    found: dict[str, list[bytes]] = {}
    id, wanted = "", set[bytes]()
    for header, text in zip(parts[::2], parts[1::2], strict=True):
        if not header.startswith(b"diff "):
            id = header.decode()
            wanted = {os.fsencode(f"diff --git a/{f.path} b/{f.path}") for f in files[id]}
        elif header in wanted:
            found.setdefault(id, []).append(text.partition(b"\n@@")[2])
    return found


def _lacking(git: Git, blobs: set[str]) -> set[str]:
    request = "".join(f"{blob}\n" for blob in blobs).encode()
    reply = git.run("cat-file", "--batch-check=%(objectname)", stdin=request).decode()
    return blobs - set(reply.split("\n"))
