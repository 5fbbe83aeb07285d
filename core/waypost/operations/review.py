"""The inbox, and the evidence by which a person judges a record."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from waypost.operations.base import operation
from waypost.privacy.display import printable
from waypost.project import Project
from waypost.records import review
from waypost.records.flags import today
from waypost.sources.reverts import diffs
from waypost.sources.reverts.reasons import says_why
from waypost.text.source import SourceText
from waypost.values.history import AttemptDiff
from waypost.values.pin import PinState, Place
from waypost.values.record import Kind, View, record_json
from waypost.values.review import InboxItem


class Inbox(NamedTuple):
    items: list[InboxItem]  # high flags, then candidates, then low flags
    duplicates: list[InboxItem]  # verified records that seem to repeat another
    changes: dict[str, list[str]]  # by id, if they were asked for

    def to_json(self) -> dict[str, Any]:
        return {"records": list(self.each_json())}

    def each_json(self) -> Iterator[dict[str, Any]]:
        return map(self._item_json, self.items + self.duplicates)

    def _item_json(self, item: InboxItem) -> dict[str, Any]:
        return record_json(item.view) | {
            "reasons": list(item.reasons),
            "changes": self.changes.get(item.view.record.id, []),
            "on_this_branch": item.on_this_branch,
            "twin": item.twin,
        }


@operation
def inbox(project: Project, *, with_changes: bool = False) -> Inbox:
    """What changed under a flagged record costs a run of git for each, so it must be asked for."""
    is_from_here = project.writer.saved_on_this_branch
    items = review.inbox(project.catalog, project.views, project.tree, is_from_here)
    views = [item.view for item in items if with_changes]
    changes = {view.record.id: code_changes(project, view) for view in views}
    duplicates = review.near_duplicates(project.catalog, project.views, project.cache)
    return Inbox(items, duplicates, changes)


def code_changes(project: Project, view: View, *, code_only: bool = False) -> list[str]:
    """A diff for each pin whose code has changed since the record was verified.

    With `code_only` it has no comments or docstrings, which could crowd out what matters.
    """
    return list(map(printable, review.evidence(view, project.locator, code_only=code_only)))


def attempt_diff(project: Project, view: View) -> AttemptDiff | None:
    """None unless the record came from a commit that this clone has."""
    return diffs.attempt_diff(view.record, project.tree)


def lacks_reason(view: View) -> bool:
    """Whether it is a dead end that would warn without saying why. A person's words always do."""
    record = view.record
    has_one = says_why(record.body) if record.origin.type == "revert" else record.body
    return record.kind == Kind.DEADEND and not has_one


class Compared(NamedTuple):
    place: Place
    line: int | None  # where the pin starts today; None if its code is gone
    before: str  # today's file with the pinned code as it was verified; if gone, that code alone


def compared_code(project: Project, view: View, unsaved: Sequence[SourceText]) -> list[Compared]:
    """Only the pinned code differs from today's file, so nothing else draws the eye."""
    found = []
    for pin, placed in zip(view.record.pins, view.placements, strict=True):
        is_stale = view.flags and placed.state in (PinState.CHANGED, PinState.LOST)
        if not is_stale or (old := project.locator.verified_code(pin)) is None:
            continue
        source = project.tree.read(placed.path) if placed.path else None
        if buffer := next((text for text in unsaved if text.path == placed.path), None):
            source, [placed] = buffer, project.locator.follow([pin], buffer)
        if source and placed.start:
            lines = source.text.split("\n")
            lines[placed.start - 1 : placed.end] = old
            found.append(Compared(today(pin, placed), placed.start, "\n".join(lines)))
        else:
            found.append(Compared(pin.place, None, "\n".join(old) + "\n"))
    return found
