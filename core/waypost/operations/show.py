"""Reading records by their ids, and listing them."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from waypost.errors import InputError
from waypost.operations.base import operation
from waypost.pins.pin import Place
from waypost.project import Project
from waypost.records.history import Step, history
from waypost.records.record import Authority, Link, Problem, View

__all__ = ["Details", "Listing", "Step", "details", "get", "get_many", "list_records", "peek"]


class Details(NamedTuple):
    view: View
    linked_from: list[Link]  # each link to it, with the record that holds it as the target
    suggested_pins: list[Place] | None  # None unless it is an ADR
    history: list[Step] | None  # None unless it was asked for


class Listing(NamedTuple):
    records: list[View]
    problems: list[Problem]  # cards and sources that could not be read


@operation
def get(project: Project, id: str) -> View:
    """A record by its id, an alias, a unique start or end of its id, or a phrase of its title."""
    return project.views.one(project.catalog.find(id))


@operation
def get_by_id(project: Project, id: str) -> View:
    """A record as `get` finds it, but never by its title: for what cannot be undone."""
    view = get(project, id)
    if not project.catalog.ids_like(id):
        message = f'This needs an id, and "{id[:200]}" is from a title. Give {view.record.id}.'
        raise InputError("unknown-id", message)
    return view


@operation
def get_many(project: Project, ids: Iterable[str]) -> list[View]:
    """Several records, as `get` finds them."""
    return project.views.of(map(project.catalog.find, ids))


@operation
def peek(project: Project, ids: Iterable[str]) -> list[View]:
    """The records that have these whole ids. It never searches for a pin, and runs no git."""
    return project.views.of(project.catalog.get_many(ids), search=False)


@operation
def details(project: Project, id: str, *, with_history: bool = False) -> Details:
    """A record with what links to it, and if asked for, who did what to it."""
    view = project.views.one(project.catalog.find(id))
    linked_from = [
        Link(link.relation, other.record.id)
        for other in project.catalog.linking_to(view.record.id)
        for link in other.record.links
        if other.present and link.target == view.record.id
    ]
    suggested = None
    if view.entry.authority == Authority.SOURCE:
        from waypost.sources.adr.suggestions import suggested_pins

        suggested = list(suggested_pins(view.record, project.tree))
    steps = history(view.entry, project.journal, project.git) if with_history else None
    return Details(view, linked_from, suggested, steps)


@operation
def list_records(
    project: Project,
    kind: str | None = None,
    status: str | None = None,
    tags: Sequence[str] = (),
    at: Sequence[Place] = (),
) -> Listing:
    """This checkout's records in every status, most important first.

    A record must have all of the tags, and be about any of the places.
    """
    from waypost.records.index.listing import is_about, listed

    views = project.views.of(listed(project.catalog, kind, status, tags))
    if spans := [project.views.span(place) for place in at]:
        views = [view for view in views if any(is_about(view, span) for span in spans)]
    return Listing(views, project.catalog.problems())
