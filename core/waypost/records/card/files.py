"""The cards' folder: listing its files, and reading one into a record or a problem."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from waypost import limits
from waypost.files import inside, read_regular, stable_stamp
from waypost.layout import CARDS, card_id
from waypost.records.card import reader
from waypost.records.card.frontmatter import Malformed
from waypost.records.card.reader import Card
from waypost.records.ids import is_id
from waypost.values.record import Problem


class CardFile(NamedTuple):
    path: str
    data: bytes | None
    card: Card | None = None
    problem: Problem | None = None  # why there is no card

    @property
    def problems(self) -> list[Problem]:
        """Why it cannot be read, or else what is doubtful in it."""
        if self.card:
            return [Problem(self.path, *warning, fatal=False) for warning in self.card.warnings]
        return [self.problem] if self.problem else []


class CardFolders(NamedTuple):
    names: list[str]  # of the files that are meant as cards, from the cards' folder
    stamps: dict[str, int]  # of each folder, from before it was listed


def card_folders(root: Path) -> CardFolders:
    """Links to folders are not followed, since they could lead anywhere."""
    names, stamps = [], {CARDS: stable_stamp(root / CARDS)}
    waiting = [CARDS] if inside(root, CARDS) == root / CARDS else []
    for folder in waiting:
        with suppress(OSError), os.scandir(root / folder) as listing:
            for found in listing:
                path = f"{folder}/{found.name}"
                if card_id(path):
                    names.append(path.removeprefix(f"{CARDS}/"))
                elif found.name[0] != "." and found.is_dir(follow_symlinks=False):
                    stamps[path] = stable_stamp(found.path)
                    waiting.append(path)
    return CardFolders(sorted(names), stamps)


def card_names(root: Path) -> list[str]:
    return card_folders(root).names


def id_of(name: str) -> str:
    return name.rpartition("/")[2][:-3].lower()


def read_card(root: Path, name: str) -> CardFile:
    return read_cards(root, [name])[0]


def read_cards(root: Path, names: Iterable[str]) -> list[CardFile]:
    """All are read before any is parsed, which is quicker than by turns."""
    folder = os.path.join(root, CARDS, "")
    read = [(name, read_regular(folder + name, limits.CARD_BYTES)) for name in names]
    return [parse_card(f"{CARDS}/{name}", data) for name, data in read]


def parse_card(path: str, data: bytes | None) -> CardFile:
    """A card's record or its problem, from saved, unsaved or staged bytes."""
    id = id_of(path)
    try:
        if not is_id(id):
            raise Malformed(1, "Its name is not an id. Rename it, using only a-z, 0-9 and `-`.")
        if data is None:
            raise Malformed(1, "It is a link, a folder or unreadable. Make it an ordinary file.")
        return CardFile(path, data, reader.read(id, data))
    except Malformed as fault:
        return CardFile(path, data, problem=Problem(path, fault.line, fault.message))
