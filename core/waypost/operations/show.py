"""Reading records: by their ids, as a list, and as a graph."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from waypost.errors import InputError
from waypost.operations.base import operation
from waypost.operations.review import attempt_diff, code_changes
from waypost.project import Project
from waypost.records.audit import audit_trail
from waypost.records.graph import graph_around, whole_graph
from waypost.values.graph import Graph
from waypost.values.history import AttemptDiff
from waypost.values.pin import Place
from waypost.values.record import AuditEntry, Authority, Link, Problem, View, record_json


class ShowRequest(NamedTuple):
    id: str
    history: bool = False  # who did what to it


class Details(NamedTuple):
    view: View
    linked_from: list[Link]  # each link to it, with the record that holds it as the target
    linked: dict[str, View]  # the other ends of its links, where this checkout has them
    changes: list[str]  # a diff for each pin whose code has changed
    attempt: AttemptDiff | None
    suggested_pins: list[Place] | None  # None unless it is an ADR
    history: list[AuditEntry] | None  # None unless it was asked for

    def to_json(self) -> dict[str, Any]:
        found = record_json(self.view) | {
            "linked_from": [
                {"relation": relation, "source": source} for relation, source in self.linked_from
            ],
            "changes": self.changes,
            "attempt": self.attempt and self.attempt.whole,
        }
        if self.suggested_pins is not None:
            found["suggested_pins"] = list(map(str, self.suggested_pins))
        if self.history is not None:
            found["history"] = [entry._asdict() for entry in self.history]
        return found


class ListRequest(NamedTuple):
    """A record must have all of the tags, and be about any of the places."""

    kind: str | None = None
    status: str | None = None
    tags: Sequence[str] = ()
    at: Sequence[Place] = ()


class Listing(NamedTuple):
    records: list[View]
    problems: list[Problem]  # cards and sources that could not be read

    def to_json(self) -> dict[str, Any]:
        return {
            "records": [record_json(view) for view in self.records],
            "problems": [problem._asdict() for problem in self.problems],
        }


class LinkedRecords(NamedTuple):
    graph: Graph
    views: dict[str, View]  # of its nodes

    def to_json(self) -> dict[str, Any]:
        return self.graph.to_json() | {"records": list(map(record_json, self.views.values()))}


@operation
def get(project: Project, id: str) -> View:
    """A record by its id, an alias, a unique start or end of its id, or a phrase of its title."""
    return project.views.one(project.catalog.find(id))


@operation
def get_by_id(project: Project, id: str) -> View:
    """A record as `get` finds it, but never by its title: for what cannot be undone."""
    view = get(project, id)
    if not project.catalog.ids_like(id):
        message = f'This needs an id, and "{id[:200]}" is from a title.'
        raise InputError("unknown-id", message, f"Give {view.record.id}.")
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
def details(project: Project, request: ShowRequest) -> Details:
    """A record with all that bears on it."""
    view = project.views.one(project.catalog.find(request.id))
    linked_from = [
        Link(link.relation, other.record.id)
        for other in project.catalog.linking_to(view.record.id)
        for link in other.record.links
        if other.present and link.target == view.record.id
    ]
    suggested = None
    if view.entry.authority == Authority.SOURCE:
        from waypost.sources.adr.mentions import suggested_pins

        suggested = list(suggested_pins(view.record, project.tree))
    ends = project.catalog.get_many(link.target for link in (*view.record.links, *linked_from))
    return Details(
        view,
        linked_from,
        {other.record.id: other for other in project.views.of(ends, search=False)},
        code_changes(project, view),
        attempt_diff(project, view),
        suggested,
        audit_trail(view.entry, project.journal, project.git) if request.history else None,
    )


@operation
def list_records(project: Project, request: ListRequest) -> Listing:
    """This checkout's records in every status, most important first."""
    from waypost.records.listing import is_about, listed

    views = project.views.of(listed(project.catalog, request.kind, request.status, request.tags))
    if spans := [project.views.span(place) for place in request.at]:
        views = [view for view in views if any(is_about(view, span) for span in spans)]
    return Listing(views, project.catalog.problems())


@operation
def graph(project: Project, id: str | None = None) -> LinkedRecords:
    """What one record is connected to, or with no id, every record that has a link."""
    catalog = project.catalog
    found = graph_around(catalog.find(id), catalog) if id else whole_graph(catalog)
    views = project.views.of(found.nodes.values())
    return LinkedRecords(found, {view.record.id: view for view in views})
