"""The inbox, what changed under a record, and what a person can do about it."""

from waypost.operations.base import operation
from waypost.privacy.display import printable
from waypost.project import Project
from waypost.records import review
from waypost.records.actions import Action, allowed_actions
from waypost.records.record import View
from waypost.records.review import InboxItem

__all__ = ["Action", "InboxItem", "allowed_actions", "code_changes", "inbox", "near_duplicates"]


@operation
def inbox(project: Project) -> list[InboxItem]:
    """High flags, then candidates, then low flags."""
    is_from_here = project.writer.saved_on_this_branch
    return review.inbox(project.catalog, project.views, project.tree, is_from_here)


@operation
def near_duplicates(project: Project) -> list[InboxItem]:
    """What ends the inbox: verified records that seem to repeat another."""
    return review.near_duplicates(project.catalog, project.views)


def code_changes(project: Project, view: View, *, code_only: bool = False) -> list[str]:
    """A diff for each pin whose code has changed since the record was verified.

    With `code_only` it has no comments or docstrings, which could crowd out what matters.
    """
    return list(map(printable, review.evidence(view, project.locator, code_only=code_only)))
