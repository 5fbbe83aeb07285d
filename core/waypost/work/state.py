"""A branch's tasks and notes, as a fold over its journal events."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from waypost.store.chain import Event

CHECKPOINT, NOTE, RESOLVED = "work.checkpoint", "work.note", "work.resolved"
NOTE_KINDS = ("problem", "action", "observation", "decision")
DEFAULT_CONTEXT = "default"


class Note(NamedTuple):
    id: str
    kind: str
    text: str
    context: str = DEFAULT_CONTEXT
    time: str = ""
    state: str = "open"  # or resolved, or absorbed by a checkpoint


class Task(NamedTuple):
    """One context's last checkpoint."""

    context: str = DEFAULT_CONTEXT
    title: str = ""
    progress: str = ""
    done: tuple[str, ...] = ()
    pending: tuple[str, ...] = ()
    decisions: tuple[str, ...] = ()
    risks: tuple[str, ...] = ()
    error: str = ""
    files: tuple[str, ...] = ()
    absorbed: tuple[str, ...] = ()  # the text of the notes that it took in
    closed: bool = False
    time: str = ""
    commit: str | None = None

    def to_json(self) -> dict[str, Any]:
        return self._asdict()

    def sections(self) -> list[tuple[str, list[str]]]:
        """Headings with their lines, the most useful first."""
        sections = (
            ("Progress", [self.progress]),
            ("Pending", self.pending),
            ("Last error", [self.error]),
            ("Decided", self.decisions),
            ("Risks", self.risks),
            ("Done", self.done),
            ("Noted", self.absorbed),
            ("Files", self.files),
        )
        return [(heading, list(lines)) for heading, lines in sections if any(lines)]


class Work(NamedTuple):
    tasks: dict[str, Task]  # by context, the latest last
    notes: dict[str, Note]  # by id, oldest first
    baselines: dict[str, dict[str, Any]]  # by context: how things stood at its checkpoint

    def open_tasks(self) -> list[Task]:
        """The latest first."""
        return [task for task in reversed(self.tasks.values()) if not task.closed]

    def open_notes(self) -> list[Note]:
        return [note for note in self.notes.values() if note.state == "open"]

    def current(self) -> "Work":
        """What is open, and the last task and note whatever their state. Its size does not grow
        with the branch's history, and later events can be folded into it."""
        last_task, last_note = next(reversed(self.tasks), None), next(reversed(self.notes), None)
        tasks = {c: task for c, task in self.tasks.items() if not task.closed or c == last_task}
        notes = {id: n for id, n in self.notes.items() if n.state == "open" or id == last_note}
        return Work(tasks, notes, {context: self.baselines[context] for context in tasks})


def task_from_json(stored: dict[str, Any]) -> Task:
    task = Task(**{name: value for name, value in stored.items() if name in Task._fields})
    return Task._make(tuple(value) if isinstance(value, list) else value for value in task)


def task_from(event: Event) -> Task:
    task = task_from_json(event.data["task"])
    return task._replace(time=task.time or event.time)


def fold(events: Iterable[Event], onto: Work | None = None) -> Work:
    work = onto or Work({}, {}, {})
    for event in events:
        if event.type == CHECKPOINT:
            task = task_from(event)
            work.tasks.pop(task.context, None)
            work.tasks[task.context] = task
            work.baselines[task.context] = event.data["baseline"]
            _mark(work, event.data["absorbs"], "absorbed")
        elif event.type == NOTE:
            note = Note(**event.data)
            work.notes[note.id] = note._replace(time=note.time or event.time)
        elif event.type == RESOLVED:
            _mark(work, [event.data["id"]], "resolved")
    return work


def _mark(work: Work, ids: Iterable[str], state: str) -> None:
    work.notes.update({id: work.notes[id]._replace(state=state) for id in ids if id in work.notes})
