"""What a draft is saved into: a record or a task. The first save makes it, and later ones edit."""

from attrs import Factory, define

from waypost.operations import add, drafts, recording, show, targets, work
from waypost.operations.recording import Begun, Unsaved
from waypost.operations.targets import Target
from waypost.present.records import called
from waypost.project import Project
from waypost.values.pin import Pin


@define
class RecordSubject:
    target: Target
    key: str | None = None  # the record's id, once there is one
    begun: Begun | None = None
    # By the place that the draft names, whose line numbers may be out of date by now.
    pins: dict[str, Pin] = Factory(dict)

    def text(self, project: Project) -> str | None:
        """What is stored now, as a draft. None before the first save."""
        return self.key and drafts.draft_of(project.root.name, show.get(project, self.key).record)

    def save(self, project: Project, text: str, unsaved: Unsaved) -> str:
        """Store a draft's text, and say what was done."""
        written, verb, note = drafts.read_draft(text), "Updated", ""
        kind, places = add.known_kind(written.kind), [pin.place for pin in written.pins]
        named = recording.pins_named(project, places, self.pins, unsaved)
        pins, is_repinned = list(named.values()), list(named) != list(self.pins)
        if self.key is None:
            begun = self.begun or Begun(add.NewRecord(kind, "", verified=True))
            new = begun.new._replace(kind=kind, title=written.title, body=written.body, pins=pins)
            created = recording.finish(project, begun._replace(new=new), unsaved)
            self.key, self.begun = created.view.record.id, None
            self.pins = named = dict(zip(named, created.view.record.pins, strict=False))
            verb, note, is_repinned = "Recorded", remarks(created), False
        view = drafts.apply_draft(project, self.key, written, pins if is_repinned else None)
        self.pins = named
        return f"{verb} {called(view.record)}. {note}".strip()

    def let_go(self, project: Project, of: str, here: Target, unsaved: Unsaved) -> None:
        """Do without the part of the target that a refusal with this code was about."""
        if of == targets.OTHER_BRANCH:
            self.target = here
        else:
            pins = self.pins.items()
            self.pins = {at: recording.code_or_file(project, pin, unsaved) for at, pin in pins}


@define
class TaskSubject:
    target: Target

    @property
    def key(self) -> str | None:
        return self.target.context

    def text(self, project: Project) -> str | None:
        task = next((t for t in work.open_tasks(project) if t.context == self.key), None)
        return task and drafts.task_draft(project.root.name, task)

    def save(self, project: Project, text: str, unsaved: Unsaved) -> str:
        update, key = drafts.read_task_draft(text), self.key
        task = work.amend_task(project, key, update) if key else work.start_task(project, update)
        self.target = self.target.on(task)
        return f'{"Updated" if key else "Started"} the task "{task.title}".'

    def let_go(self, project: Project, of: str, here: Target, unsaved: Unsaved) -> None:
        """It becomes a new task, so that it overwrites none."""
        self.target = here


Subject = RecordSubject | TaskSubject


def remarks(created: add.Created) -> str:
    """What there is to say about a new record, besides that it was made."""
    resembles = f"It resembles {called(created.duplicate)}." if created.duplicate else ""
    return f"{created.note.without_flags if created.note else ''} {resembles}".strip()
