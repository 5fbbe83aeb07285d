"""Where was I: the task, its open notes, and what has changed since its checkpoint."""

from collections.abc import Callable

from waypost.errors import InputError, did_you_mean, flag_hint
from waypost.repo.git.log import commits_between
from waypost.repo.worktree import Worktree
from waypost.values.record import View
from waypost.values.work import Resumed
from waypost.work.baseline import files_changed_since, id_digest
from waypost.work.branches import Branch
from waypost.work.tasks import MAX_FILES, Tasks

_MAX_COMMITS = 20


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
        advice = did_you_mean(context, work.tasks) or flag_hint(
            "Leave out --context to see the latest."
        )
        raise InputError("unknown-context", f'No task "{context}" on {branch.name}.', advice)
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
