"""A branch's work: its checkpoints, notes and activity."""

from typing import NamedTuple

from waypost.operations.base import operation
from waypost.project import Project
from waypost.work import resume as resuming
from waypost.work.activity import Happening
from waypost.work.resume import Resumed
from waypost.work.state import DEFAULT_CONTEXT, NOTE_KINDS, Note, Task
from waypost.work.tasks import TaskUpdate
from waypost.work.timeline import timeline

__all__ = ["NOTE_KINDS", "Checkpoint", "Note", "Resumed", "Task", "TaskUpdate", "Timeline"]


class Checkpoint(NamedTuple):
    task: Task
    branch: str
    changed: bool  # if not, nothing was stored


class Timeline(NamedTuple):
    branch: str
    events: list[Happening]  # newest first
    is_recording: bool


@operation
def checkpoint(project: Project, update: TaskUpdate, context: str | None = None) -> Checkpoint:
    """Save where a task stands. A `context` keeps parallel tasks on one branch apart."""
    task, changed = project.tasks.checkpoint(update, context or DEFAULT_CONTEXT)
    return Checkpoint(task, project.branches.current().name, changed)


@operation
def resume(project: Project, branch: str | None = None, context: str | None = None) -> Resumed:
    """A task, its open notes, and what has changed since its checkpoint."""
    current = project.branches.current()
    chosen = current if branch is None else project.tasks.branch(branch)
    flagged = project.views.flagged if chosen.key == current.key else None
    return resuming.resume(project.tasks, chosen, project.tree, flagged, context)


def add_note(project: Project, text: str, kind: str | None, context: str | None) -> Note:
    return project.tasks.note(text, kind or "observation", context or DEFAULT_CONTEXT)


def resolve_note(project: Project, id: str) -> Note:
    return project.tasks.resolve(id)


def open_notes(project: Project, kind: str | None, context: str | None) -> list[Note]:
    notes = project.tasks.notes()
    return [n for n in notes if kind in (None, n.kind) and context in (None, n.context)]


def activity(project: Project, limit: int) -> Timeline:
    """The latest events of this branch."""
    project.reload_settings()
    events = timeline(project.activity, project.tasks, limit)
    return Timeline(project.branches.current().name, events, project.activity.enabled)
