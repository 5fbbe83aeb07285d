"""What a dead end tried, so that it can be judged where it is shown."""

from waypost.project import Project
from waypost.records.record import Kind, View
from waypost.sources.reverts import diffs
from waypost.sources.reverts.diffs import AttemptDiff
from waypost.sources.reverts.reasons import says_why

__all__ = ["AttemptDiff", "attempt_diff", "lacks_reason"]


def attempt_diff(project: Project, view: View) -> AttemptDiff | None:
    """None unless the record came from a commit that this clone has."""
    return diffs.attempt_diff(view.record, project.tree)


def lacks_reason(view: View) -> bool:
    """Whether it is a dead end that would warn without saying why. A person's words always do."""
    record = view.record
    has_one = says_why(record.body) if record.origin.type == "revert" else record.body
    return record.kind == Kind.DEADEND and not has_one
