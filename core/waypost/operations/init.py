"""Setting up a repository, and finding what it already remembers."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from waypost.errors import Notice
from waypost.layout import find_layout
from waypost.notices import warn
from waypost.progress import Progress
from waypost.project import Project
from waypost.repo.git.command import Git
from waypost.repo.git.log import commit_everything, start_repository
from waypost.repo.git.main_line import put_branch_here
from waypost.sources.init.first_run import FirstRun, Survey, adr_folder, set_up
from waypost.values.record import Record

__all__ = ["Survey"]


class Initialized(NamedTuple):
    root: Path
    created: list[str]  # the files that were missing
    found: Survey
    records_activity: bool

    def to_json(self) -> dict[str, Any]:
        found = self.found
        records = (entry.record for entry in found.proposed)
        return {
            "root": str(self.root),
            "created": self.created,
            "activity": self.records_activity,
            "adr_folders": found.adr_folders,
            "adrs": len(found.adrs),
            "proposed": [{"id": r.id, "kind": r.kind, "title": r.title} for r in records],
            "not_proposed": {"reverts": found.other_reverts, "modules": found.undescribed_modules},
            "project": found.project and found.project.record.id,
            "importable": [store.name for store in found.stores],
            "next": found.next_step.command,
        }


class InitRequest(NamedTuple):
    folder: Path
    adr: Sequence[str] = ()
    description: Record | None = None
    mine: bool = True


def init(request: InitRequest, channel: str, progress: Progress) -> Initialized:
    """Set up the repository around a folder. Run again, it adds only what is new."""
    folder = request.folder
    layout = find_layout(folder)
    adr_folders = [adr_folder(given, folder, Project(layout).tree) for given in request.adr]
    created = set_up(layout)
    project = Project.open(folder, channel=channel, progress=progress)
    first_run = FirstRun(
        project.catalog, project.editor, project.lifecycle, project.settings, project.tree, progress
    )
    found = first_run.run(adr_folders, request.description, mine=request.mine)
    warn(*map(Notice, [*found.notes, *map(str, found.problems), *project.warnings]))
    return Initialized(layout.root, created, found, project.activity.enabled)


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


def branch_example(root: Path, name: str) -> None:
    """Go on in the demo on a branch of that name, which is made or moved to HEAD."""
    put_branch_here(Git(root), name)
