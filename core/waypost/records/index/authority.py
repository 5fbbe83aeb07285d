"""Who has authority over a record: its card, the source it is read from, or the journal."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from waypost import limits
from waypost.privacy.globs import glob_regex
from waypost.records.card import reader
from waypost.records.card.frontmatter import Malformed
from waypost.records.card.reader import Card
from waypost.records.ids import is_id
from waypost.records.record import Entry, Home, Problem, Record
from waypost.repo.files import read_regular
from waypost.repo.layout import CARDS, card_id
from waypost.repo.worktree import inside
from waypost.store.chain import Event

SAVED = "record.saved"  # data: action, card (its text), private, shared, branch


class CardFile(NamedTuple):
    path: str
    data: bytes | None
    card: Card | None = None
    problem: Problem | None = None


def subject(id: str) -> str:
    return f"record:{id}"


def card_names(root: Path) -> list[str]:
    """The files in the cards' folder that are meant as cards."""
    if inside(root, CARDS) != root / CARDS:
        return []  # a link: it could lead anywhere
    try:
        names = os.listdir(root / CARDS)
    except OSError:
        return []
    return sorted(name for name in names if card_id(f"{CARDS}/{name}"))


def id_of(name: str) -> str:
    return name[:-3].lower()


def read_card(root: Path, name: str) -> CardFile:
    path = f"{CARDS}/{name}"
    return parse_card(path, read_regular(os.path.join(root, path), limits.CARD_BYTES))


def parse_card(path: str, data: bytes | None) -> CardFile:
    """Also for a card's unsaved or staged text."""
    id = id_of(path.rpartition("/")[2])
    try:
        if not is_id(id):
            raise Malformed(1, "Its name is not an id. Rename it, using only a-z, 0-9 and `-`.")
        if data is None:
            raise Malformed(1, "It is a link, a folder or unreadable. Make it an ordinary file.")
        return CardFile(path, data, reader.read(id, data))
    except Malformed as fault:
        return CardFile(path, data, problem=Problem(path, fault.line, fault.message))


def entry_for(
    id: str, file: CardFile | None, source: Record | None, saved: Callable[[], Event | None]
) -> Entry | None:
    written = file.card.record if file and file.card else None
    if source is not None:
        return _entry(with_overlay(source, written), "source", source.origin.path)
    if file and written:
        return None if is_overlay(written) else _entry(written, "card", file.path)
    event = saved()
    if event is None:
        return None
    record = reader.parse(id, event.data["card"]).record
    home: Home = "absent" if event.data["shared"] else "journal"
    return None if is_overlay(record) else _entry(record, home, None, event.data["private"])


def is_overlay(record: Record) -> bool:
    """Whether this is the small card that adds pins and links to an ADR."""
    return record.origin.type == "adr"


def with_overlay(source: Record, overlay: Record | None) -> Record:
    if overlay is None:
        return source
    return source._replace(
        pins=tuple({pin.place: pin for pin in (*source.pins, *overlay.pins)}.values()),
        links=tuple(dict.fromkeys((*source.links, *overlay.links))),
        tags=tuple(dict.fromkeys((*source.tags, *overlay.tags))),
        aliases=tuple(dict.fromkeys((*source.aliases, *overlay.aliases))),
        scope=overlay.scope,
        acknowledged=overlay.acknowledged,
    )


def _entry(record: Record, home: Home, path: str | None, private: bool = False) -> Entry:
    return Entry(record, home, path, private, tuple(map(glob_regex, record.scope)))
