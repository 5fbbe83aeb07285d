"""What is open on a branch, without reading its whole history each time."""

from typing import Any

from waypost.store.cache import Cache
from waypost.store.chain import Head
from waypost.store.journal import Journal
from waypost.work import state
from waypost.work.state import Note, Work

# Reading this many events costs about as much as the synced write of a snapshot.
_EVENTS_BETWEEN_SNAPSHOTS = 32


def current_work(subject: str, journal: Journal, cache: Cache) -> Work:
    """The last snapshot, if the journal still holds what it was made from, and the events since."""
    work, taken_at = Work({}, {}, {}), Head()
    if (stored := cache.get(subject)) and journal.holds(Head(*stored["head"])):
        work, taken_at = _decoded(stored), Head(*stored["head"])
    events = journal.about(subject, after=taken_at.seq)
    work = state.fold(events, work).current()
    if len(events) >= _EVENTS_BETWEEN_SNAPSHOTS:
        cache.update({subject: _encoded(work, journal.head_at(events[-1].seq))})
    return work


def _encoded(work: Work, head: Head) -> dict[str, Any]:
    tasks = [task.to_json() for task in work.tasks.values()]
    return {"head": head, "tasks": tasks, "notes": [*work.notes.values()], "then": work.baselines}


def _decoded(stored: dict[str, Any]) -> Work:
    tasks = {task.context: task for task in map(state.task_from_json, stored["tasks"])}
    return Work(tasks, {note.id: note for note in map(Note._make, stored["notes"])}, stored["then"])
