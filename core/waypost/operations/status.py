"""What is stored, and what wants attention."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from waypost.errors import StoreError
from waypost.operations.base import operation
from waypost.project import Project
from waypost.records.card.unshared import ignored_cards
from waypost.records.counts import Counts, count_records
from waypost.work.state import Task

__all__ = ["Counts", "ProjectStatus", "status"]


class ProjectStatus(NamedTuple):
    root: Path
    local: Path  # the folder of this person's stores
    branch: str
    counts: Counts
    tasks: list[Task]  # the open ones
    records_activity: bool
    degraded: list[str]  # why answers may be incomplete or slow
    unshared: list[str]  # warnings about cards that git ignores


@operation
def status(project: Project) -> ProjectStatus:
    counts = count_records(project.catalog, project.views)
    tasks = []
    with suppress(StoreError):  # reported as degraded
        tasks = project.tasks.open_tasks()
    return ProjectStatus(
        root=project.root,
        local=project.layout.local,
        branch=project.branches.current().name,
        counts=counts,
        tasks=tasks,
        records_activity=project.activity.enabled,
        unshared=list(map(str, ignored_cards(project.git))),
        degraded=project.catalog.degraded,
    )
