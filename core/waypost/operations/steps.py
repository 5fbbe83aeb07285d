"""Starting a task, and changing its words and steps between checkpoints."""

from itertools import count

from waypost.errors import InputError
from waypost.operations.base import operation
from waypost.project import Project
from waypost.work.state import DEFAULT_CONTEXT, Task
from waypost.work.tasks import TaskUpdate


def open_tasks(project: Project) -> list[Task]:
    """This branch's, the latest first."""
    return project.tasks.open_tasks()


@operation
def start_task(project: Project, update: TaskUpdate) -> Task:
    """A task that inherits nothing. Those that are open stay so, beside it."""
    taken = {task.context for task in open_tasks(project)}
    names = (DEFAULT_CONTEXT if number == 1 else f"task-{number}" for number in count(1))
    return project.tasks.checkpoint(update, next(n for n in names if n not in taken)).task


@operation
def amend_task(project: Project, context: str, update: TaskUpdate) -> Task:
    return project.tasks.amend(context, lambda _: update).task


@operation
def tick_step(project: Project, context: str, step: str, *, done: bool) -> Task:
    """Mark a step as done, or as the next to do."""

    def ticked(task: Task) -> TaskUpdate:
        if step not in (*task.done, *task.pending):
            raise InputError("unknown-step", f'"{task.title}" no longer has the step "{step}".')
        finished = [other for other in task.done if other != step]
        pending = [other for other in task.pending if other != step]
        if done:
            return TaskUpdate(done=[*finished, step], pending=pending)
        return TaskUpdate(done=finished, pending=[step, *pending])

    return project.tasks.amend(context, ticked).task
