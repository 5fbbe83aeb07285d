"""The files that an event is about, and what is recorded about them."""

import os
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from waypost.agents.edits import applied, touched
from waypost.agents.event import Edit, Event
from waypost.errors import InputError
from waypost.pins.pin import Place
from waypost.project import Project
from waypost.records.record import View, importance
from waypost.records.views import distance
from waypost.repo.text import SourceText
from waypost.repo.worktree import Worktree

# A sweeping patch or command is not about any one file, and must still fit the deadline.
_MAX_FILES = 30


class EditedFile(NamedTuple):
    path: str
    edits: list[Edit]
    text: SourceText | None  # as it is on disk

    def result(self) -> SourceText:
        return SourceText(self.path, applied(self.text.text if self.text else "", self.edits))

    def places(self, *, made: bool) -> list[Place]:
        text = self.text.text if self.text else ""
        found = (place for edit in self.edits for place in touched(text, edit, made=made))
        return [place._replace(path=self.path) for place in found]


def edited_files(tree: Worktree, event: Event) -> list[EditedFile]:
    """Those inside the project that are not ignored."""
    edits: dict[str, list[Edit]] = {}
    for edit in event.edits:
        given = (event.moment == "after-tool" and edit.moved_to) or edit.path
        edits.setdefault(given, []).append(edit)
    paths = {given: _path_of(tree, event, given) for given in list(edits)[:_MAX_FILES]}
    return [EditedFile(p, edits[given], tree.read(p)) for given, p in paths.items() if p]


def read_places(tree: Worktree, event: Event) -> list[Place]:
    places = [p._replace(path=_path_of(tree, event, p.path)) for p in event.reads[:_MAX_FILES]]
    return [place for place in places if place.path and os.path.isfile(tree.root / place.path)]


def records_at(project: Project, places: Iterable[Place]) -> list[View]:
    """Those pinned to the very lines first, then the file's and its scopes', each by importance."""
    spans: dict[str, list[Place]] = {}
    for place in places:
        spans.setdefault(place.path, []).append(place)
    ranked: list[tuple[int, View]] = []
    for path, here in spans.items():
        for view in project.views.in_file(path, search=False):
            if any(distance(view, span) is not None for span in here):
                ranked.append((all(placed.start is None for placed in view.placements), view))
        ranked += [(2, view) for view in project.views.around(path, search=False)]
    ranked.sort(key=lambda pair: (pair[0], importance(pair[1].record)))
    return list({view.record.id: view for _, view in ranked}.values())


def _path_of(tree: Worktree, event: Event, given: str) -> str:
    """Empty for a path that Waypost may not look at."""
    with suppress(InputError):
        path = tree.relative(os.path.join(event.cwd or tree.root, given.replace("\\", "/")))
        if not tree.ignore.ignores(path):
            return path
    return ""
