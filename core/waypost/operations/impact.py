"""What a change means for the records, and for past fixes."""

from waypost.impact.assessment import assess
from waypost.impact.report import Impact
from waypost.operations.base import operation
from waypost.project import Project


@operation
def impact(project: Project, since: str | None = None) -> Impact:
    """Of the uncommitted changes, or of everything since HEAD left `since`."""
    return assess(project, since)
