"""`checkpoint`: save where the branch's task stands."""

from attrs import asdict, field, frozen

from waypost.context import blocks
from waypost.operations import work
from waypost.project import Project
from waypost_server.arguments import Texts
from waypost_server.mcp.tool import (
    described,
    tool,
)


@frozen
class Arguments:
    title: str | None = field(default=None, metadata=described("The task"))
    progress: str | None = None
    done: Texts | None = None
    pending: Texts | None = None
    decisions: Texts | None = None
    risks: Texts | None = None
    error: str | None = field(default=None, metadata=described("The last unsolved error"))
    close: bool = field(default=False, metadata=described("The task is finished"))


@tool(
    "checkpoint",
    "Save where this branch's task stands, for the next conversation. An omitted field is "
    "kept; a list replaces the old one.",
    Arguments,
    writes=True,
)
def checkpoint(project: Project, given: Arguments) -> str:
    task, branch, changed = work.checkpoint(project, work.TaskUpdate(**asdict(given)))
    if not changed:
        return "Nothing changed since the last checkpoint, so nothing was stored."
    verb = "Closed" if task.closed else "Saved"
    return blocks.line(f'{verb} "{task.title or "the task"}" on {branch}.').rstrip()
