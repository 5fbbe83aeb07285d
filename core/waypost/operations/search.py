"""Finding records by their words and places."""

from collections.abc import Sequence

from waypost.context.search import Hit
from waypost.operations.base import operation
from waypost.pins.pin import Place
from waypost.project import Project
from waypost.records.record import Entry, View

DEFAULT_LIMIT = 10


@operation
def search(
    project: Project, query: str, at: Sequence[Place] = (), limit: int = DEFAULT_LIMIT
) -> list[Hit]:
    """The verified records that match, best first, each with its reasons."""
    project.views.refresh_moved_pins(place.path for place in at)
    return project.search.find(query, at, limit)


@operation
def search_as_typed(project: Project, typed: str, limit: int) -> list[Entry]:
    """Records by the starts of their titles' words, then by `search`. It runs no git."""
    from waypost.records.index.listing import titled

    entries = titled(project.catalog, typed, limit)
    if typed.strip() and len(entries) < limit:
        entries += [hit.view.entry for hit in project.search.find(typed, search=False)]
    unique = {entry.record.id: entry for entry in entries}.values()
    return [view.entry for view in project.views.of(list(unique)[:limit], search=False)]


@operation
def mark_used(project: Project, id: str) -> View:
    """Note that a record helped, which lifts it a little in this person's searches."""
    entry = project.catalog.find(id)
    project.search.mark_used(entry)
    return project.views.one(entry)
