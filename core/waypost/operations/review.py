"""The inbox, what changed under a record, and what a person can do about it."""

from waypost.operations.base import operation
from waypost.privacy.display import printable
from waypost.project import Project
from waypost.records import review
from waypost.records.actions import Action, allowed_actions
from waypost.records.record import View
from waypost.records.review import InboxItem

__all__ = ["Action", "InboxItem", "allowed_actions", "code_changes", "inbox"]


@operation
def inbox(project: Project) -> list[InboxItem]:
    """Flagged records and candidates, this branch's first."""
    is_from_here = project.writer.saved_on_this_branch
    return review.inbox(project.catalog, project.views, project.tree, is_from_here)


def code_changes(project: Project, view: View) -> list[str]:
    """A diff for each pin whose code has changed since the record was verified."""
    return [printable(diff) for diff in review.evidence(view, project.locator)]
