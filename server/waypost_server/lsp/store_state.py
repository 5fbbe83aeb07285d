"""How a store stands, as one value. While it stays equal, nothing on screen is out of date."""

from typing import NamedTuple

from waypost.errors import StoreError
from waypost.project import Project
from waypost.records.record import Problem
from waypost.repo.files import stamp
from waypost.repo.layout import IGNORE


class Outlook(NamedTuple):
    version: str = ""
    problems: tuple[Problem, ...] = ()
    warnings: tuple[str, ...] = ()
    surroundings: object = None  # the settings, HEAD and the work state


def glance(project: Project) -> Outlook:
    """Enough for a first lens: it runs no git, and does not look at every card."""
    version, catalog = project.refresh(), project.catalog
    warnings = (*catalog.degraded, *project.settings.problems)
    return Outlook(version, tuple(catalog.problems()), warnings)


def survey(project: Project) -> Outlook:
    project.refresh(sweep=True)
    settings = project.settings.team, project.settings.personal, stamp(project.root / IGNORE)
    head = project.git.ask("rev-parse", "HEAD", "--abbrev-ref", "HEAD")
    return glance(project)._replace(surroundings=(settings, head, _journal_head(project)))


def _journal_head(project: Project) -> object:
    try:
        return project.journal.head()
    except StoreError:
        return None  # the catalog says why
