"""Looking for dead ends that came back, broken cards and records that need review."""

from collections.abc import Sequence
from typing import NamedTuple

from waypost import limits
from waypost.operations.base import operation
from waypost.operations.places import text_of
from waypost.project import Project
from waypost.repo.text.source import SourceText
from waypost.tripwires.check import FAILING, Checked
from waypost.tripwires.finding import Finding

__all__ = ["FAILING", "Checked", "CheckedText", "changes", "files", "staged", "text"]


class CheckedText(NamedTuple):
    findings: list[Finding]
    is_ignored: bool = False  # then nothing was checked


@operation
def changes(project: Project, within: Sequence[str] = (), since: str | None = None) -> Checked:
    """Check the files on disk against HEAD, or against where HEAD left `since`."""
    return project.checker.changes(within, since)


@operation
def staged(project: Project, within: Sequence[str] = ()) -> Checked:
    """Check what is staged for the next commit."""
    return project.checker.staged(within)


@operation
def files(project: Project, within: Sequence[str] = ()) -> Checked:
    """Check whole files, committed or not. With no paths, all of them."""
    for path in within:
        if not (project.root / path).exists():
            raise project.tree.no_such_file(path)
    return project.checker.files(within)


@operation
def text(
    project: Project, path: str, content: str | None, *, may_be_snippet: bool = False
) -> CheckedText:
    """The dead ends that a file has with this content, and did not have at HEAD.

    With no content, the saved file is checked. A snippet is judged alone.
    """
    size, advice = len(content or ""), "Check the part that changes."
    limits.require_within("The text", size, limits.SOURCE_BYTES, "characters", advice)
    if project.tree.ignore.ignores(path):
        return CheckedText([], is_ignored=True)
    after = text_of(project, path, None if content is None else SourceText(path, content))
    if after is None:
        return CheckedText([])
    before = project.guard.baseline(path)
    if may_be_snippet and not any(
        _is_version_of(after, v) for v in (before, project.tree.read(path))
    ):
        before = None
    return CheckedText(project.guard.scan(after, before))


def _is_version_of(given: SourceText, file: SourceText | None) -> bool:
    """Whether the text has most of the file's lines, and so is that file and no snippet."""
    lines = set(file.lines) if file else set()
    return 2 * len(lines.intersection(given.lines)) > len(lines)
