"""Whether the index still matches the cards, the sources and the journal, as cheaply as possible.

Git, Waypost and most editors replace a file, which shows in its folder's stamp. Only an edit in
place needs a sweep, which is one `stat` for each card.
"""

import json
import os
from array import array
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from waypost.files import stamp, stamps_in
from waypost.layout import CARDS
from waypost.progress import Progress
from waypost.repo.git.command import Git
from waypost.store.chain import Head
from waypost.store.index import Index, Reader, Terms
from waypost.store.journal import Journal
from waypost.values.record import Entry, Sourced

STATE, CARD_NAMES, CARD_STAMPS = "state", "card-names", "card-stamps"
# The same of dead ends' cards, and of those that cannot be read and so may be one.
GUARD_NAMES, GUARD_STAMPS = "guard-names", "guard-stamps"

# Sweeping this many cards takes about a millisecond.
ALWAYS_SWEEP_CARDS = 300


ChildIndexer = Callable[
    [Path, Progress], None
]  # has another process index the project at that root


class Inputs(NamedTuple):
    """What the index is built from, and where it is kept."""

    root: Path
    git: Git
    store: Index
    journal: Journal | None  # None while it cannot be read
    read_sources: Callable[[], Sourced]
    describers: Callable[[], Iterable[Callable[[Entry], Terms]]]  # each gives further terms
    progress: Progress
    index_in_child: ChildIndexer | None = None
    copied_from: Git | None = None  # of a copy of some cards: whose main line judges them


class State(NamedTuple):
    """How its inputs stood when the index was built."""

    version: str = ""  # new whenever an entry or a problem changes
    cards: int = 0
    journal: Head = Head()
    folders: tuple[tuple[str, int], ...] = ()  # that of the cards and those in it, with stamps
    sources: tuple[tuple[str, int], ...] = ()  # files and folders, each with its stamp
    git: tuple[tuple[str, int], ...] = ()  # the same, of git's own files that entries rest on

    @classmethod
    def decode(cls, note: bytes) -> "State":
        if not note:
            return cls()
        version, cards, journal, *stamps = json.loads(note)
        return cls(version, cards, Head(*journal), *(tuple(map(tuple, s)) for s in stamps))

    def encode(self) -> bytes:
        return json.dumps(self).encode()

    def sources_match(self, root: Path) -> bool:
        return _all_match(root, self.sources)

    def git_matches(self) -> bool:
        return bool(self.version) and all(stamp(path) == known for path, known in self.git)


def _all_match(root: Path, stamps: tuple[tuple[str, int], ...]) -> bool:
    return bool(stamps) and all(stamp(os.path.join(root, path)) == known for path, known in stamps)


def noted_names(index: Reader, note: str) -> list[str]:
    return os.fsdecode(names).split("\0") if (names := index.note(note)) else []


def known_cards(index: Reader) -> dict[str, int]:
    stamps = array("q", index.note(CARD_STAMPS))
    return dict(zip(noted_names(index, CARD_NAMES), stamps, strict=True))


def is_fresh(index: Reader, state: State, root: Path, journal: Head, *, sweep: bool) -> bool:
    if state.journal != journal or not _all_match(root, state.folders):
        return False
    if not (state.sources_match(root) and state.git_matches()):
        return False
    if not sweep and state.cards > ALWAYS_SWEEP_CARDS:
        return True
    return are_unchanged(index, root, CARD_NAMES, CARD_STAMPS)


def are_unchanged(index: Reader, root: Path, names_note: str, stamps_note: str) -> bool:
    noted = index.note(names_note)
    names = noted.split(b"\0") if noted else []  # quicker left as bytes
    return array("q", stamps_in(root / CARDS, names)).tobytes() == index.note(stamps_note)
