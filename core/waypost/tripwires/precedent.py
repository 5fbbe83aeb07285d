"""What the repository already had in other files: moved code and idioms raise nothing."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from waypost.layout import find_layout
from waypost.repo.blobs import committed
from waypost.repo.changeset import Change
from waypost.repo.git.command import INCOMPLETE, GitError
from waypost.repo.git.grep import files_with
from waypost.repo.git.refs import commit_named, head_from_files
from waypost.repo.git.sparse import left_out
from waypost.repo.worktree import Worktree, source_text
from waypost.store.cache import Cache
from waypost.text.languages import language_of
from waypost.text.source import SourceText
from waypost.tripwires.fingerprint import Part
from waypost.tripwires.grams import is_name
from waypost.tripwires.matching import Passage, passages, unallowed
from waypost.tripwires.patterns import differing
from waypost.tripwires.screen import is_watched
from waypost.tripwires.terms import could_match, pattern_words
from waypost.values.record import Record

_FILES_READ = 40

_RARE_NAMES = 2
# A file with half of the grams has at least about half of the names.
_NAME_SHARE = 0.5
_MARGIN = 25


class Precedent:
    """As of one commit. With none, as of the revert that each dead end was mined from.

    What has become of those files is told by the `change`, or else by the disk.
    """

    def __init__(
        self, tree: Worktree, cache: Cache, revision: str | None, change: Change | None = None
    ) -> None:
        self._change = change
        self._tree = tree
        self._cache = cache
        self._revision = revision
        self._found: dict[tuple[str, str], list[str]] = {}
        self._lost: dict[tuple[str, str], dict[str, Counter[str]]] = {}

    def has(self, record: Record, part: Part, text: SourceText, found: list[Passage]) -> bool:
        """Whether another file had the code of those passages, other than by an allow comment."""
        commit = self._commit if self._revision else self._named(record.origin.commit)
        if commit is None:
            return False
        sample = Sample.of(part, text, found)

        def holders() -> list[str]:
            files = self._read(commit, self._search(commit, sample.rare_names), like=text.path)
            excerpts = filter(None, map(sample.excerpt, files))
            return [e.path for e in excerpts if unallowed(passages(part, e), e, record.id)]

        name = f"precedent:{record.id}:{part.hashes[0]}"
        paths = self._remembered(name, " ".join([commit, *sample.rare_names]), holders)
        return any(path != text.path or not self._revision for path in paths)

    def lost_uses(self, pattern: str, path: str) -> Counter[str]:
        """The uses of a pattern that have left other files."""
        key = pattern, "" if self._change else path
        if key not in self._lost:
            self._lost[key] = {
                was.path: _uses_lost(pattern, was, now) for was, now in self._edits(pattern, path)
            }
        return sum((lost for at, lost in self._lost[key].items() if at != path), Counter[str]())

    def _edits(self, pattern: str, path: str) -> Iterator[tuple[SourceText, SourceText]]:
        """The files that may have used the pattern, then and now. An unread one lost nothing."""
        commit, change = self._commit, self._change
        if commit is None:
            return
        words = pattern_words(pattern)
        if change:
            files = change.files(filter(is_watched, change.edited))
            edits = (file.edit for file in files if not file.unread)
            yield from (edit for edit in edits if could_match(pattern, edit.before.text))
            return
        found = self._remembered(f"uses:{pattern}", commit, lambda: self._search(commit, words))
        others = set(found).difference([path], left_out(self._tree.git))
        for was in self._read(commit, sorted(others), like=path):
            is_gone = not self._tree.exists(was.path)
            if now := SourceText(was.path, "") if is_gone else self._tree.read(was.path):
                yield was, now

    def _remembered(self, name: str, version: str, search: Callable[[], list[str]]) -> list[str]:
        """What was found while git lacked objects must not outlast their fetching."""
        if (found := self._found.get((name, version))) is None:
            found = self._cache.remember(name, version, search)
            if INCOMPLETE in self._tree.git.faults:
                self._cache.remember(name, "incomplete", list)
            else:
                self._found[name, version] = found
        return found

    @cached_property
    def _commit(self) -> str | None:
        known = head_from_files(find_layout(self._tree.root)) if self._revision == "HEAD" else None
        return known or self._named(self._revision)

    def _named(self, revision: str | None) -> str | None:
        return commit_named(self._tree.git, revision) if revision else None

    def _search(self, commit: str, words: list[str]) -> list[str]:
        return files_with(self._tree.git, commit, words)

    def _read(self, commit: str, paths: list[str], like: str) -> Iterator[SourceText]:
        """Some of the files, those nearest to `like` in language and folder first."""

        def distance(path: str) -> tuple[bool, int]:
            shared = set(path.split("/")) & set(like.split("/"))
            return language_of(path) is not language_of(like), -len(shared)

        paths = [path for path in paths if is_watched(path) and not self._tree.ignore.ignores(path)]
        with suppress(GitError):
            blobs = committed(self._tree.git, commit, sorted(paths, key=distance)[:_FILES_READ])
            yield from filter(None, (source_text(path, data) for path, data in blobs.items()))


def _uses_lost(pattern: str, was: SourceText, now: SourceText) -> Counter[str]:
    were, are = differing(pattern, was, now) if now.text != was.text else ([], [])
    return Counter(use.code for use in were) - Counter(use.code for use in are)


class Sample(NamedTuple):
    """A part, and the names on some lines that match it, the longest first."""

    part: Part
    names: list[str]

    @classmethod
    def of(cls, part: Part, text: SourceText, found: list[Passage]) -> "Sample":
        names: set[str] = set()
        for passage in found:
            lines = text.tokens[passage.start - 1 : passage.end]
            for line, grams in zip(lines, part.grams.by_line(lines), strict=True):
                if not passage.grams.isdisjoint(grams):
                    names.update(w for w in part.grams.words(line) if w.isidentifier())
        significant = [name for name in names if is_name(name)] or [
            name for name in names if name != "_"
        ]
        return cls(part, sorted(significant, key=lambda name: (-len(name), name)))

    @property
    def rare_names(self) -> list[str]:
        """What to search a repository for."""
        return self.names[:_RARE_NAMES]

    def share_in(self, text: SourceText) -> float:
        """How many of the names a file has, if the part applies to it."""
        found = sum(name in text.text for name in self.names) / len(self.names) if self.names else 1
        return found * self.part.applies_to(text.path)

    def could_be_in(self, text: SourceText) -> bool:
        return self.share_in(text) >= _NAME_SHARE

    def excerpt(self, text: SourceText) -> SourceText | None:
        """The lines of a file that could hold a copy. None if it plainly has none."""
        if not self.could_be_in(text):
            return None
        present = [name for name in self.names if name in text.text]
        if not present:
            return text
        reach, rarest = self.part.lines + _MARGIN, min(present[:5], key=text.text.count)
        near: set[int] = set()
        for at, line in enumerate(text.lines):
            if rarest in line:
                near.update(range(max(at - reach, 0), min(at + reach, len(text.lines))))
        if 2 * len(near) > len(text.lines):
            return text
        return SourceText(text.path, "\n".join(text.lines[at] for at in sorted(near)))
