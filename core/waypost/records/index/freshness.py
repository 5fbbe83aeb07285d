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


class State(NamedTuple):
    """How its inputs stood when the index was built."""

    version: str = ""  # new whenever an entry or a problem changes
    cards: int = 0
    folder: int = -1  # the stamp of the cards' folder
    journal: Head = Head()
    sources: tuple[tuple[str, int], ...] = ()  # files and folders, each with its stamp
    git: tuple[tuple[str, int], ...] = ()  # the same, of git's own files that entries rest on

    @classmethod
    def decode(cls, note: bytes) -> "State":
        if not note:
            return cls()
        version, cards, folder, journal, *stamps = json.loads(note)
        return cls(version, cards, folder, Head(*journal), *(tuple(map(tuple, s)) for s in stamps))

    def encode(self) -> bytes:
        return json.dumps(self).encode()

    def sources_match(self, root: Path) -> bool:
        stamps = (stamp(os.path.join(root, path)) == known for path, known in self.sources)
        return bool(self.sources) and all(stamps)

    def git_matches(self) -> bool:
        return bool(self.version) and all(stamp(path) == known for path, known in self.git)


def known_cards(index: Reader) -> tuple[list[str], "array[int]"]:
    names = index.note(CARD_NAMES)
    return os.fsdecode(names).split("\0") if names else [], array("q", index.note(CARD_STAMPS))


def is_fresh(index: Reader, state: State, root: Path, journal: Head, *, sweep: bool) -> bool:
    folder = root / CARDS
    if (state.folder, state.journal) != (stamp(folder), journal) or not state.sources_match(root):
        return False
    if not state.git_matches():
        return False
    if not sweep and state.cards > ALWAYS_SWEEP_CARDS:
        return True
    names = index.note(CARD_NAMES).split(b"\0") if state.cards else []  # quicker left as bytes
    return array("q", stamps_in(folder, names)).tobytes() == index.note(CARD_STAMPS)
