"""A branch's work, as parts that any adapter can lay out. The text is not yet escaped."""

from collections.abc import Sequence
from typing import NamedTuple

from waypost.values.work import Checkpoint, Resumed, Task


class Part(NamedTuple):
    field: str  # of the task or of the answer; an adapter goes by this, never by the heading
    heading: str
    lines: Sequence[str]


def task_parts(task: Task) -> list[Part]:
    """The most useful first."""
    parts = (
        Part("progress", "Progress", [task.progress]),
        Part("pending", "Pending", task.pending),
        Part("error", "Last error", [task.error]),
        Part("decisions", "Decided", task.decisions),
        Part("risks", "Risks", task.risks),
        Part("done", "Done", task.done),
        Part("absorbed", "Noted", task.absorbed),
        Part("files", "Files", task.files),
    )
    return [part for part in parts if any(part.lines)]


def resumed_parts(resumed: Resumed) -> list[Part]:
    flagged = [f"{v.record.title} ({v.record.id}): {v.flags[0].message}" for v in resumed.flagged]
    parts = [
        *(task_parts(resumed.task) if resumed.task else ()),
        Part("notes", "Open notes", [f"{n.id} {n.kind}: {n.text}" for n in resumed.notes]),
        Part("commits", "Commits since", [f"{c.id[:10]} {c.subject}" for c in resumed.commits]),
        Part("files", "Files changed since", resumed.files),
        Part("flagged", "Newly in need of review", flagged),
        Part("others", "Other open tasks", [f"{t.context}: {t.title}" for t in resumed.others]),
    ]
    return [part for part in parts if part.lines]


def checkpoint_sentence(saved: Checkpoint) -> str:
    if not saved.changed:
        return "Nothing changed since the last checkpoint, so nothing was stored."
    task = saved.task
    verb = "Closed" if task.closed else "Saved"
    return f'{verb} "{task.title or task.context}" on {saved.resumed.branch}.'
