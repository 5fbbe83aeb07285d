"""Pins that earlier releases made in files that are not valid text.

They hashed such a file as an editor or a guess had decoded it, so now they look changed or lost.
Nothing is guessed here: a pin is captured again only if one of the readings has its very hash.
"""

from collections.abc import Iterable

from waypost.pins.analysis.code import Code
from waypost.pins.anchor.encoding import anchored_signature
from waypost.pins.match.relocate import quick_match
from waypost.pins.pin import Pin, PinState, Place
from waypost.project import Project
from waypost.records.record import Entry, View
from waypost.repo.text.source import SourceText

# What the first release assumed, and then what editors and the second one knew.
_ENCODINGS = """
    cp1252 latin-1 cp1250 cp1251 cp1253 cp1254 cp1255 cp1256 cp1257 cp1258 cp874 cp866 cp850 cp437
    iso8859-2 iso8859-3 iso8859-4 iso8859-5 iso8859-6 iso8859-7 iso8859-8 iso8859-9 iso8859-10
    iso8859-13 iso8859-14 iso8859-15 iso8859-16 koi8-r koi8-u mac-roman mac-cyrillic
    cp932 shift_jis_2004 euc_jis_2004 gb18030 big5hkscs cp950 cp949
"""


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
