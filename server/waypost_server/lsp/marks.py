"""What there is to show in one buffer, in the core's terms. Features only convert it."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple

from waypost.records.record import Entry, Problem, View
from waypost.records.views import pins_in
from waypost.repo.text.source import SourceText
from waypost_server.lsp.text import Lines, Text

if TYPE_CHECKING:
    from waypost.project import Project

TOP = Lines(1, 1)
_SEVERITIES = ("deadend", "knowledge", "tripwire")


class Saved(NamedTuple):
    """What is known of a file as it was saved. Typing changes none of it."""

    views: tuple[View, ...]
    baseline: SourceText | None  # the file at HEAD
    severities: Mapping[str, str]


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

    def pinned_at(self, lines: Lines) -> list[View]:
        views = (mark.view for mark in self.pinned if mark.lines.touches(lines))
        return list({view.record.id: view for view in views}.values())

    def by_line(self) -> dict[int, list[View]]:
        """The records whose pins start on each line, the most important first."""
        found: dict[int, dict[str, View]] = {}
        for mark in sorted(self.pinned, key=lambda mark: mark.lines.start):
            found.setdefault(mark.lines.start, {})[mark.view.record.id] = mark.view
        return {line: list(views.values()) for line, views in found.items()}


def read_saved(project: Project, path: str) -> Saved:
    """Without searching other files: `Session` has that done in the background."""
    project.refresh()
    views = tuple(project.views.in_file(path, search=False))
    severities = {name: project.settings[f"editor.{name}"] for name in _SEVERITIES}
    watched = severities["tripwire"] != "off" and not project.tree.ignore.ignores(path)
    return Saved(views, project.guard.baseline(path) if watched else None, severities)


def marks_in(project: Project, path: str, text: Text, saved: Saved) -> Marks:
    source = None if project.tree.ignore.ignores(path) else text.source(path)
    if source is None:
        placed = [(view, now) for view in saved.views for _, now in pins_in(view, path)]
    else:
        # A pin is unavailable from when it leaves its file until the search for it ends.
        placed = project.views.in_buffer(saved.views, source)
        placed = [(view, now) for view, now in placed if now.state != "unavailable"]
    pinned = tuple(
        Pinned(view, Lines(now.start, now.end) if now.start and now.end else TOP)
        for view, now in placed
    )
    returned = () if source is None else _returned(project, source, saved)
    return Marks(text, pinned, returned, severities=saved.severities)


def _returned(project: Project, source: SourceText, saved: Saved) -> tuple[Returned, ...]:
    unchanged = saved.baseline is not None and saved.baseline.text == source.text
    if unchanged or saved.severities["tripwire"] == "off":
        return ()
    return tuple(
        Returned(entry, Lines(finding.start, finding.end), finding.message)
        for finding in project.guard.scan(source, saved.baseline)
        if (entry := project.catalog.get(finding.id))
    )
