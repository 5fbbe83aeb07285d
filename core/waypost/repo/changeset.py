"""The one account of a change: which files, from what, to what."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from waypost.repo import changed
from waypost.repo.bases import fork_points, next_parents
from waypost.repo.blobs import Blob, Content, FileEdit, blobs_at, content_of, stored_contents
from waypost.repo.changed import ON_DISK, Versions
from waypost.repo.git.command import Git
from waypost.repo.git.refs import commit_named, existing_commit
from waypost.repo.git.sparse import left_out
from waypost.repo.worktree import Worktree
from waypost.text.source import SourceText
from waypost.values.finding import Unread

_NO_BASE: Sequence[str | None] = (None,)


class FileChange(NamedTuple):
    """A side is its text, or the reason why it has none, or None where the file is absent."""

    path: str
    before: Content
    after: Content

    @property
    def unread(self) -> Unread | None:
        """Why it cannot be told what the file gained. A deleted file gained nothing."""
        if isinstance(self.after, Unread):
            return self.after
        if self.after is None or self.before not in (Unread.TOO_LARGE, Unread.FILTERED):
            return None
        return Unread.WAS_TOO_LARGE if self.before == Unread.TOO_LARGE else Unread.FILTERED

    @property
    def edit(self) -> FileEdit:
        nothing = SourceText(self.path, "")
        sides = (self.before, self.after)
        return FileEdit(*(side if isinstance(side, SourceText) else nothing for side in sides))


class Change:
    """From the commit `base`, or from nothing, to the disk, git's index or another commit.

    A merge is a change from each of its parents, and has done only what it did to all of them. So
    `paths` are those that differ from every one, and `others` are the changes from the rest.
    """

    def __init__(self, tree: Worktree, base: str | None, versions: Mapping[str, Versions]) -> None:
        self.tree = tree
        self.base = base
        self._versions = {path: v for path, v in versions.items() if not tree.ignore.ignores(path)}
        self.paths = sorted(self._versions)
        self.others: Sequence[Change] = ()
        self.is_void = False  # a revision was named, and it has all of this already
        self.is_self_comparison = False  # and is the very commit that was to be judged

    @classmethod
    def on_disk(cls, tree: Worktree, since: str | None = None) -> Change:
        """What is uncommitted, or everything since HEAD left a revision."""
        if not tree.git.present and since is None:
            return cls.whole(tree)
        parents = next_parents(tree.git)
        bases = parents if since is None else fork_points(tree.git, since, parents)
        diffs = [(base, changed.on_disk(tree, base)) for base in bases or _NO_BASE]
        change = cls._from_each(tree, diffs)
        if since and since != "HEAD" and bases == parents and not any(diff for _, diff in diffs):
            change.is_void = True
            change.is_self_comparison = commit_named(tree.git, since) in parents
        return change

    @classmethod
    def staged(cls, tree: Worktree) -> Change:
        git = Git(tree.root, present=tree.git.present, keep_index=True)
        bases = next_parents(git) or _NO_BASE
        return cls._from_each(tree, [(base, changed.staged(git, base)) for base in bases])

    @classmethod
    def of_range(cls, tree: Worktree, since: str, until: str) -> Change:
        """What was committed up to one revision since it left another."""
        tip = existing_commit(tree.git, until)
        bases = fork_points(tree.git, since, [tip])
        change = cls._from_each(tree, [(b, changed.between(tree.git, b, tip)) for b in bases])
        change.is_void = bases == [tip]
        change.is_self_comparison = change.is_void and commit_named(tree.git, since) == tip
        return change

    @classmethod
    def whole(cls, tree: Worktree, also: Iterable[str] = ()) -> Change:
        """Every file of the project's, as if it were new."""
        tree.git.require_usable()
        outside = {path: Blob("100644", id) for path, id in left_out(tree.git).items()}
        paths = (*tree.paths(), *also)
        return cls(tree, None, {path: Versions(None, outside.get(path, ON_DISK)) for path in paths})

    @classmethod
    def _from_each(
        cls, tree: Worktree, diffs: Sequence[tuple[str | None, Mapping[str, Versions]]]
    ) -> Change:
        first, *others = changes = [cls(tree, *diff) for diff in diffs]
        first.others = others
        first.paths = [path for path in first.paths if all(path in each for each in changes)]
        for other in others:
            other.paths = first.paths
        return first

    def limit_to(self, within: Iterable[str]) -> None:
        """Keep only the paths that are, or are in, these files and folders."""
        wanted = set(within)
        if wanted and "." not in wanted:
            for each in (self, *self.others):
                each.paths = [
                    path
                    for path in each.paths
                    if not wanted.isdisjoint(accumulate(path.split("/"), "{}/{}".format))
                ]

    def __contains__(self, path: object) -> bool:
        """Whether the file differs from this base, though it may not be among the `paths`."""
        return path in self._versions

    @property
    def edited(self) -> list[str]:
        """Every such file that the base has."""
        return [path for path, versions in self._versions.items() if versions.old]

    @cached_property
    def is_saved(self) -> bool:
        """Whether every file is known to be on disk as the change leaves it."""
        return all(versions.new in (None, ON_DISK) for versions in self._versions.values())

    def is_on_disk(self, file: FileChange) -> bool:
        """Whether the saved file is as the change leaves it."""
        if self._versions[file.path].new == ON_DISK:
            return True
        saved = self.tree.read(file.path)
        if isinstance(file.after, SourceText):
            return saved is not None and saved.text == file.after.text
        return file.after is None and not self.tree.exists(file.path)

    def files(self, paths: Iterable[str]) -> Iterator[FileChange]:
        """Read a few at a time. It raises if git lacks a version."""
        git, versions = self.tree.git, {path: self._versions[path] for path in paths}
        olds = stored_contents(git, {path: v.old for path, v in versions.items()})
        in_git = {path: None if v.new == ON_DISK else v.new for path, v in versions.items()}
        news = stored_contents(git, in_git, sniff=True)
        for path, old, new in zip(versions, olds, news, strict=True):
            is_saved = versions[path].new == ON_DISK
            saved = saved_content(self.tree, path) if is_saved or new else None
            before, after = (
                Unread.FILTERED if _is_unlike(side, saved) and path in self._filtered else side
                for side in (old, new)
            )
            yield FileChange(path, before, saved if is_saved else after)

    @cached_property
    def _filtered(self) -> set[str]:
        return changed.filtered(self.tree.git, self._versions)


