"""A branch's tasks and notes."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from waypost.values.history import CommitSummary
from waypost.values.record import View, record_json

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


class TaskUpdate(NamedTuple):
    """What a checkpoint changes. None leaves a field as it was; a list replaces the old one."""

    title: str | None = None
    progress: str | None = None
    done: Sequence[str] | None = None
    pending: Sequence[str] | None = None
    decisions: Sequence[str] | None = None
    risks: Sequence[str] | None = None
    error: str | None = None
    files: Sequence[str] | None = None  # by default, the uncommitted files are added
    close: bool = False


class Resumed(NamedTuple):
    branch: str
    task: Task | None
    others: tuple[Task, ...]  # the branch's other open tasks
    notes: tuple[Note, ...]
    commits: tuple[CommitSummary, ...] = ()
    files: tuple[str, ...] = ()
    flagged: tuple[View, ...] = ()

    def to_json(self) -> dict[str, Any]:
        return {
            "branch": self.branch,
            "task": self.task and self.task.to_json(),
            "other_tasks": [task.to_json() for task in self.others],
            "notes": [note._asdict() for note in self.notes],
            "since": {
                "commits": [commit._asdict() for commit in self.commits],
                "files": list(self.files),
                "flagged": [record_json(view) for view in self.flagged],
            },
        }


class Checkpoint(NamedTuple):
    task: Task  # as it was saved
    changed: bool  # if not, nothing was stored
    resumed: Resumed  # how the branch stands now

    def to_json(self) -> dict[str, Any]:
        return self.resumed.to_json() | {"saved": self.task.to_json(), "changed": self.changed}
