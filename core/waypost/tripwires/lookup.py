"""From the lines that an edit changed to the few dead ends that it may bring back."""

from collections import Counter
from itertools import chain

from waypost.records.index.catalog import Catalog
from waypost.text.source import SourceText
from waypost.text.tokens import TokenLine
from waypost.tripwires import terms
from waypost.tripwires.fingerprint import Part, decode
from waypost.tripwires.grams import EXACT, SHAPE
from waypost.tripwires.screen import all_grams, changed_tokens
from waypost.values.record import Entry

# By this many lookups, reading every key of 1,000 dead ends would have cost no more.
_MANY_LOOKUPS = 20_000
# Beginning to read the index costs as much as this many lookups.
_LOOKUPS_PER_READ = 100
# Changed lines are read out of context, so they can show fewer grams than the whole file will.
_LIKELY_SHARE = 0.85

_Vote = tuple[int, int]  # a dead end's key in the index, and the votes that make it a suspect


class SuspectIndex:
    """For one version of the records. It remembers what it has read, for the next keystroke."""

    def __init__(self, catalog: Catalog) -> None:
        self.version = catalog.version
        self._catalog = catalog
        with catalog.reading() as index:
            self._kinds = set(index.present((terms.ANY_SHAPE, terms.ANY_EXACT, terms.ANY_PATTERN)))
        kinds = {terms.ANY_SHAPE: SHAPE, terms.ANY_EXACT: EXACT}
        self._in_use = [kind for term, kind in kinds.items() if term in self._kinds]
        self._baseline: SourceText | None = None
        self._looked_up: set[int] = set()
        self._votes: dict[int, list[_Vote]] = {}  # of those of them that are keys
        self._parts: dict[int, list[Part]] = {}
        self._keys: frozenset[int] | None = None
        self._lookups = 0
        self._last_vote: tuple[set[int], list[int]] = set(), []

    def suspects(self, after: SourceText, before: SourceText | None) -> list[Entry]:
        lines = changed_tokens(after, before) if self._kinds else []
        grams = self._grams(lines)
        keys = self._likely(self._voted_for(grams), grams, after.path)
        if keys and before:
            keys = self._likely(keys, self._only_new(grams, after, before), after.path)
        found = self._catalog.entries(keys) if keys else []
        if terms.ANY_PATTERN in self._kinds:
            found += self._by_words(lines, after)
        return list({entry.record.id: entry for entry in found}.values())

    def _grams(self, lines: list[TokenLine]) -> set[int]:
        return set().union(*chain.from_iterable(kind.by_line(lines) for kind in self._in_use))

    def _only_new(self, grams: set[int], after: SourceText, before: SourceText) -> set[int]:
        """The lines around a change were read with it. A baseline that recurs is read whole."""
        recurs, self._baseline = before is self._baseline, before
        if not recurs:
            return grams - self._grams(changed_tokens(before, after))
        return grams.difference(*(grams & all_grams(kind, before) for kind in self._in_use))

    def _voted_for(self, grams: set[int]) -> list[int]:
        unknown = {terms.gram_term(gram): gram for gram in self._maybe_keys(grams)}
        if unknown:
            self._lookups += len(unknown) + _LOOKUPS_PER_READ
            self._looked_up.update(unknown.values())
            with self._catalog.reading() as index:
                for term, postings in index.present(unknown).items():
                    self._votes[unknown[term]] = [*zip(*postings, strict=True)]
        if (hits := self._votes.keys() & grams) != self._last_vote[0]:  # most keystrokes keep them
            votes = Counter(chain.from_iterable(map(self._votes.__getitem__, hits)))
            voted = {key for (key, needed), given in votes.items() if given >= needed}
            self._last_vote = hits, list(voted)
        return self._last_vote[1]

    def _maybe_keys(self, grams: set[int]) -> set[int]:
        """The grams whose votes have yet to be read, if they have any."""
        unread = grams - self._looked_up
        if self._keys is None and self._lookups + len(unread) > _MANY_LOOKUPS:
            with self._catalog.reading() as index:
                self._keys = frozenset(int(key, 16) for key in index.terms(terms.GRAM))
        return unread if self._keys is None else unread & self._keys

    def _likely(self, keys: list[int], grams: set[int], path: str) -> list[int]:
        for key in keys:
            if key not in self._parts:
                entries = self._catalog.entries([key])
                self._parts[key] = [p for e in entries for p in decode(e.record.fingerprint)]
        return [
            key
            for key in keys
            if any(
                len(grams.intersection(part.hashes)) >= _LIKELY_SHARE * part.needed
                for part in self._parts[key]
                if part.applies_to(path)
            )
        ]

    def _by_words(self, lines: list[TokenLine], after: SourceText) -> list[Entry]:
        words = {word for token in set().union(*lines) for word in terms.token_words(token)}
        near = self._catalog.having(*(terms.PATTERN + word for word in words))
        return [e for e in near if any(terms.could_match(p, after.text) for p in e.record.patterns)]
