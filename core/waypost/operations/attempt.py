"""What a dead end tried, so that it can be judged where it is shown."""

from waypost.project import Project
from waypost.records.record import View
from waypost.sources.reverts import diffs
from waypost.sources.reverts.diffs import AttemptDiff

__all__ = ["AttemptDiff", "attempt_diff"]


def attempt_diff(project: Project, view: View) -> AttemptDiff | None:
    """None unless the record came from a commit that this clone has."""
    return diffs.attempt_diff(view.record, project.tree)
