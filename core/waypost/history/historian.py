"""Answers why some lines are as they are. A repeated question is answered from the cache, and so
imports nothing that searches."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from waypost.files import stamp
from waypost.layout import IGNORE, find_layout
from waypost.repo.git.head import head_state
from waypost.repo.worktree import Worktree
from waypost.store.cache import Cache
from waypost.text.digests import digest
from waypost.text.source import SourceText
from waypost.values.history import IGNORE_REVS, Found, RemovedFix
from waypost.values.pin import Place

if TYPE_CHECKING:
    from threading import Event

    from waypost.history.search import HistorySearch
    from waypost.repo.blobs import FileEdit

# Raise it when the search or the ranking changes, so that cached answers are dropped.
_VERSION = 3
_ANSWERS_PER_FILE = 12
_MOST_PLACES = 4


class Historian:
    def __init__(self, tree: Worktree, cache: Cache, seconds: Callable[[], float]) -> None:
        self._tree = tree
        self._cache = cache
        self._seconds = seconds

    def find(self, place: Place, buffer: SourceText | None, cancel: Event | None) -> Found:
        """With a `buffer`, the place is in that unsaved text. A folder has no history of lines."""
        return self._find(place, buffer, cancel, time.monotonic())

    def find_each(self, places: Iterable[Place], cancel: Event | None) -> list[tuple[Place, Found]]:
        """For the first few places, the narrowest first, within one deadline."""
        started = time.monotonic()
        chosen = sorted(dict.fromkeys(places), key=lambda place: place.is_whole_file)[:_MOST_PLACES]
        return [(place, self._find(place, None, cancel, started)) for place in chosen]

    def removed_fixes(
        self, base: str, edits: Sequence[FileEdit]
    ) -> tuple[list[RemovedFix], str | None]:
        """The fixes whose lines the edits take out of `base`, and what cut the search short."""
        from waypost.history.fixes import removed_fixes

        with self._search(time.monotonic()) as search:
            return removed_fixes(search, base, edits), search.trouble

    def _find(
        self, place: Place, buffer: SourceText | None, cancel: Event | None, started: float
    ) -> Found:
        tree = self._tree
        source = buffer or tree.read(place.path)
        if source is None or not tree.git.present or tree.file(place.path) is None:
            return Found()
        if (place.start or 0) > len(source.lines) + 1:  # an editor has one more, empty, line
            return Found()
        head = head_state(find_layout(tree.root))
        rules = [stamp(tree.root / name) for name in (IGNORE, IGNORE_REVS, ".mailmap")]
        question = digest(f"{_VERSION} {head} {rules} {source.digest} {place}", 12).hex()
        name = f"history:{place.path}"
        answers = self._cache.get(name) or {}
        if question in answers:
            return Found.from_json(answers[question])
        with self._search(started, cancel) as search:
            found = search.explain(source, _lines_of(place, source))
        if found.is_complete:
            recent = dict([*answers.items()][1 - _ANSWERS_PER_FILE :])
            self._cache.update({name: recent | {question: found}})
        return found

    @contextmanager
    def _search(self, started: float, cancel: Event | None = None) -> Iterator[HistorySearch]:
        from waypost.history.search import HistorySearch
        from waypost.repo.git.stoppable import StoppableGit

        with StoppableGit(self._tree.git, started + self._seconds(), cancel) as git:
            yield HistorySearch(git, self._tree)


def _lines_of(place: Place, source: SourceText) -> range:
    """Counted from 0."""
    if place.symbol:
        from waypost.pins.analysis.code import Code
        from waypost.pins.anchor.header import read_anchor
        from waypost.pins.capture import pin_on

        anchor = read_anchor(pin_on(place, Code(source)))
        assert anchor
        place = Place(place.path, None, anchor.start, anchor.end)
    return range((place.start or 1) - 1, place.end or max(len(source.lines), 1))
