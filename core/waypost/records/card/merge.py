"""Merge conflicts in a card. One that no person wrote a word of needs no person to settle it."""

import re

from waypost.pins.pin import Pin, Place
from waypost.records.record import Record

_CONFLICT = (
    r"(?ms)^<{7}(?: [^\n]*)?\n(.*?)(?:^\|{7}(?: [^\n]*)?\n.*?)?^={7}\n(.*?)^>{7}(?: [^\n]*)?\n"
)


def conflict_line(text: str) -> int | None:
    """Where the first conflict starts."""
    marker = re.search(r"(?m)^<{7}(?: |$)", text) if "<<<<<<<" in text else None
    return text.count("\n", 0, marker.start()) + 1 if marker else None


def sides(text: str) -> list[str]:
    """The text as each branch would have it. None at all if its markers are not whole."""
    both = [re.sub(_CONFLICT, side, text) for side in (r"\1", r"\2")]
    return [] if any(map(conflict_line, both)) else both


def as_written(record: Record) -> Record:
    """The record without what Waypost works out: hashes, line numbers and confirmations."""
    pins = tuple(Pin(Place(pin.place.path, pin.place.symbol)) for pin in record.pins)
    return record._replace(pins=pins, fingerprint="", confirmed="")


def anchored(record: Record) -> int:
    return sum(bool(pin.anchor) for pin in record.pins)
