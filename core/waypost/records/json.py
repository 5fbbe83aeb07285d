"""A record as JSON. Programs depend on every field here: add, never rename or remove."""

from typing import Any

from waypost.pins.pin import Pin, Placement
from waypost.records.record import Authority, View

_PLACED = ("state", "path", "start", "end", "symbol")


def record_json(view: View) -> dict[str, Any]:
    entry, record = view.entry, view.record
    return {
        "id": record.id,
        "kind": record.kind,
        "title": record.title,
        "body": record.body,
        "status": record.status,
        "status_reason": record.status_reason or None,
        "confirmed": "; ".join(record.confirmations) or None,
        "created": record.created or None,
        "tags": list(record.tags),
        "aliases": list(record.aliases),
        "scope": list(record.scope),
        "patterns": list(record.patterns),
        "errors": list(record.errors),
        "needs_review": [flag._asdict() for flag in view.flags],
        "origin": {key: value for key, value in record.origin._asdict().items() if value},
        "links": [link._asdict() for link in record.links],
        "pins": [_pin_json(*pair) for pair in zip(record.pins, view.placements, strict=True)],
        "home": "not-in-this-checkout" if entry.authority == Authority.ABSENT else entry.authority,
        "file": entry.path,
        "private": entry.private,
    }


def _pin_json(pin: Pin, placed: Placement) -> dict[str, Any]:
    return {
        "place": str(pin.place),
        **{name: getattr(placed, name) for name in _PLACED},
        "cause": placed.cause or None,
        "copies": [copy.place for copy in placed.copies],
    }
