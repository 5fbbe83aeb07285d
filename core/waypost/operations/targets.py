"""What a person was looking at when they began a write, and whether it is still there."""

from contextlib import suppress
from typing import NamedTuple

from waypost.errors import InputError
from waypost.layout import Layout
from waypost.operations.places import text_of
from waypost.pins.again import find_again
from waypost.pins.capture import trimmed
from waypost.project import Project
from waypost.repo.git.command import Git
from waypost.text.source import SourceText
from waypost.values.pin import Pin, Place
from waypost.values.work import Task
from waypost.work.branches import name_of_current

OTHER_BRANCH, TASK_GONE, CODE_GONE = "other-branch", "task-gone", "code-gone"


class Target(NamedTuple):
    """A branch, and perhaps a task there. A later task may have an earlier one's context."""

    branch: str
    context: str | None = None
    title: str | None = None

    def on(self, task: Task) -> "Target":
        return Target(self.branch, task.context, task.title)


def current_branch(layout: Layout) -> str:
    """It opens no store, so a server may ask as each request arrives."""
    return name_of_current(layout, Git(layout.root))


def require(project: Project, target: Target) -> None:
    """Refuse a write whose branch is not checked out, or whose task is no longer open."""
    if (branch := current_branch(project.layout)) != target.branch:
        cause = f"That was meant for {target.branch}, but you are now on {branch}."
        raise InputError(OTHER_BRANCH, cause, "Nothing was changed.")
    if target.title is not None and task_of(project, target) is None:
        cause = f'The task "{target.title}" has been closed or renamed.'
        raise InputError(TASK_GONE, cause, "Nothing was changed.")


def task_of(project: Project, target: Target) -> Task | None:
    """The target's task as it is now, if it is open on the branch that is checked out."""
    here = Target(current_branch(project.layout))
    return next((task for task in project.tasks.open_tasks() if here.on(task) == target), None)


def anchored(project: Project, lines: Place, buffer: SourceText | None) -> Pin | None:
    """What `place_today` finds these lines by. None for what takes no pin."""
    if text := text_of(project, lines.path, buffer):
        with suppress(InputError):
            return project.editor.capture(Place(lines.path, None, *trimmed(text, lines)), text)
    return None


def place_today(project: Project, pin: Pin, buffer: SourceText | None) -> Place:
    """Where the code of a pin now stands in its file, saved or not."""
    place = pin.place
    if place.is_whole_file and (buffer or project.tree.exists(place.path)):
        return place
    text = None if place.is_whole_file else text_of(project, place.path, buffer)
    if found := text and find_again(pin, text):
        return found
    raise InputError(CODE_GONE, f"The code that was at {place} is no longer there.")
