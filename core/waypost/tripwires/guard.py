"""Warns when an edit brings a dead end back.

Almost no edit does, so the usual path hashes only the changed lines and looks them up in the
index. Whole files are read, and git and ast-grep are run, only for a likely match.
"""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING

from waypost.records.index.catalog import Catalog, in_scope
from waypost.repo.git.command import GitError
from waypost.repo.worktree import Worktree, source_text
from waypost.store.cache import Cache
from waypost.text.source import SourceText
from waypost.tripwires.lookup import SuspectIndex
from waypost.tripwires.screen import is_watched
from waypost.tripwires.terms import ERROR
from waypost.values.record import Entry

if TYPE_CHECKING:
    from waypost.tripwires.precedent import Precedent
    from waypost.values.finding import Finding


class Guard:
    def __init__(self, catalog: Catalog, tree: Worktree, cache: Cache) -> None:
        self._catalog = catalog
        self._tree = tree
        self._cache = cache
        self._lookup: SuspectIndex | None = None
        self._last: tuple[SourceText | None, str | None, Precedent] | None = None

    def scan(
        self, after: SourceText, before: SourceText | None, commit: str | None = "HEAD"
    ) -> list[Finding]:
        """The dead ends that `after` brings back, by line. `before` is None for a new file.

        What other files had in `commit` was moved or is an idiom, and raises nothing. With no
        commit, that holds only for what they had when the dead end was made.
        """
        if not is_watched(after.path) or self._tree.ignore.ignores(after.path):
            return []
        suspects = self._suspects(after, before)
        if not suspects:
            return []
        from waypost.tripwires.judge import findings

        precedent = self._precedent(before, commit)
        found = [f for entry in suspects for f in findings(entry.record, after, before, precedent)]
        return sorted(found, key=lambda finding: (finding.start, finding.id))

    def baseline(self, path: str) -> SourceText | None:
        """The file at HEAD. This runs git."""
        name = f"HEAD:{path}"
        with suppress(GitError):
            return source_text(path, self._tree.git.blobs([name]).get(name))
        return None

    def for_error(self, output: str) -> list[Entry]:
        """The dead ends that caused an error which the output shows."""
        from waypost.tripwires.failures import shows, words_of

        words = words_of(output)
        near = self._catalog.having(*{ERROR + word for word in words})
        return [e for e in near if e.active and any(shows(words, x) for x in e.record.errors)]

    def _suspects(self, after: SourceText, before: SourceText | None) -> list[Entry]:
        lookup = self._lookup
        if lookup is None or lookup.version != self._catalog.version:
            lookup = self._lookup = SuspectIndex(self._catalog)
        return [
            entry
            for entry in lookup.suspects(after, before)
            if entry.active and (not entry.record.scope or in_scope(entry, after.path))
        ]

    def _precedent(self, before: SourceText | None, commit: str | None) -> Precedent:
        """An editor gives the same baseline until HEAD moves, so its keystrokes run no git."""
        from waypost.tripwires.precedent import Precedent

        last = self._last
        if last is None or before is None or last[:2] != (before, commit):
            last = self._last = before, commit, Precedent(self._tree, self._cache, commit)
        return last[2]
