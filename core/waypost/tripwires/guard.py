"""Warns when an edit brings a dead end back.

Almost no edit does, so the usual path hashes only the changed lines and looks them up in the
index. Whole files are read, and git and ast-grep are run, only for a likely match.
"""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING

from waypost.records.index.catalog import Catalog, in_scope
from waypost.repo.git.command import INCOMPLETE, GitError
from waypost.repo.worktree import Worktree
from waypost.store.cache import Cache
from waypost.text.source import SourceText
from waypost.tripwires.lookup import SuspectIndex
from waypost.tripwires.screen import is_watched
from waypost.tripwires.terms import ERROR
from waypost.values.record import Entry

if TYPE_CHECKING:
    from collections.abc import Callable

    from waypost.repo.blobs import FileEdit
    from waypost.repo.changeset import Change
    from waypost.tripwires.precedent import Precedent
    from waypost.values.finding import Finding


class Guard:
    def __init__(self, catalog: Catalog, tree: Worktree, cache: Cache) -> None:
        self._catalog = catalog
        self._tree = tree
        self._cache = cache
        self._lookup: SuspectIndex | None = None
        self._last: tuple[SourceText | None, Precedent] | None = None

    def scan(self, after: SourceText, before: SourceText | None) -> list[Finding]:
        """The dead ends that `after` brings back, by line. `before` is None for a new file.

        What other files have in HEAD was moved or is an idiom, and raises nothing. Nor does what
        the other side of a merge brings.
        """
        found = self._scan(after, before, lambda: self._at_head(before))
        if found:
            from waypost.repo.bases import merge_heads

            for parent in merge_heads(self._tree.root):
                found = self._new_to(parent, after, found)
        return found

    def scanner(self, change: Change) -> Callable[[FileEdit], list[Finding]]:
        """The same for each edit of a change, against its base.

        With no base, only what other files had when the dead end was made raises nothing.
        """
        precedent = cache(lambda: self._precedent(change.base, change))
        return lambda edit: self._scan(edit.after, edit.before, precedent)

    def baseline(self, path: str, commit: str = "HEAD") -> SourceText | None:
        """The file in a commit, or as it is saved if this clone lacks that. This runs git."""
        from waypost.repo.changeset import earlier_text

        try:
            return earlier_text(self._tree, commit, path)
        except GitError as error:
            return self._tree.read(path) if error.code == INCOMPLETE else None

    def for_error(self, output: str) -> list[Entry]:
        """The records that hold an error which the output shows."""
        from waypost.tripwires.failures import shows, words_of

        words = words_of(output)
        near = self._catalog.having(*{ERROR + word for word in words})
        return [e for e in near if e.active and any(shows(words, x) for x in e.record.errors)]

    def _scan(
        self, after: SourceText, before: SourceText | None, precedent: Callable[[], Precedent]
    ) -> list[Finding]:
        if not is_watched(after.path) or self._tree.ignore.ignores(after.path):
            return []
        suspects = self._suspects(after, before)
        if not suspects:
            return []
        from waypost.tripwires.judge import findings

        known = precedent()
        found = [f for entry in suspects for f in findings(entry, after, before, known)]
        return sorted(found, key=lambda finding: (finding.start, finding.id))

    def _new_to(self, parent: str, after: SourceText, found: list[Finding]) -> list[Finding]:
        from waypost.tripwires.judge import also_in

        before = self.baseline(after.path, parent)
        return also_in(found, self._scan(after, before, lambda: self._precedent(parent)))

    def _suspects(self, after: SourceText, before: SourceText | None) -> list[Entry]:
        lookup = self._lookup
        if lookup is None or lookup.version != self._catalog.version:
            lookup = self._lookup = SuspectIndex(self._catalog)
        return [
            entry
            for entry in lookup.suspects(after, before)
            if entry.active and (not entry.record.scope or in_scope(entry, after.path))
        ]

    def _at_head(self, before: SourceText | None) -> Precedent:
        """An editor gives the same baseline until HEAD moves, so its keystrokes run no git."""
        last = self._last
        if last is None or before is None or last[0] != before:
            last = self._last = before, self._precedent("HEAD")
        return last[1]

    def _precedent(self, commit: str | None, change: Change | None = None) -> Precedent:
        from waypost.tripwires.precedent import Precedent

        return Precedent(self._tree, self._cache, commit, change)
