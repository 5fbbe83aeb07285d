"""What is stored, and what wants attention."""

from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from waypost.errors import Notice, StoreError, command_hint, notice
from waypost.notices import warn
from waypost.operations.base import operation
from waypost.plural import count
from waypost.present.proposals import no_main_line
from waypost.project import Project
from waypost.records.card.unshared import ignored_cards
from waypost.records.review import count_records
from waypost.repo.git.main_line import main_line
from waypost.values.review import Counts
from waypost.values.work import Task
from waypost.version import VERSION


class ProjectStatus(NamedTuple):
    root: Path
    local: Path  # the folder of this person's stores
    branch: str
    counts: Counts
    tasks: list[Task]  # the open ones
    records_activity: bool
    degraded: list[str]  # why answers may be incomplete or slow
    main_line: str = ""  # its ref, if this clone has one
    named_main: str = ""  # what `review.main` says

    @property
    def attention(self) -> list[Notice]:
        """What a person could do next, the most pressing first."""
        counts, found = self.counts, []
        amounts = ((counts.candidates, "candidate"), (counts.flagged_high, "flagged record"))
        if waiting := " and ".join(count(*amount) for amount in amounts if amount[0]):
            found.append(notice(f"{waiting} to look at:", command_hint("run {}.", "review")))
        if low := counts.flagged - counts.flagged_high:
            listing = command_hint("{} lists them,", "review")
            confirming = command_hint("and {} confirms them.", "verify", "--low")
            found.append(notice(f"{count(low, 'record')} with minor changes:", listing, confirming))
        if counts.proposals and not self.main_line:
            found.append(no_main_line(self.named_main, counts.proposals, counts.unconfirmed))
        if counts.absent:
            some = ", ".join(counts.absent[:3]) + (", …" if len(counts.absent) > 3 else "")
            step = "`waypost share ID` writes a card here."
            found.append(notice(f"Not in this checkout: {some}.", step))
        if not counts.has_project:
            cause = "The memory is incomplete until a project record is verified."
            found.append(
                notice(cause, command_hint("{} asks three questions.", "init", "--guided"))
            )
        return found

    def to_json(self) -> dict[str, Any]:
        return {
            "version": VERSION,
            "root": str(self.root),
            "local": str(self.local),
            "branch": self.branch,
            "main_line": self.main_line or None,
            "verified": self.counts.verified,
            **self.counts.to_json(),
            "tasks": [task.to_json() for task in self.tasks],
            "activity": self.records_activity,
            "degraded": self.degraded,
            "attention": [found.to_json() for found in self.attention],
        }


@operation
def status(project: Project) -> ProjectStatus:
    counts = count_records(project.catalog, project.views)
    tasks = []
    with suppress(StoreError):  # reported as degraded
        tasks = project.tasks.open_tasks()
    warn(*ignored_cards(project.git))
    return ProjectStatus(
        root=project.root,
        local=project.layout.local,
        branch=project.branches.current().name,
        counts=counts,
        tasks=tasks,
        records_activity=project.activity.enabled,
        degraded=project.catalog.degraded,
        main_line=main_line(project.git, named := project.settings["review.main"]).ref,
        named_main=named,
    )
