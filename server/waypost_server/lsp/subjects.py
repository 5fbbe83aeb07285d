"""What a draft is saved into: a record or a task. The first save makes it, and later ones edit."""

from collections.abc import Callable
from typing import Protocol

from waypost.operations import add, drafts, show
from waypost.operations.work import amend_task, open_tasks, start_task
from waypost.present.records import called
from waypost.project import Project
from waypost.values.pin import Place
from waypost.values.record import Kind, Record
from waypost.values.work import Task

Create = Callable[[Project, str, str], add.Created]  # from a title and a body


class Subject(Protocol):
    key: str | None  # a record's id or a task's context; None before the first save

    def text(self, project: Project) -> str | None:
        """What is stored now, as a draft. None before the first save."""

    def save(self, project: Project, text: str) -> str:
        """Store a draft's text, and say what was done."""


class RecordSubject:
    def __init__(
        self, id: str | None = None, create: Create | None = None, at: list[Place] | None = None
    ) -> None:
        """Without `create`, a new record is made of the draft's own words and places."""
        self.key = id
        self._create = create
        self._places = at

    def text(self, project: Project) -> str | None:
        return self.key and drafts.draft_of(project.root.name, show.get(project, self.key).record)

    def save(self, project: Project, text: str) -> str:
        written, note = drafts.read_draft(text), ""
        add.known_kind(written.kind)
        places = [pin.place for pin in written.pins]
        verb = "Updated" if self.key else "Recorded"
        if self.key and self._places is None:
            self._places = [pin.place for pin in show.get(project, self.key).record.pins]
        if self.key is None:
            created = self._created(project, written, places)
            self.key, note = created.view.record.id, remarks(created)
        view = drafts.apply_draft(project, self.key, written, with_pins=places != self._places)
        self._places = places
        return f"{verb} {called(view.record)}. {note}".strip()

    def _created(self, project: Project, written: Record, places: list[Place]) -> add.Created:
        if self._create:
            return self._create(project, written.title, written.body)
        self._places = places
        if written.kind == Kind.DEADEND and places:
            attempt = add.Attempt(written.title, written.body, places, verified=True)
            return add.abandon(project, attempt)
        new = add.NewRecord(written.kind, written.title, written.body, places, verified=True)
        return add.add(project, new)


class TaskSubject:
    def __init__(self, context: str | None) -> None:
        self.key = context

    def text(self, project: Project) -> str | None:
        task = self._task(project)
        return task and drafts.task_draft(project.root.name, task)

    def save(self, project: Project, text: str) -> str:
        update = drafts.read_task_draft(text)
        if task := self._task(project):
            return f'Updated the task "{amend_task(project, task.context, update).title}".'
        task = start_task(project, update)
        self.key = task.context
        return f'Started the task "{task.title}".'

    def _task(self, project: Project) -> Task | None:
        return next((t for t in open_tasks(project) if t.context == self.key), None)


def remarks(created: add.Created) -> str:
    """What there is to say about a new record, besides that it was made."""
    resembles = f"It resembles {called(created.duplicate)}." if created.duplicate else ""
    return f"{created.note.without_flags if created.note else ''} {resembles}".strip()
