"""Answers why some lines are as they are, and which commits bear on some words.

A repeated question about lines is answered from the cache, and so imports nothing that searches.
"""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, NamedTuple

from waypost.errors import InputError, command_hint
from waypost.files import stamp
from waypost.history.setup import Setup, history_state, setup_of
from waypost.layout import IGNORE, Layout
from waypost.progress import Progress
from waypost.repo.worktree import Worktree
from waypost.store.cache import Cache
from waypost.text.digests import digest
from waypost.text.source import SourceText
from waypost.values.history import Found, History, Question, Quotation, RemovedFix
from waypost.values.pin import Place

if TYPE_CHECKING:
    from threading import Event

    from waypost.history.search import HistorySearch
    from waypost.repo.blobs import FileEdit
    from waypost.repo.git.stoppable import StoppableGit
    from waypost.settings import Settings

# Raise it when the search or the ranking changes, so that cached answers are dropped.
_VERSION = 5
_ANSWERS_PER_FILE = 12
_MOST_PLACES = 4
# The end of a request's time is kept for quoting what was found: this share, up to these seconds.
_QUOTING_SHARE, _QUOTING_SECONDS = 0.3, 1.0
_FORGE_EXISTS = "The reason may be in the pull request: `waypost config forge.read true` reads it."


class Patience(NamedTuple):
    """How long one request may take. Another thread may set `cancel` to end it sooner."""

    searching_until: float
    deadline: float
    cancel: Event | None


class Historian:
    def __init__(
        self,
        layout: Layout,
        tree: Worktree,
        cache: Cache,
        settings: Callable[[], Settings],
        progress: Progress,
    ) -> None:
        self._layout = layout
        self._tree = tree
        self._cache = cache
        self._settings = settings
        self._progress = progress

    def patience(self, cancel: Event | None = None) -> Patience:
        """Starts a request's time."""
        seconds = self._settings()["history.seconds"]
        deadline = time.monotonic() + seconds
        return Patience(
            deadline - min(_QUOTING_SHARE * seconds, _QUOTING_SECONDS), deadline, cancel
        )

    def explain(self, place: Place, buffer: SourceText | None, patience: Patience) -> History:
        """The commits that best explain a place, with their pull requests if those may be read.

        With a `buffer`, the place is in that unsaved text. A folder has no history of lines.
        """
        source = buffer or self._tree.read(place.path)
        history = self._find(place, source, patience).best
        if not (source and history.commits):
            return history
        if self._settings()["forge.read"]:
            return self._with_pulls(history, source, _lines_of(place, source), patience)
        if any(past.has_only_a_number for past in history.commits) and self._setup().may_be_github:
            return history._replace(forge_note=_FORGE_EXISTS)
        return history

    def find_each(self, places: Iterable[Place], patience: Patience) -> list[tuple[Place, Found]]:
        """For the first few places, the narrowest first."""
        chosen = sorted(dict.fromkeys(places), key=lambda place: place.is_whole_file)[:_MOST_PLACES]
        return [(at, self._find(at, self._tree.read(at.path), patience)) for at in chosen]

    def precedents(self, question: Question, patience: Patience) -> History:
        """The commits that bear on some words, of those that HEAD reaches."""
        if not (question.words and question.most and self._tree.git.present):
            return History()
        from waypost.history.precedents import PrecedentSearch

        with self._git(patience) as git:
            search = PrecedentSearch(git, self._tree, self._layout, self._setup, patience.deadline)
            return search.answer(question, self._progress)

    def removed_fixes(
        self, base: str, edits: Sequence[FileEdit]
    ) -> tuple[list[RemovedFix], str | None]:
        """The fixes whose lines the edits take out of `base`, and what cut the search short."""
        from waypost.history.fixes import removed_fixes

        with self._search(self._setup(), self.patience()) as search:
            return removed_fixes(search, base, edits), search.trouble

    def quotation(self, source: str) -> Quotation:
        """Of a revision, or of the description or passage at an address that `why` has shown."""
        if not source.startswith(("https://", "http://")):
            from waypost.history.quoting import quotation_of

            return quotation_of(self._tree.git, source)
        if shown := self._cache.get(f"quotation:{source}"):
            return Quotation(*shown)
        step = command_hint(
            "With `forge.read` on, ask {} first, and give an address that it shows.", "why"
        )
        raise InputError("unknown-passage", "No passage with that address has been quoted.", step)

    def _find(self, place: Place, source: SourceText | None, patience: Patience) -> Found:
        tree = self._tree
        if source is None or not tree.git.present or tree.file(place.path) is None:
            return Found()
        if (place.start or 0) > len(source.lines) + 1:  # an editor has one more, empty, line
            return Found()
        setup = self._setup()
        rules = [stamp(tree.root / name) for name in (IGNORE, *setup.ignore_revs, *setup.mailmaps)]
        state = f"{_VERSION} {history_state(self._layout)} {setup} {rules}"
        question = digest(f"{state} {source.digest} {place}", 12).hex()
        name = f"history:{place.path}"
        answers = self._cache.get(name) or {}
        if question in answers:
            return Found.from_json(answers[question])
        with self._search(setup, patience) as search:
            found = search.explain(source, _lines_of(place, source))
        if found.is_complete:
            recent = dict([*answers.items()][1 - _ANSWERS_PER_FILE :])
            self._cache.update({name: recent | {question: found}})
        return found

    def _with_pulls(
        self, history: History, source: SourceText, lines: range, patience: Patience
    ) -> History:
        from waypost.history.forge import reading
        from waypost.history.forge.access import ForgeError, api_of
        from waypost.history.forge.github import GitHub
        from waypost.history.subject import Subject

        remote = self._setup().remote
        try:
            api = api_of(remote, self._settings()["forge.api"])
        except ForgeError as error:
            return reading.unread(history, error)
        assert remote
        github = GitHub(api, remote, self._cache, self._tree.ignore, *patience[1:])
        history = reading.with_pulls(history, Subject(source, lines), github)
        shown = {f"quotation:{url}": list(quoted) for url, quoted in reading.quotations(history)}
        if self._cache.get_many(shown) != list(shown.values()):
            self._cache.update(shown)
        return history

    def _setup(self) -> Setup:
        names_api = bool(self._settings()["forge.api"])
        return setup_of(self._tree.git, self._layout, self._cache, names_api=names_api)

    @contextmanager
    def _search(self, setup: Setup, patience: Patience) -> Iterator[HistorySearch]:
        from waypost.history.search import HistorySearch

        with self._git(patience) as git:
            yield HistorySearch(git, self._tree, setup, patience.deadline)

    def _git(self, patience: Patience) -> StoppableGit:
        from waypost.repo.git.stoppable import StoppableGit

        return StoppableGit(self._tree.git, patience.searching_until, patience.cancel)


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
