"""Keeping a long-lived process in step with a project."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from waypost.errors import InputError, StoreError, command_hint
from waypost.files import stamp
from waypost.layout import IGNORE
from waypost.maintenance.child_indexer import index_in_child
from waypost.project import Project
from waypost.repo.git.refs import head_and_branch
from waypost.store.journal import stray_warning
from waypost.values.record import Problem
from waypost.work.observer import Observer

__all__ = ["Observer", "StoreState"]


class StoreState(NamedTuple):
    """How a store stands, as one value. While it stays equal, nothing on screen is out of date."""

    version: str = ""
    problems: tuple[Problem, ...] = ()
    warnings: tuple[str, ...] = ()
    surroundings: object = None  # the settings, HEAD and the work state


def open_for_server(folder: Path, **options: Any) -> Project:
    """A project for a process that lasts. A child builds its index, if that is large."""
    return Project.open(folder, index_in_child=index_in_child, **options)


def has_moved(project: Project) -> bool:
    """Whether the project is no longer where, or what, it was when it was opened."""
    return not project.layout.is_current


def quick_state(project: Project) -> StoreState:
    """The state, well enough for a first lens: it runs no git, and does not look at every card."""
    version, catalog = project.refresh(), project.catalog
    strays = map(stray_warning, project.stray_journals)
    warnings = (
        *catalog.degraded,
        *strays,
        *project.settings.problems,
        *project.tree.ignore.mistakes(),
    )
    return StoreState(version, tuple(catalog.problems()), warnings)


def full_state(project: Project) -> StoreState:
    """The state, after a look at every card, the settings, HEAD and the journal."""
    sweep(project)
    settings = project.settings.team, project.settings.personal, stamp(project.root / IGNORE)
    head = head_and_branch(project.git)
    return quick_state(project)._replace(surroundings=(settings, head, _journal_head(project)))


def sweep(project: Project) -> None:
    """Look at every card, which finds one that was edited in place."""
    project.refresh(sweep=True)


def observer(
    project: Project, on_change: Callable[[frozenset[str]], None], *, record: bool = True
) -> Observer:
    """An observer that is yet to be started. With `record`, it also records activity."""
    return Observer(project.layout, project.tree, project.activity, on_change, record=record)


def activity_observer(project: Project) -> Observer:
    """An observer that only records activity, or a refusal if that is turned off."""
    if not project.activity.enabled:
        advice = command_hint("Turn it on with {}.", "config", "activity.enabled", "true")
        raise InputError("activity-off", "Activity is off, so there is nothing to watch.", advice)
    return observer(project, lambda _paths: project.reload_settings())


def _journal_head(project: Project) -> object:
    try:
        return project.journal.head()
    except StoreError:
        return None  # the catalog says why
