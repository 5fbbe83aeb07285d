"""What there is to show in one buffer, in the core's terms. Features only convert it."""

from collections.abc import Mapping
from typing import NamedTuple

from waypost.operations import buffers
from waypost.project import Project
from waypost.text.typed import TypedText
from waypost.values.record import Entry, Problem, View
from waypost_server.lsp.text import Lines, Text

TOP = Lines(1, 1)


class Pinned(NamedTuple):
    view: View
    lines: Lines  # the top line for a whole file, and for code that is gone


class Returned(NamedTuple):
    """A dead end whose code is back."""

    entry: Entry
    lines: Lines
    message: str


class Marks(NamedTuple):
    text: Text
    pinned: tuple[Pinned, ...] = ()  # most important first
    returned: tuple[Returned, ...] = ()
    problems: tuple[Problem, ...] = ()  # of a card
    severities: Mapping[str, str] = {}
    held: tuple[View, ...] = ()  # the records that this file is the card or the source of
    source: TypedText | None = None

    def pinned_at(self, lines: Lines) -> list[View]:
        views = (mark.view for mark in self.pinned if mark.lines.touches(lines))
        return list({view.record.id: view for view in views}.values())

    def by_line(self) -> dict[int, list[View]]:
        """The records whose pins start on each line, the most important first."""
        found: dict[int, dict[str, View]] = {}
        for mark in sorted(self.pinned, key=lambda mark: mark.lines.start):
            found.setdefault(mark.lines.start, {})[mark.view.record.id] = mark.view
        return {line: list(views.values()) for line, views in found.items()}

    def held_by_line(self) -> list[tuple[int, View]]:
        """Each held record with its first line. A log of decisions has one under each title."""
        if len(self.held) < 2:
            return [(1, view) for view in self.held]
        lines = list(enumerate(self.text.lines, 1))
        found = [(next((n for n, x in lines if v.record.title in x), 1), v) for v in self.held]
        return sorted(found, key=lambda pair: pair[0])


def marks_in(project: Project, text: Text, saved: buffers.SavedState, last: Marks) -> Marks:
    source = text.source(saved.path, last.source)
    pinned = tuple(
        Pinned(view, Lines(now.start, now.end) if now.start and now.end else TOP)
        for view, now in buffers.pins_of(project, saved, source)
    )
    returned = tuple(
        Returned(entry, Lines(finding.start, finding.end), finding.message)
        for entry, finding in buffers.dead_ends_in(project, saved, source)
    )
    return Marks(
        text, pinned, returned, severities=saved.severities, held=saved.held, source=source
    )
