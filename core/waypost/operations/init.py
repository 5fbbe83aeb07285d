"""Setting up a repository, and finding what it already remembers."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from waypost.progress import Progress
from waypost.project import Project
from waypost.records.record import Record
from waypost.repo.git.command import Git
from waypost.repo.git.log import commit_everything, start_repository
from waypost.repo.layout import find_layout
from waypost.sources.init.first_run import FirstRun, Survey, adr_folder
from waypost.sources.init.setup import set_up

__all__ = ["Initialized", "Survey", "describe_from_file", "describe_from_questions", "init"]


class Initialized(NamedTuple):
    root: Path
    created: list[str]  # the files that were missing
    found: Survey
    records_activity: bool
    warnings: list[str]


def init(
    folder: Path,
    *,
    adr: Sequence[str],
    description: Record | None,
    mine: bool,
    channel: str,
    progress: Progress,
) -> Initialized:
    """Set up the repository around a folder. Run again, it adds only what is new."""
    layout = find_layout(folder)
    adr_folders = [adr_folder(given, folder, Project(layout).tree) for given in adr]
    created = set_up(layout)
    project = Project.open(folder, channel=channel, progress=progress)
    first_run = FirstRun(
        project.catalog, project.editor, project.lifecycle, project.settings, project.tree, progress
    )
    found = first_run.run(adr_folders, description, mine=mine)
    warnings = [*found.notes, *map(str, found.problems), *project.warnings]
    return Initialized(layout.root, created, found, project.activity.enabled, warnings)


def describe_from_file(file: Path) -> Record:
    """The project's record, from a file that answers the three questions."""
    from waypost.sources.init import answers

    return answers.project_record(answers.read_answers(file))


def describe_from_questions(ask: Callable[[str], str]) -> Record:
    """The project's record, from a person's answers to the three questions."""
    from waypost.sources.init import answers

    return answers.project_record(answers.Answers(*map(ask, answers.QUESTIONS.values())))


def start_example(root: Path) -> None:
    """Make the demo's folder a repository."""
    start_repository(Git(root))


def commit_example(root: Path, message: str) -> None:
    commit_everything(Git(root), "Waypost demo", "demo@example.com", message)
