"""A branch's work: its checkpoints, notes and activity."""

from collections.abc import Sequence
from itertools import count
from typing import Any, NamedTuple

from waypost.context.gathering import asked
from waypost.errors import InputError
from waypost.operations.base import operation
from waypost.project import Project
from waypost.records.index import schema
from waypost.sources import distill as distilling
from waypost.values.pin import Place
from waypost.values.record import Entry, Record, View, record_json
from waypost.values.work import (
    DEFAULT_CONTEXT,
    Checkpoint,
    Note,
    Resumed,
    Task,
    TaskUpdate,
)
from waypost.work import resume as resuming
from waypost.work.activity import Happening
from waypost.work.timeline import timeline

# A record that a note clearly belongs in is among its best few matches.
_LOOKED_AT = 3


class Timeline(NamedTuple):
    branch: str
    events: list[Happening]  # newest first
    is_recording: bool

    def to_json(self) -> dict[str, Any]:
        events = [event.to_json() for event in self.events]
        return {"branch": self.branch, "enabled": self.is_recording, "events": events}


@operation
def checkpoint(project: Project, update: TaskUpdate, context: str | None = None) -> Checkpoint:
    """Save where a task stands. A `context` keeps parallel tasks on one branch apart."""
    task, changed = project.tasks.checkpoint(update, context or DEFAULT_CONTEXT)
    return Checkpoint(task, changed, resume(project))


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


def open_tasks(project: Project) -> list[Task]:
    """This branch's, the latest first."""
    return project.tasks.open_tasks()


@operation
def start_task(project: Project, update: TaskUpdate) -> Task:
    """A task that inherits nothing. Those that are open stay so, beside it."""
    taken = {task.context for task in open_tasks(project)}
    names = (DEFAULT_CONTEXT if number == 1 else f"task-{number}" for number in count(1))
    return project.tasks.checkpoint(update, next(n for n in names if n not in taken)).task


@operation
def amend_task(project: Project, context: str, update: TaskUpdate) -> Task:
    return project.tasks.amend(context, lambda _: update).task


@operation
def reopen_task(project: Project, context: str, title: str) -> Task:
    return project.tasks.reopen(context, title)


class Tick(NamedTuple):
    """Moves a step from the pending to the done, or back. Its text may occur more than once."""

    step: str
    done: bool
    at: int | None = None  # its index in the list that it leaves
    to: int | None = None  # in the other. By default it is the last done, or the next to do


@operation
def tick_step(project: Project, context: str, tick: Tick) -> Tick:
    """Returns the tick that takes it back."""
    undoing = []

    def ticked(task: Task) -> TaskUpdate:
        done, pending = list(task.done), list(task.pending)
        source, target = (pending, done) if tick.done else (done, pending)
        found = [index for index, step in enumerate(source) if step == tick.step]
        if not found:
            what = "pending" if tick.done else "done"
            raise InputError("unknown-step", f'"{task.title}" has no {what} step "{tick.step}".')
        at = next((index for index in found if index == tick.at), found[0])
        to = tick.to if tick.to is not None else len(done) if tick.done else 0
        target.insert(to, source.pop(at))
        undoing.append(Tick(tick.step, not tick.done, to, at))
        return TaskUpdate(done=done, pending=pending)

    project.tasks.amend(context, ticked)
    return undoing[-1]


def with_next_step(task: Task, step: str) -> TaskUpdate:
    """The steps with this one pending. If it was done, it is to be done again."""
    if not step or step in task.pending:
        return TaskUpdate()
    done = [other for other in task.done if other != step]
    return TaskUpdate(done=done, pending=[*task.pending, step])


class DistilledRecords(NamedTuple):
    proposed: list[tuple[View, Record | None]]  # each with the record that it may belong in
    known: list[tuple[str, Record]]  # each title, with the record that already says it

    def to_json(self) -> dict[str, Any]:
        return {
            "records": [
                record_json(view) | {"belongs_to": belongs_to and belongs_to.id}
                for view, belongs_to in self.proposed
            ],
            "known": [{"title": title, "id": record.id} for title, record in self.known],
        }


@operation
def distill(project: Project) -> DistilledRecords:
    any_in_force = project.catalog.count(schema.ACTIVE) > 0

    def nearest(text: str, places: Sequence[Place]) -> Entry | None:
        hits = project.search.find(text, places, _LOOKED_AT, search=False) if any_in_force else []
        chosen = asked(hits, project.search.topic(text), text).hits if hits else []
        return chosen[0].view.entry if chosen else None

    done = distilling.distill(
        project.tasks, project.catalog, project.editor, project.tree, nearest, project.progress
    )
    views = project.views.of(proposal.entry for proposal in done.proposals)
    nearby = [found.belongs_to.record if found.belongs_to else None for found in done.proposals]
    known = [(title, entry.record) for title, entry in done.known]
    return DistilledRecords(list(zip(views, nearby, strict=True)), known)
