"""The two sides of a changed pin, for an editor's own diff view."""

from collections.abc import Sequence
from typing import NamedTuple

from waypost.pins.pin import PinState, Place
from waypost.project import Project
from waypost.records.flags import today
from waypost.records.record import View
from waypost.repo.text.source import SourceText


class Compared(NamedTuple):
    place: Place
    line: int | None  # where the pin starts today; None if its code is gone
    before: str  # today's file with the pinned code as it was verified; if gone, that code alone


def compared_code(project: Project, view: View, unsaved: Sequence[SourceText]) -> list[Compared]:
    """Only the pinned code differs from today's file, so nothing else draws the eye."""
    found = []
    for pin, placed in zip(view.record.pins, view.placements, strict=True):
        is_stale = view.flags and placed.state in (PinState.CHANGED, PinState.LOST)
        if not is_stale or (old := project.locator.verified_code(pin)) is None:
            continue
        source = project.tree.read(placed.path) if placed.path else None
        if buffer := next((text for text in unsaved if text.path == placed.path), None):
            source, [placed] = buffer, project.locator.follow([pin], buffer)
        if source and placed.start:
            lines = source.text.split("\n")
            lines[placed.start - 1 : placed.end] = old
            found.append(Compared(today(pin, placed), placed.start, "\n".join(lines)))
        else:
            found.append(Compared(pin.place, None, "\n".join(old) + "\n"))
    return found
