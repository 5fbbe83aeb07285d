"""Compiling a small context for an agent."""

from waypost.context.manifest import Manifest
from waypost.context.request import Request
from waypost.operations.base import operation
from waypost.project import Project


@operation
def compile_context(project: Project, request: Request) -> Manifest:
    """The context for a request, and why each record is in or out."""
    project.views.refresh_moved_pins(place.path for place in request.at)
    return project.compiler.compile(request)
