"""Changing a record's status, or who can see it. Only a person asks for these."""

from collections.abc import Iterable, Sequence

from waypost.errors import InputError, flag_hint
from waypost.notices import warn
from waypost.operations.base import operation
from waypost.project import Project
from waypost.text.source import SourceText
from waypost.values.record import Entry, Priority, View


@operation
def verify(project: Project, ids: Iterable[str], unsaved: Sequence[SourceText] = ()) -> list[View]:
    """Accept candidates, and confirm that verified records are still true."""
    verified = project.lifecycle.verify(_found(project, ids), unsaved)
    warn(*verified.notices)
    return project.views.of(verified.entries)


@operation
def confirm_low(project: Project, unsaved: Sequence[SourceText] = ()) -> list[View]:
    """Confirm every record whose flags are all of low priority."""
    low = [v for v in project.views.flagged() if v.priority == Priority.LOW and v.entry.in_force]
    return verify(project, [view.record.id for view in low], unsaved)


@operation
def settle(project: Project) -> list[View]:
    """Give every merged card its plain status, and no `on-merge` line."""
    return project.views.of(project.lifecycle.settle())


@operation
def reject(project: Project, ids: Iterable[str], reason: str = "") -> list[View]:
    """Turn down candidates."""
    return project.views.of(project.lifecycle.reject(_found(project, ids), reason))


@operation
def supersede(
    project: Project, old: Iterable[str], new: Iterable[str], *, propose: bool = False
) -> list[View]:
    """Put some records in the place of others: now, or with `propose`, on merge."""
    if propose:
        _require_merges(project)
    replaced, successors = _found(project, old), _found(project, new)
    return project.views.of(project.lifecycle.supersede(replaced, successors, on_merge=propose))


@operation
def retire(
    project: Project,
    ids: Iterable[str],
    reason: str = "",
    *,
    archive: bool = False,
    propose: bool = False,
) -> list[View]:
    """Withdraw records that no longer hold: all of them, or if one cannot be, none."""
    if propose:
        _require_merges(project)
    entries = _found(project, ids)
    retired = project.lifecycle.retire(entries, reason, archive=archive, on_merge=propose)
    return project.views.of(retired)


def why_no_merge(project: Project) -> str:
    """Why a new proposal cannot be a card that takes effect on merge. Empty if it can."""
    if not project.git.present:
        return "This project is not in git, so nothing is merged."
    if not project.settings["review.on_merge"]:
        return "review.on_merge is off, so a proposal gets no card."
    return ""


def _require_merges(project: Project) -> None:
    if cause := why_no_merge(project):
        step = flag_hint("Leave out --propose to do it at once.")
        raise InputError("on-merge-off", cause, step)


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
