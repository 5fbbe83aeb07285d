"""Where was I: the task, its open notes, and what has changed since its checkpoint."""

from collections.abc import Callable
from typing import Any, NamedTuple

from waypost.errors import InputError, did_you_mean
from waypost.records.json import record_json
from waypost.records.record import View
from waypost.repo.git.log import CommitSummary, commits_between
from waypost.repo.worktree import Worktree
from waypost.work.baseline import files_changed_since, id_digest
from waypost.work.branches import Branch
from waypost.work.state import Note, Task
from waypost.work.tasks import MAX_FILES, Tasks

_MAX_COMMITS = 20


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

    def sections(self) -> list[tuple[str, list[str]]]:
        """Headings with their lines, for any adapter to lay out. The text is not yet escaped."""
        sections = [
            *(self.task.sections() if self.task else ()),
            ("Open notes", [f"{note.id} {note.kind}: {note.text}" for note in self.notes]),
            ("Commits since", [f"{commit.id[:10]} {commit.subject}" for commit in self.commits]),
            ("Files changed since", list(self.files)),
            (
                "Newly in need of review",
                [f"{v.record.title} ({v.record.id}): {v.flags[0].message}" for v in self.flagged],
            ),
            ("Other open tasks", [f"{task.context}: {task.title}" for task in self.others]),
        ]
        return [(heading, lines) for heading, lines in sections if lines]


def resume(
    tasks: Tasks,
    branch: Branch,
    tree: Worktree,
    flagged: Callable[[], list[View]] | None,
    context: str | None = None,
) -> Resumed:
    """The latest open task, or the named one. `flagged` is None for a branch not checked out."""
    work = tasks.work(branch, context=context)
    if context is not None and context not in work.tasks:
        advice = did_you_mean(context, work.tasks, "Leave out --context to see the latest.")
        raise InputError("unknown-context", f'No task "{context}" on {branch.name}. {advice}')
    still_open = work.open_tasks()
    task = work.tasks[context] if context else next(iter(still_open), None)
    notes = [n for n in work.open_notes() if context in (None, n.context)]
    resumed = Resumed(branch.name, task, tuple(t for t in still_open if t != task), tuple(notes))
    if task is None or flagged is None:
        return resumed
    baseline = work.baselines[task.context]
    since = None if task.commit else task.time
    commits = (
        commits_between(tree.root, task.commit, "HEAD", _MAX_COMMITS, since)
        if tree.git.present
        else []
    )
    known = baseline.get("flagged", ())
    return resumed._replace(
        commits=tuple(commits),
        files=tuple(files_changed_since(tree, task.commit, baseline)[:MAX_FILES]),
        flagged=tuple(view for view in flagged() if id_digest(view.record.id) not in known),
    )
