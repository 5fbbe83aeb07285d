"""The readable start of an anchor, which is all that an untouched file needs.

    p1 BLOB FIRST-LAST[.CHECK] PAYLOAD    lines or a symbol
    f1 BLOB PAYLOAD                       a file
    d1                                    a folder

BLOB starts git's id for the file as it was pinned. CHECK ties the anchor to a symbol's name.
"""

from typing import NamedTuple
from zlib import crc32

from waypost.text.digests import BLOB_CHARS
from waypost.values.pin import Pin, PinState, Place, Placement

CODE, FILE, FOLDER = "p1", "f1", "d1"
MOST_CHARS = 580


class Anchor(NamedTuple):
    blob: str
    payload: str
    start: int = 0
    end: int = 0


def is_blob(object_id: str, blob: str) -> bool:
    return object_id[:BLOB_CHARS] == blob


def write_anchor(place: Place, anchor: Anchor) -> str:
    if place.is_whole_file:
        return f"{FILE} {anchor.blob} {anchor.payload}"
    return f"{CODE} {anchor.blob} {anchor.start}-{anchor.end}{_check(place)} {anchor.payload}"


def read_anchor(pin: Pin) -> Anchor | None:
    """A pin's anchor.

    None for an anchor that is absent, unknown, or left over from a place since edited.
    """
    place = pin.place
    if len(pin.anchor) > MOST_CHARS:
        return None
    match pin.anchor.split(" "):
        case [_, blob, *_] if len(blob) != BLOB_CHARS or blob.strip("0123456789abcdef"):
            return None
        case [scheme, blob, payload] if scheme == FILE and place.is_whole_file:
            return Anchor(blob, payload)
        case [scheme, blob, lines, payload] if scheme == CODE and lines.endswith(_check(place)):
            start, _, end = lines.removesuffix(_check(place)).partition("-")
            if start.isdecimal() and end.isdecimal() and 1 <= int(start) <= int(end):
                anchor = Anchor(blob, payload, int(start), int(end))
                if place.symbol or (place.start, place.end) == (anchor.start, anchor.end):
                    return anchor
    return None


def as_captured(pin: Pin, path: str, blob: str, lines: int) -> Placement | None:
    """The pin's lines, if this text is the very one that was pinned."""
    anchor = read_anchor(pin) if blob and blob in pin.anchor else None
    if anchor is None or anchor.blob != blob or anchor.end > lines:
        return None
    return Placement(PinState.INTACT, path, anchor.start, anchor.end, pin.place.symbol)


def _check(place: Place) -> str:
    return f".{crc32(place.symbol.encode(errors='replace')) & 0xFFF:03x}" if place.symbol else ""
