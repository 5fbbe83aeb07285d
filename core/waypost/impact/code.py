"""What a change did to the code that records are pinned to, or that cites them."""

from collections.abc import Iterable, Iterator

from waypost.pins.change.in_change import PinEdit, PinEdits
from waypost.present.records import place_text
from waypost.records.flags import judged
from waypost.values.impact import Effect, How
from waypost.values.pin import UNAVAILABLE, Pin
from waypost.values.record import Kind, Priority, Record, View


def pin_effects(edits: PinEdits, views: Iterable[View]) -> Iterator[Effect]:
    pins = (
        (view.record, pin, saved)
        for view in views
        for pin, saved in zip(view.record.pins, view.placements, strict=True)
    )
    for record, pin, saved in sorted(pins, key=lambda each: each[1].place.path):
        edit = edits.of(pin, saved)
        if edit and (edit.now.path or record.kind != Kind.DEADEND):  # whose code is meant to go
            yield _effect(record, pin, edit)


def citation_effects(edits: PinEdits, view: View) -> Iterator[Effect]:
    """The view is from a file at the base. A comment pins it to the code that it belongs to."""
    for pin in dict.fromkeys(Pin(citation.place) for citation in view.citations):
        edit = edits.of(pin, UNAVAILABLE)
        if edit and edit.change:
            text = f"the code that cites it changed at {place_text(pin, edit.now)}"
            yield _effect(view.record, pin, edit)._replace(how=How.CITED, text=text)


def _effect(record: Record, pin: Pin, edit: PinEdit) -> Effect:
    was, now, change = edit
    if now.path is None:
        return Effect(
            record.id, How.CODE_REMOVED, f"its code was removed from {place_text(pin, was)}"
        )
    if change is None:
        text = f"its code moved from {was.path} to {place_text(pin, now)}"
        return Effect(record.id, How.CODE_MOVED, text, is_minor=True)
    priority, line = judged(change, record) if change.edits else (Priority.HIGH, None)
    is_minor = priority == Priority.LOW or record.kind == Kind.DEADEND
    text = f"its code changed at {place_text(pin, now)}"
    return Effect(record.id, How.CODE_CHANGED, text, is_minor, line.description if line else "")
