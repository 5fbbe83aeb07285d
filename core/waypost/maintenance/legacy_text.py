"""Cards as earlier releases left them: read by guessing an encoding, or with their pins crowded."""

import re
from collections.abc import Iterable
from contextlib import suppress
from json import detect_encoding
from pathlib import Path
from typing import NamedTuple

from waypost.errors import InputError
from waypost.project import Project
from waypost.records.card import doubts, files
from waypost.records.card.revision import spaced
from waypost.records.record import Entry
from waypost.repo.text.source import encode_like

# Western text has an accent here and there. A run of such bytes is Cyrillic, Greek or Chinese.
_ANOTHER_SCRIPT = rb"[\x80-\xff]{4}"


class Conversions(NamedTuple):
    converted: dict[str, bytes]  # each card's new bytes, by its path
    left: dict[str, str]  # why each other card that is not valid text stays as it is


def conversions(root: Path) -> Conversions:
    found = Conversions({}, {})
    for name in files.card_names(root):
        file = files.read_card(root, name)
        if file.data and (fault := doubts.about_bytes(file.data)):
            try:
                found.converted[file.path] = _legacy_text(file.data).encode()
            except ValueError:
                cause = "It is damaged, or is not Windows-1252, so converting would garble it."
                found.left[file.path] = f"{file.path}:{fault.line}: {cause} Correct it by hand."
    return found


def _legacy_text(data: bytes) -> str:
    if b"\0" in data:
        return data.decode(detect_encoding(data))
    has_utf8 = not data.decode("utf-8", "ignore").isascii()
    if has_utf8 or re.search(_ANOTHER_SCRIPT, data):
        raise ValueError("not Windows-1252")
    return data.decode("cp1252")


def crowded_cards(project: Project, entries: Iterable[Entry]) -> dict[str, bytes]:
    """The new bytes of each card whose pins in different files stand on neighbouring lines.

    Two branches that confirm such a record conflict in it.
    """
    found = {}
    for entry in entries:
        if len({pin.place.path for pin in entry.record.pins if pin.anchor}) > 1:
            with suppress(InputError):  # it is reported, and cannot be changed
                stored = project.writer.load(entry)
                text = stored.text if stored.has_conflict else spaced(entry.record.id, stored.text)
                if stored.card_path and stored.card_bytes and text != stored.text:
                    found[stored.card_path] = encode_like(stored.card_bytes, text)
    return found
