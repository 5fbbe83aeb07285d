"""Warns when an edit brings a dead end back.

Almost no edit does, so the usual path hashes only the changed lines and looks them up in the
index. Whole files are read, and git and ast-grep are run, only for a likely match.
"""

from collections import Counter
from collections.abc import Iterable
from contextlib import suppress

from waypost.records.catalog import Catalog, in_scope
from waypost.records.record import Entry
from waypost.repo.git import GitError
from waypost.repo.text import SourceText
from waypost.repo.tokens import TokenLine
from waypost.repo.worktree import Worktree, source_text
from waypost.store.cache import Cache
from waypost.tripwires import terms
from waypost.tripwires.finding import Finding
from waypost.tripwires.fingerprint import decode, home_of
from waypost.tripwires.grams import EXACT, SHAPE
from waypost.tripwires.screen import changed_spans, changed_tokens, is_watched

__all__ = ["Finding", "Guard"]

# Past this many lookups, reading every key of 1,000 dead ends into memory has paid for itself.
_MANY_LOOKUPS = 20_000
# Changed lines are read out of context, so they can show fewer grams than the whole file will.
_LIKELY_SHARE = 0.3


class Guard:
    def __init__(self, catalog: Catalog, tree: Worktree, cache: Cache) -> None:
        self._catalog = catalog
        self._tree = tree
        self._cache = cache
        self._lookups = 0
        self._keys: tuple[str, frozenset[int]] | None = None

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
        from waypost.tripwires.precedent import Precedent

        precedent = Precedent(self._tree, self._cache, commit)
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
        near = self._catalog.having(*{terms.ERROR + word for word in words})
        return [e for e in near if e.active and any(shows(words, x) for x in e.record.errors)]

    def _suspects(self, after: SourceText, before: SourceText | None) -> list[Entry]:
        home = terms.HOME + home_of(after.path)
        with self._catalog.reading() as index:
            kinds = index.present((terms.HOME, home, terms.ANY_PATTERN))
        lines = changed_tokens(after, changed_spans(after, before)) if kinds else []
        grams = SHAPE.of(lines) | EXACT.of(lines if home in kinds else ())
        found = self._by_grams(grams) if grams else []
        if terms.ANY_PATTERN in kinds:
            found += self._by_words(lines, after)
        return [
            entry
            for entry in dict.fromkeys(found)
            if entry.active and (not entry.record.scope or in_scope(entry, after.path))
        ]

    def _by_grams(self, grams: set[int]) -> list[Entry]:
        wanted = self._maybe_keys(grams)
        with self._catalog.reading() as index:
            hits = index.present(map(terms.gram_term, wanted)).values()
        votes = Counter(key for postings in hits for key in postings.keys)
        return [
            entry
            for entry in self._catalog.entries(k for k in votes if votes[k] >= terms.KEYS_NEEDED)
            if any(
                len(grams.intersection(part.hashes)) >= _LIKELY_SHARE * len(part.hashes)
                for part in decode(entry.record.fingerprint)
            )
        ]

    def _maybe_keys(self, grams: set[int]) -> Iterable[int]:
        """An editor asks about a long new file at each keystroke, and `check` about many files."""
        version = self._catalog.version
        if self._keys is None or self._keys[0] != version:
            self._lookups += len(grams)
            if self._lookups < _MANY_LOOKUPS:
                return grams
            with self._catalog.reading() as index:
                self._keys = version, frozenset(int(key, 16) for key in index.terms(terms.GRAM))
            self._lookups = 0
        return grams & self._keys[1]

    def _by_words(self, lines: list[TokenLine], after: SourceText) -> list[Entry]:
        words = {word for token in set().union(*lines) for word in terms.token_words(token)}
        return [
            entry
            for entry in self._catalog.having(*(terms.PATTERN + word for word in words))
            if any(terms.could_match(pattern, after.text) for pattern in entry.record.patterns)
        ]
