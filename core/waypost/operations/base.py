"""What every operation on records does first: catch up with the disk."""

from collections.abc import Callable
from functools import wraps
from typing import Concatenate, ParamSpec, TypeVar

from waypost.project import Project

P = ParamSpec("P")
T = TypeVar("T")


def operation(run: Callable[Concatenate[Project, P], T]) -> Callable[Concatenate[Project, P], T]:
    """Makes a function see the settings and records as they are when it is called."""

    @wraps(run)
    def refreshed(project: Project, /, *args: P.args, **options: P.kwargs) -> T:
        project.refresh()
        return run(project, *args, **options)

    return refreshed
