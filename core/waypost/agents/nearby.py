"""The records that bear on the lines which an agent reads or edits."""

from collections.abc import Iterable

from waypost.pins.pin import UNAVAILABLE, Place
from waypost.project import Project
from waypost.records.record import View, importance
from waypost.records.views import distance, distinct


def records_at(project: Project, places: Iterable[Place]) -> list[View]:
    """The records about some places: those on the very lines first, then the file's and its
    scopes'.
    """
    spans: dict[str, list[Place]] = {}
    for place in places:
        spans.setdefault(place.path, []).append(place)
    ranked: list[tuple[int, View]] = []
    for path, here in spans.items():
        cited = project.views.cited_in(project.tree.read(path))
        for view in (*cited, *project.views.near_lines(path, here)):
            if any(distance(view, span) is not None for span in here):
                ranked.append((all(placed.start is None for placed in view.placements), view))
        ranked += [(2, view) for view in project.views.around(path, search=False)]
    ranked.sort(key=lambda pair: (pair[0], importance(pair[1].record)))
    return distinct(view for _, view in ranked)


def with_lost_pins_confirmed(project: Project, views: list[View]) -> list[View]:
    """The views, after a search for each pin that has left its file. The verdict is cached."""
    unsure = (view.entry for view in views if UNAVAILABLE in view.placements)
    searched = {view.record.id: view for view in project.views.of(unsure)}
    return [searched.get(view.record.id, view) for view in views]
