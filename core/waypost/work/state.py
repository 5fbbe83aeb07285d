"""A branch's tasks and notes, as a fold over its journal events."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from waypost.store.cache import Cache
from waypost.store.chain import Event, Head
from waypost.store.journal import Journal
from waypost.values.work import Note, Task

CHECKPOINT, NOTE, RESOLVED = "work.checkpoint", "work.note", "work.resolved"

# Reading this many events costs about as much as the synced write of a snapshot.
_EVENTS_BETWEEN_SNAPSHOTS = 32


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


def current_work(subject: str, journal: Journal, cache: Cache) -> Work:
    """The last snapshot, if the journal still holds what it was made from, and the events since."""
    work, taken_at = Work({}, {}, {}), Head()
    if (stored := cache.get(subject)) and journal.holds(Head(*stored["head"])):
        work, taken_at = _decoded(stored), Head(*stored["head"])
    events = journal.about(subject, after=taken_at.seq)
    work = fold(events, work).current()
    if len(events) >= _EVENTS_BETWEEN_SNAPSHOTS:
        cache.update({subject: _encoded(work, journal.head_at(events[-1].seq))})
    return work


def _encoded(work: Work, head: Head) -> dict[str, Any]:
    tasks = [task.to_json() for task in work.tasks.values()]
    return {"head": head, "tasks": tasks, "notes": [*work.notes.values()], "then": work.baselines}


def _decoded(stored: dict[str, Any]) -> Work:
    tasks = {task.context: task for task in map(task_from_json, stored["tasks"])}
    return Work(tasks, {note.id: note for note in map(Note._make, stored["notes"])}, stored["then"])
