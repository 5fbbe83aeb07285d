"""What earlier releases left in a form that this one converts: encodings, spacing and pins."""

import re
from collections.abc import Iterable
from contextlib import suppress
from json import detect_encoding
from pathlib import Path
from typing import NamedTuple

from waypost.errors import InputError
from waypost.pins.analysis.code import Code
from waypost.pins.anchor.encoding import anchored_signature
from waypost.pins.match.relocate import quick_match
from waypost.project import Project
from waypost.records.card import files
from waypost.records.card.lint import about_bytes
from waypost.records.card.revision import spaced
from waypost.text.source import SourceText, encode_like
from waypost.values.pin import Pin, PinState, Place
from waypost.values.record import Entry, View

# What the first release assumed, and then what editors and the second one knew.
_ENCODINGS = """
    cp1252 latin-1 cp1250 cp1251 cp1253 cp1254 cp1255 cp1256 cp1257 cp1258 cp874 cp866 cp850 cp437
    iso8859-2 iso8859-3 iso8859-4 iso8859-5 iso8859-6 iso8859-7 iso8859-8 iso8859-9 iso8859-10
    iso8859-13 iso8859-14 iso8859-15 iso8859-16 koi8-r koi8-u mac-roman mac-cyrillic
    cp932 shift_jis_2004 euc_jis_2004 gb18030 big5hkscs cp950 cp949
"""

# Western text has an accent here and there. A run of such bytes is Cyrillic, Greek or Chinese.
_ANOTHER_SCRIPT = rb"[\x80-\xff]{4}"


def renewals(project: Project, views: Iterable[View]) -> dict[Entry, dict[Pin, Place]]:
    """The pins that only look changed or lost, each with the place where its code is."""
    found: dict[Entry, dict[Pin, Place]] = {}
    for view in views:
        for pin, placed in zip(view.record.pins, view.placements, strict=True):
            is_doubted = placed.state in (PinState.CHANGED, PinState.LOST)
            if is_doubted and (place := _untouched_at(project, pin)):
                found.setdefault(view.entry, {})[pin] = place
    return found


def renew(project: Project, entry: Entry, places: dict[Pin, Place]) -> None:
    new = {pin: project.editor.capture(place) for pin, place in places.items()}
    project.editor.edit(
        entry, lambda r: r._replace(pins=tuple(new.get(pin, pin) for pin in r.pins)), "migrated"
    )


def _untouched_at(project: Project, pin: Pin) -> Place | None:
    path, signature = pin.place.path, anchored_signature(pin)
    today = project.tree.read(path)
    if signature is None or today is None or "\ufffd" not in today.text:
        return None
    data = project.tree.read_bytes(path) or b""
    for encoding in _ENCODINGS.split():
        then = SourceText(path, data.decode(encoding, "replace"))
        placed = quick_match(pin.place, signature, Code(then))
        if placed and placed.state == PinState.INTACT:
            lines = Place(path, None, placed.start, placed.end)
            return pin.place if pin.place.symbol and pin.place.symbol.isascii() else lines
    return None


class Conversions(NamedTuple):
    converted: dict[str, bytes]  # each card's new bytes, by its path
    left: dict[str, str]  # why each other card that is not valid text stays as it is


def conversions(root: Path) -> Conversions:
    found = Conversions({}, {})
    for name in files.card_names(root):
        file = files.read_card(root, name)
        if file.data and (fault := about_bytes(file.data)):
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
