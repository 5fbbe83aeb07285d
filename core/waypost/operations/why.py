"""Why the code at a place is as it is."""

from typing import NamedTuple

from waypost.history.answer import History
from waypost.operations.base import operation
from waypost.pins.pin import Place
from waypost.project import Project
from waypost.records.record import View
from waypost.repo.text.source import SourceText


class Explanation(NamedTuple):
    records: list[View]  # the narrowest pin first


@operation
def why(project: Project, place: Place, buffer: SourceText | None = None) -> Explanation:
    """What is known about a place. With a `buffer`, its lines are those of that unsaved text."""
    project.views.refresh_moved_pins([place.path])
    return Explanation(project.views.at(place, buffer))


def history(project: Project, place: Place, buffer: SourceText | None = None) -> History:
    """The commits that best explain a place."""
    from waypost.history.first import last_changes

    return last_changes(project.git, place) if project.tree.exists(place.path) else History()