def earlier_text(tree: Worktree, commit: str, path: str) -> SourceText | None:
    """One file in a commit. Where git's version cannot be read, the saved file stands in for it,
    so that old code is not taken for new."""
    [old] = stored_contents(tree.git, {path: blobs_at(tree.git, commit, path).get(path)})
    saved = tree.read(path)
    if old == Unread.TOO_LARGE or (_is_unlike(old, saved) and changed.filtered(tree.git, [path])):
        return saved
    return old if isinstance(old, SourceText) else None


def saved_content(tree: Worktree, path: str) -> Content:
    """A link has no text of its own: the file that it leads to is judged under its own name."""
    file = tree.root / path
    if os.path.islink(file) or os.path.isdir(file):
        return None
    if (data := tree.read_bytes(path)) is not None:
        return content_of(path, data)
    try:
        os.lstat(file)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError:
        pass
    return Unread.UNREADABLE


def is_version_of(given: SourceText, file: SourceText | None) -> bool:
    """Whether the text has most of the file's lines."""
    lines = set(file.lines) if file else set()
    return 2 * len(lines.intersection(given.lines)) > len(lines)


def _is_unlike(stored: Content, saved: Content) -> bool:
    """Whether a filter may have made git's version into something else, as encryption does."""
    if not isinstance(saved, SourceText):
        return False
    if isinstance(stored, SourceText):
        return bool(stored.text) and not is_version_of(saved, stored)
    return stored == Unread.BINARY
