"""Finding records by their words and places, and commits by their words."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from waypost.context.search import Hit
from waypost.operations.base import operation
from waypost.project import Project
from waypost.values.history import History
from waypost.values.pin import Place
from waypost.values.record import Entry, View, record_json

if TYPE_CHECKING:
    from threading import Event

DEFAULT_LIMIT = 10


class SearchRequest(NamedTuple):
    query: str
    at: Sequence[Place] = ()
    limit: int = DEFAULT_LIMIT
    history: bool = True


class Matches(NamedTuple):
    hits: list[Hit]  # the best first
    history: History = History()

    def to_json(self) -> dict[str, Any]:
        records = [record_json(hit.view) | {"reasons": list(hit.reasons)} for hit in self.hits]
        return {"records": records, **self.history.to_json()}


@operation
def search(project: Project, request: SearchRequest, cancel: Event | None = None) -> Matches:
    """The verified records that match, each with its reasons, and then the commits.

    Another thread may set `cancel` to end the search of history.
    """
    project.views.refresh_moved_pins(place.path for place in request.at)
    hits = project.search.find(request.query, request.at, request.limit)
    if not request.history:
        return Matches(hits)
    from waypost.context.question import question_of

    question = question_of(request.query, request.at, min(request.limit, DEFAULT_LIMIT))
    return Matches(hits, project.historian.precedents(question, project.historian.patience(cancel)))


@operation
def search_as_typed(project: Project, typed: str, limit: int) -> list[Entry]:
    """Records by the starts of their titles' words, then by `search`. It runs no git."""
    from waypost.records.listing import titled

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
