"""Compiling a small context for an agent."""

from __future__ import annotations

from typing import TYPE_CHECKING

from waypost.operations.base import operation
from waypost.project import Project
from waypost.values.manifest import Manifest
from waypost.values.request import HISTORY, Request, limits_of

if TYPE_CHECKING:
    from threading import Event


@operation
def compile_context(project: Project, request: Request, cancel: Event | None = None) -> Manifest:
    """The context for a request, and why each record is in or out.

    The places that it names add their history, unless another thread sets `cancel`.
    """
    project.views.refresh_moved_pins(place.path for place in request.at)
    manifest = project.compiler.compile(request)
    limit = limits_of(request)[HISTORY]
    if request.strict or not (request.at and limit):
        return manifest
    from waypost.context.history_section import with_history

    return with_history(manifest, project.historian.find_each(request.at, cancel), limit)
