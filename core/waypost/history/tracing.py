"""Following lines back through a history, and noting each commit that touches them.

`git log -L` loses lines that move and takes a new layout for a change, and `git blame` sees neither
deletions nor older changes. So git only lists a file's versions, and they are compared here.
"""

import os
import posixpath
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import closing
from enum import Enum, auto
from functools import lru_cache, partial

from waypost import limits
from waypost.files import inside, read_regular
from waypost.history.comparison import Comparison, TracedText
from waypost.history.followed import Cause, FollowedLines, followed_before, nearest_marks
from waypost.history.moves import likely_sources
from waypost.history.stepping_back import NOTHING, File, Trail, Transition, carried, undo
from waypost.repo.changed import changed_code
from waypost.repo.git.file_log import Logged, file_log
from waypost.repo.git.log import FileChange, file_changes
from waypost.repo.git.refs import blob_at
from waypost.repo.git.stoppable import StoppableGit
from waypost.repo.worktree import Worktree, source_text
from waypost.text.source import decode

# With this many, the answer is as good as when every line is followed to its start.
_ENOUGH_CAUSES = 5


class Gap(Enum):
    """Why lines could not be followed to their start."""

    SHALLOW = auto()
    MISSING = auto()  # an old version of a file


class Tracer:
    """Follows the lines of one question. What it has found stays in it, even if it is stopped."""

    def __init__(self, git: StoppableGit, tree: Worktree, ignore_revs: Iterable[str]) -> None:
        self.causes: dict[str, Cause] = {}
        self.gaps: set[Gap] = set()
        self.has_uncommitted_lines = False
        self._git = git
        self._tree = tree
        self._skipped = {id for file in ignore_revs for id in _listed_in(tree, file)}
        self._version = lru_cache(maxsize=8)(self._read)
        self._changes = lru_cache(maxsize=None)(self._list_changes)
        # The walks to make, by their tip and path, and in each the trails by their blobs.
        self._walks: dict[tuple[str, str], dict[str, Trail]] = {}
        self._last_merge: str | None = None

    def trace(self, head: str, path: str, text: TracedText, followed: FollowedLines) -> None:
        """Follow lines from a file's present text, which need not be committed or saved."""
        old = self._file(path, blob_at(self._git, head, path))
        touches, trails = undo(Transition(text, old, self._uncommitted(head, path)), followed)
        self.has_uncommitted_lines = any(t.traced.is_asked and t.tokens for t in touches)
        for trail in trails:
            self._wait(head, trail)
        while self._walks:
            tip, path = next(iter(self._walks))
            self._walk(tip, path)
            del self._walks[tip, path]

    def sizes(self) -> dict[str, int]:
        """How many files each of the causes changed. A first commit is left out."""
        return {id: len(files) for id, files in file_changes(self._git, list(self.causes)).items()}

    def _walk(self, tip: str, path: str) -> None:
        waiting = self._walks[tip, path]
        if self._is_done(waiting.values()):
            return
        with closing(file_log(self._git, tip, path)) as log:
            for logged in _twice(log):
                if logged.commit.is_merge or not logged.old:
                    self._last_merge = logged.commit.id
                if trail := waiting.pop(logged.new or "", None):
                    for parent, older in self._step(logged, trail):
                        self._wait(tip if older.file.path == path else parent, older)
                    if self._is_done(waiting.values()):
                        return

    def _is_done(self, trails: Collection[Trail]) -> bool:
        """The lines around are followed on their own only while there is little else to show."""
        if trails and len(self.causes) < _ENOUGH_CAUSES:
            return False
        return not any(traced.is_asked for trail in trails for traced in trail.followed.values())

    def _wait(self, tip: str, trail: Trail) -> None:
        waiting = self._walks.setdefault((tip, trail.file.path), {})
        if other := waiting.get(trail.file.blob):
            trail = Trail(
                trail.file, nearest_marks([*other.followed.items(), *trail.followed.items()])
            )
        waiting[trail.file.blob] = trail

    def _step(self, logged: Logged, trail: Trail) -> Iterator[tuple[str, Trail]]:
        """Take a trail from a commit into its parents."""
        id, path, new, followed = (
            logged.commit.id,
            trail.file.path,
            trail.file.version,
            trail.followed,
        )
        olds = [self._file(path, blob) for blob in logged.old]
        for parent, old in zip(logged.parents, olds, strict=False):
            if old and (same := carried(trail, old)):
                yield parent, same
                return
        if gap := self._gap_before(logged, olds):
            self.gaps.add(gap)
            return
        for parent, old in zip(logged.parents, olds, strict=True) if len(olds) > 1 else ():
            if followed and (old := old or self._renamed(id, parent, path)):
                kept, followed = _kept_from(old, new, followed)
                yield from [(parent, Trail(old, kept))] if kept else []
        if not followed:
            return
        others = self._committed(id, path)
        touches, trails = undo(Transition(new, olds[0], others, id in self._skipped), followed)
        yield from ((logged.parents[0], older) for older in trails)
        if touches:
            cause = self.causes.setdefault(id, Cause(logged, [], self._last_merge))
            cause.touches.extend(touches)

    def _gap_before(self, logged: Logged, olds: list[File | None]) -> Gap | None:
        """What this clone lacks of a commit's past. Without it, every line would seem its work."""
        if any(blob and not old for blob, old in zip(logged.old, olds, strict=True)):
            return Gap.MISSING
        raw = None if logged.parents else self._git.content(logged.commit.id)
        return Gap.SHALLOW if raw and b"\nparent " in raw.partition(b"\n\n")[0] else None

    def _renamed(self, merge: str, parent: str, path: str) -> File | None:
        """A file as one side of a merge had it, while the other side moved it to `path`."""
        for change in likely_sources(path, self._changes(merge, parent))[:1]:
            if change.new is None and posixpath.basename(change.path) == posixpath.basename(path):
                return self._file(change.path, change.old)
        return None

    def _committed(self, commit: str, path: str) -> Iterator[tuple[File, Callable[[], TracedText]]]:
        for change in likely_sources(path, self._changes(commit)):
            if old := self._file(change.path, change.old):
                yield old, partial(self._text_of_blob, change.new)

    def _uncommitted(self, head: str, path: str) -> Iterator[tuple[File, Callable[[], TracedText]]]:
        changes = (
            FileChange(other, f"{head}:{other}", other if self._tree.exists(other) else None)
            for other in changed_code(self._tree)
            if other.isprintable()
        )
        for change in likely_sources(path, changes):
            blob = blob_at(self._git, head, change.path)
            if old := self._file(change.path, blob):
                yield old, partial(self._text_on_disk, change.path)

    def _file(self, path: str, blob: str | None) -> File | None:
        version = self._version(blob) if blob and not self._tree.ignore.ignores(path) else None
        return File(path, blob, version) if blob and version else None

    def _text_of_blob(self, blob: str | None) -> TracedText:
        return (self._version(blob) if blob else None) or NOTHING

    def _text_on_disk(self, path: str) -> TracedText:
        source = self._tree.read(path)
        return TracedText(source.text) if source else NOTHING

    def _read(self, blob: str) -> TracedText | None:
        source = source_text("", self._git.content(blob))
        return TracedText(source.text) if source else None

    def _list_changes(self, commit: str, parent: str = "") -> list[FileChange]:
        return file_changes(self._git, [f"{commit} {parent}".strip()]).get(commit, [])


def _listed_in(tree: Worktree, file: str) -> list[str]:
    """Only a person's own git settings can name a file by an absolute path."""
    path = file if os.path.isabs(file) else inside(tree.root, file)
    listed = decode((path and read_regular(path, limits.SOURCE_BYTES)) or b"") or ""
    return re.findall(r"(?m)^[ \t]*([0-9a-f]{40,64})\b", listed.lower())


def _kept_from(
    old: File, new: TracedText, followed: FollowedLines
) -> tuple[FollowedLines, FollowedLines]:
    """The lines that one side of a merge had already, as they were there, and the rest."""
    comparison = Comparison(new, old.version)
    kept = {line: fate for line in followed if not (fate := comparison.fate(line)).changed}
    return followed_before(followed, kept), {
        n: traced for n, traced in followed.items() if n not in kept
    }


def _twice(log: Iterable[Logged]) -> Iterator[Logged]:
    """A log, and then again. Where clocks tie or disagree, git lists a parent before a child."""
    seen = []
    for logged in log:
        seen.append(logged)
        yield logged
    yield from seen
