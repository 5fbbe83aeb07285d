"""The project's files at one moment: which changed since a search, and which hold a keyword."""

import time
from collections import Counter
from collections.abc import Callable, Collection, Iterable
from functools import cached_property
from posixpath import basename, splitext

from waypost.files import MISSING, UNSTABLE, stable_stamp
from waypost.pins.analysis.code import Code
from waypost.pins.resolve.cache import PREFIX
from waypost.repo.blobs import worktree_edits
from waypost.repo.changed import changed_paths
from waypost.repo.git.refs import commit_named
from waypost.repo.worktree import Worktree
from waypost.store.cache import Cache
from waypost.text.languages import PROSE, language_of
from waypost.text.source import SourceText

_SNAPSHOT = PREFIX + "survey"
_COMMITS, _COMMITS_KEPT = PREFIX + "commits", 4
# A few seconds of reading and hashing. The newest files come first, and moved code is in those.
_MOST_BYTES = 100_000_000

Hasher = Callable[[str, bytes], set[int]]


class FileScan:
    """The project's files at one moment. `number` grows whenever a file changes."""

    def __init__(self, tree: Worktree, cache: Cache) -> None:
        self._tree = tree
        self._cache = cache
        root = f"{tree.root}/"
        stamps = ((path, stable_stamp(root + path)) for path in tree.paths())
        snapshot: tuple[int, dict[str, list[int]]] = cache.get(_SNAPSHOT) or (0, {})
        last, before = snapshot
        # From the clock, so that it still grows after the cache is lost.
        number = max(last + 1, time.time_ns())
        self._files: dict[str, list[int]] = {}  # each one's stamp, and the survey that first saw it
        for path, stamp in stamps:
            known = before.get(path)
            if stamp != MISSING:
                is_same = known and known[0] == stamp != UNSTABLE
                self._files[path] = known if known and is_same else [stamp, number]
        self.number: int = last if self._files == before and last else number
        if self.number != last:
            cache.update({_SNAPSHOT: (number, self._files)})

    def __contains__(self, path: str) -> bool:
        return path in self._files

    def named(self, name: str) -> list[str]:
        return self._by_name.get(name, [])

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        by_name: dict[str, list[str]] = {}
        for path in self._files:
            by_name.setdefault(basename(path), []).append(path)
        return by_name

    def note_commit(self) -> None:
        """Note which commit has the files of this moment, for `new_lines` to compare with."""
        known = self._cache.get(_COMMITS) or {}
        if str(self.number) not in known and (head := commit_named(self._tree.git, "HEAD")):
            known[str(self.number)] = head, changed_paths(self._tree, head)
            self._cache.update({_COMMITS: dict(list(known.items())[-_COMMITS_KEPT:])})

    def new_lines(self, paths: Iterable[str], number: int) -> dict[str, Code]:
        """What each file has gained since that scan, for the files of which git can tell."""
        commit, uncommitted = (self._cache.get(_COMMITS) or {}).get(str(number), (None, ()))
        known = sorted(set(paths).difference(uncommitted)) if commit else []
        found = {}
        for edit in worktree_edits(self._tree, commit, known):
            gained = Counter(edit.after.lines) - Counter(edit.before.lines)
            lines = (line for line in edit.after.lines if line in gained)
            found[edit.path] = Code(SourceText(edit.path, "\n".join(lines)))
        return found

    def changed_since(self, number: int) -> set[str]:
        return {path for path, (_, changed) in self._files.items() if changed > number}

    def holders(
        self,
        paths: Iterable[str],
        pinned_paths: Collection[str],
        keywords: set[int],
        hasher: Hasher,
    ) -> dict[int, list[str]]:
        """For each keyword, the paths that have it and could take code from the pinned files."""
        kinds = {kind for pinned_path in pinned_paths for kind in _kinds(pinned_path)}
        names = set(map(basename, pinned_paths))
        related = [path for path in paths if not kinds.isdisjoint(_kinds(path)) and path in self]
        related.sort(key=lambda path: (basename(path) not in names, -self._modified(path), path))
        found: dict[int, list[str]] = {}
        budget = _MOST_BYTES
        for path in related:
            data = self._tree.read_bytes(path) or b""
            for keyword in keywords.intersection(hasher(path, data)):
                found.setdefault(keyword, []).append(path)
            if (budget := budget - len(data)) < 0:
                break
        return found

    def _modified(self, path: str) -> float:
        try:
            return (self._tree.root / path).stat().st_mtime
        except OSError:
            return 0


def is_related(pinned_path: str, path: str) -> bool:
    return not _kinds(pinned_path).isdisjoint(_kinds(path))


def _kinds(path: str) -> set[object]:
    """Code moves between files with the same ending, name, or way of writing comments."""
    stem, suffix = splitext(basename(path).lower())
    language = language_of(path)
    comments = () if language is PROSE else [(language.line_comments, language.block_comment)]
    return {suffix, stem, *comments}
