"""Compiling a small context for an agent."""

from __future__ import annotations

from typing import TYPE_CHECKING

from waypost.operations.base import operation
from waypost.project import Project
from waypost.values.manifest import Manifest
from waypost.values.request import HISTORY, Request, limits_of

if TYPE_CHECKING:
    from threading import Event

# Such a query asks for the state of one's own work, and is no task.
_ABOUT_THE_WORK = ("resume", "handoff", "activity")


@operation
def compile_context(project: Project, request: Request, cancel: Event | None = None) -> Manifest:
    """The context for a request, and why each record is in or out.

    Its places and its task add their history, unless another thread sets `cancel`.
    """
    project.views.refresh_moved_pins(place.path for place in request.at)
    manifest = project.compiler.compile(request)
    limit = limits_of(request)[HISTORY]
    task = "" if manifest.intent.scenario in _ABOUT_THE_WORK else request.query
    if request.strict or not (limit and (request.at or task.strip())):
        return manifest
    from waypost.context.history_section import with_history
    from waypost.context.question import question_of

    historian = project.historian
    patience = historian.patience(cancel)
    found = historian.find_each(request.at, patience)
    question = question_of(task, request.at, limit)._replace(only_clear=True)
    return with_history(manifest, found, historian.precedents(question, patience), limit)
