"""Why the code at a place is as it is."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from waypost.history.answer import History
from waypost.operations.base import operation
from waypost.pins.pin import Place
from waypost.project import Project
from waypost.records.record import View
from waypost.repo.text.source import SourceText

if TYPE_CHECKING:
    from threading import Event


class WhyAnswer(NamedTuple):
    records: list[View]  # the narrowest pin first


@operation
def why(project: Project, place: Place, buffer: SourceText | None = None) -> WhyAnswer:
    """What is known about a place. With a `buffer`, its lines are those of that unsaved text."""
    project.views.refresh_moved_pins([place.path])
    return WhyAnswer(project.views.at(place, buffer))


def history(
    project: Project, place: Place, buffer: SourceText | None = None, cancel: Event | None = None
) -> History:
    """The commits that best explain a place. Another thread may set `cancel` to end the search."""
    project.reload_settings()
    return project.historian.find(place, buffer, cancel).best
