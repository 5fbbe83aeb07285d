"""Pins that the first release made in files that are not valid text.

It read such a file as Windows-1252. Where a guess at the encoding agrees, they still match. The
others, mostly in other scripts, look changed or lost until they are captured again.
"""

from collections.abc import Iterable

from waypost.pins.analysis.code import Code
from waypost.pins.anchor.encoding import anchored_signature
from waypost.pins.match.relocate import quick_match
from waypost.pins.pin import Pin, PinState, Place
from waypost.project import Project
from waypost.records.record import Entry, View
from waypost.repo.text.source import SourceText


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
    for encoding in ("cp1252", "latin-1"):  # it took the second where the first has no character
        then = SourceText(path, data.decode(encoding, "replace"))
        placed = quick_match(pin.place, signature, Code(then))
        if placed and placed.state == PinState.INTACT:
            lines = Place(path, None, placed.start, placed.end)
            return pin.place if pin.place.symbol and pin.place.symbol.isascii() else lines
    return None
