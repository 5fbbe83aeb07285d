"""Files as git stores them. Nothing past the size limit is loaded."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from waypost import limits
from waypost.repo.git.command import Git, GitError
from waypost.repo.worktree import Worktree, source_text
from waypost.text.source import SourceText, decode
from waypost.values.finding import Unread

# These bound the blobs in memory at once.
_BATCH, _BATCH_BYTES = 200, 8 * 1024 * 1024
_SNIFFED_BYTES = 8_000
_LFS_POINTER = b"version https://git-lfs.github.com/spec/"

Content = SourceText | Unread | None  # None: there is no such file


class Blob(NamedTuple):
    mode: str
    id: str

    @property
    def is_file(self) -> bool:
        return self.mode.startswith("100")

    @property
    def is_link(self) -> bool:
        return self.mode.startswith("120")

    @property
    def is_submodule(self) -> bool:
        return self.mode.startswith("160")


CONFLICT = Blob("unmerged", "")


class FileEdit(NamedTuple):
    """One file. A side on which it is missing, binary or too large has no text."""

    before: SourceText
    after: SourceText

    @classmethod
    def of(cls, path: str, before: bytes | None, after: bytes | None) -> "FileEdit":
        nothing = SourceText(path, "")
        return cls(source_text(path, before) or nothing, source_text(path, after) or nothing)

    @property
    def path(self) -> str:
        return self.after.path


def blobs_at(git: Git, commit: str, *within: str) -> dict[str, Blob]:
    """By path. It needs the commit's trees, and none of its files."""
    entries = (e.split("\t", 1) for e in git.paths("ls-tree", "-r", "-z", commit, "--", *within))
    return {path: Blob(*head.split()[::2]) for head, path in entries}


def stored_bytes(git: Git, ids: list[str]) -> Iterator[bytes | None]:
    """Each blob in turn, or None for one that is too large. It raises if git lacks any."""
    sizes = git.sizes(ids)
    if lacking := [id for id in ids if id not in sizes]:
        raise git.lack_of(lacking[0])
    small = {id: size for id, size in sizes.items() if size <= limits.SOURCE_BYTES}
    batch: list[str] = []
    size = 0
    for number, id in enumerate(ids, 1):
        batch.append(id)
        size += small.get(id, 0)
        if size >= _BATCH_BYTES or number == len(ids):
            read = git.blobs(filter(small.__contains__, batch))
            yield from (read[id] if id in small else None for id in batch)
            batch, size = [], 0


def stored_contents(
    git: Git, blobs: Mapping[str, Blob | None], *, sniff: bool = False
) -> Iterator[Content]:
    """Each path's content in turn. With `sniff`, a large file's start tells whether it is text."""
    read = stored_bytes(git, [blob.id for blob in blobs.values() if blob and blob.is_file])
    for path, blob in blobs.items():
        if blob is None or blob.is_link:
            yield None
        elif not blob.is_file:
            yield Unread.SUBMODULE if blob.is_submodule else Unread.CONFLICT
        elif (data := next(read)) is not None:
            yield content_of(path, data)
        elif sniff:
            with git.stream("cat-file", "blob", blob.id) as stream:
                start = stream.read(_SNIFFED_BYTES)
            yield Unread.BINARY if decode(start) is None else Unread.TOO_LARGE
        else:
            yield Unread.TOO_LARGE


def content_of(path: str, data: bytes) -> SourceText | Unread:
    if (text := decode(data)) is None:
        return Unread.BINARY
    if data.startswith(_LFS_POINTER):
        return Unread.FILTERED
    return Unread.TOO_LARGE if len(data) > limits.SOURCE_BYTES else SourceText(path, text)


def committed(git: Git, commit: str | None, paths: Iterable[str]) -> dict[str, bytes]:
    """What a commit has for the paths, of those that git has and that are not too large.

    It suits evidence that an answer can do without. A verdict on a change needs `Change`.
    """
    names = {f"{commit}:{path}": path for path in paths} if commit else {}
    return {names[name]: data for name, data in git.blobs(names, limits.SOURCE_BYTES).items()}


def worktree_edits(tree: Worktree, commit: str | None, paths: list[str]) -> Iterator[FileEdit]:
    """The edits from what is `committed` to the files on disk."""
    for start in range(0, len(paths), _BATCH):
        batch = paths[start : start + _BATCH]
        old = committed(tree.git, commit, batch)
        yield from (FileEdit.of(path, old.get(path), tree.read_bytes(path)) for path in batch)


def text_at(revision: str, path: str, tree: Worktree) -> SourceText | None:
    """A file as it was at a revision.

    None if this clone lacks the revision, or the file is not in it.
    """
    if not re.fullmatch(r"\w[\w./-]*", revision) or tree.ignore.ignores(path):
        return None
    try:
        return source_text(path, committed(tree.git, revision, [path]).get(path))
    except GitError:
        return None
