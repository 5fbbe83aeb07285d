"""One branch's activity, checkpoints and notes, in one timeline."""

import time
from itertools import islice, takewhile

from waypost.privacy.display import one_line
from waypost.store.chain import Event
from waypost.store.journal import timestamp
from waypost.work import state
from waypost.work.activity import Activity, Happening
from waypost.work.tasks import Tasks


def timeline(activity: Activity, tasks: Tasks, limit: int) -> list[Happening]:
    """Newest first. Activity past its time is left out even if nothing has swept it yet."""
    oldest = timestamp(time.time() - activity.kept_seconds)
    observed = islice(takewhile(lambda found: found.time >= oldest, activity.recent()), limit)
    written = map(_happening, reversed(tasks.events(last=limit)))
    return sorted([*written, *observed], key=lambda found: found.time, reverse=True)[:limit]


def _happening(event: Event) -> Happening:
    if event.type == state.CHECKPOINT:
        task = state.task_from(event)
        said = f"{'Closed' if task.closed else 'Checkpoint'}: {task.title or task.context}"
        return Happening(event.time, "checkpoint", {"summary": said, "context": task.context})
    id = event.data["id"]
    if event.type == state.NOTE:
        said = f"Note {id} ({event.data['kind']}): {one_line(event.data['text'], 200)}"
        return Happening(event.time, "note", {"summary": said, "id": id})
    return Happening(event.time, "resolved", {"summary": f"Resolved note {id}", "id": id})
