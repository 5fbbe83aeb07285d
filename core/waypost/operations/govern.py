"""Changing a record's status, or who can see it. Only a person asks for these."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from waypost.operations.base import operation
from waypost.project import Project
from waypost.records.record import Entry, Priority, View
from waypost.repo.text.source import SourceText


class Verification(NamedTuple):
    records: list[View]
    notices: list[str]  # what became of pins that could not be captured again


@operation
def verify(
    project: Project, ids: Iterable[str], unsaved: Sequence[SourceText] = ()
) -> Verification:
    """Accept candidates, and confirm that verified records are still true."""
    verified = project.lifecycle.verify(_found(project, ids), unsaved)
    return Verification(project.views.of(verified.entries), list(map(str, verified.notices)))


@operation
def confirm_low(project: Project, unsaved: Sequence[SourceText] = ()) -> Verification:
    """Confirm every record whose flags are all of low priority."""
    low = [view for view in project.views.flagged() if view.priority == Priority.LOW]
    return verify(project, [view.record.id for view in low], unsaved)


@operation
def reject(project: Project, ids: Iterable[str], reason: str = "") -> list[View]:
    """Turn down candidates."""
    return project.views.of(project.lifecycle.reject(_found(project, ids), reason))


@operation
def supersede(project: Project, old: Iterable[str], new: Iterable[str]) -> list[View]:
    """Put some records in the place of others."""
    entries = project.lifecycle.supersede(_found(project, old), _found(project, new))
    return project.views.of(entries)


@operation
def retire_all(
    project: Project, ids: Iterable[str], reason: str = "", *, archive: bool = False
) -> list[View]:
    """Withdraw records that no longer hold: all of them, or if one cannot be, none."""
    return project.views.of(project.lifecycle.retire(_found(project, ids), reason, archive=archive))


def retire(project: Project, id: str, reason: str = "") -> View:
    """Withdraw one record."""
    [view] = retire_all(project, [id], reason)
    return view


@operation
def undo(project: Project, id: str) -> View:
    """Take back a rejection or a retirement."""
    return project.views.one(project.lifecycle.undo(project.catalog.find(id)))


@operation
def revive(project: Project, id: str) -> View:
    """Make a new candidate from a withdrawn record."""
    return project.views.one(project.lifecycle.revive(project.catalog.find(id)))


@operation
def share(project: Project, id: str) -> View:
    """Write the card of a private record, or of one that this checkout lacks."""
    return project.views.one(project.editor.share(project.catalog.find(id)))


def _found(project: Project, ids: Iterable[str]) -> list[Entry]:
    return [project.catalog.find(id) for id in ids]
