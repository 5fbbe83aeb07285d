"""What a change means: dead ends that came back, and the records and past fixes that it touches."""

from collections.abc import Sequence
from typing import NamedTuple

from waypost import limits
from waypost.operations.base import operation
from waypost.operations.places import text_of
from waypost.project import Project
from waypost.repo.changeset import is_version_of
from waypost.text.source import SourceText
from waypost.values.finding import DEADEND, Checked
from waypost.values.impact import Impact


class CheckRequest(NamedTuple):
    """By default, the files on disk against HEAD."""

    within: Sequence[str] = ()  # files or folders
    since: str | None = None  # against where HEAD left this revision
    staged: bool = False
    whole: bool = False  # whole files, committed or not
    until: str | None = None  # with `since`: the commits up to this one, and not the disk
    for_pre_commit: bool = False  # what is staged, unless `within` names a file that is not


class TextRequest(NamedTuple):
    path: str
    text: str | None = None  # by default, the saved file's
    may_be_snippet: bool = False  # a snippet is judged alone


@operation
def check(project: Project, request: CheckRequest) -> Checked:
    within, checker = request.within, project.checker
    if request.since is not None and request.until is not None:
        return _with_records(project, checker.commits(request.since, request.until))
    if request.for_pre_commit:
        return _with_records(project, checker.staged_or_whole(within))
    if request.staged:
        return _with_records(project, checker.staged(within))
    if not request.whole:
        return _with_records(project, checker.changes(within, request.since))
    for path in within:
        if not (project.root / path).exists():
            raise project.tree.no_such_file(path)
    return _with_records(project, checker.files(within))


@operation
def check_text(project: Project, request: TextRequest) -> Checked:
    """The dead ends that a file has with this text, and did not have at HEAD."""
    path, content = request.path, request.text
    size, advice = len(content or ""), "Check the part that changes."
    limits.require_within("The text", size, limits.SOURCE_BYTES, "characters", advice)
    after = text_of(project, path, None if content is None else SourceText(path, content))
    if after is None:
        return Checked([], files=0)
    before = project.guard.baseline(path)
    if request.may_be_snippet and not any(
        is_version_of(after, version) for version in (before, project.tree.read(path))
    ):
        before = None
    return _with_records(project, Checked(project.guard.scan(after, before), files=1))


def _with_records(project: Project, checked: Checked) -> Checked:
    ids = dict.fromkeys(finding.id for finding in checked.findings if finding.rule == DEADEND)
    views = project.views.of(project.catalog.get_many(ids), search=False)
    return checked._replace(dead_ends=tuple(views))


@operation
def impact(project: Project, since: str | None = None) -> Impact:
    """Of the uncommitted changes, or of everything since HEAD left `since`."""
    from waypost.impact.assessment import assess

    return assess(project, since)
