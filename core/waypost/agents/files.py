"""The files that an event is about, in the project's own spelling."""

import os
from contextlib import suppress
from typing import NamedTuple

from waypost.agents.edits import applied, touched
from waypost.agents.event import Edit, Event
from waypost.errors import InputError
from waypost.pins.pin import Place
from waypost.repo.text.source import SourceText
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


def _path_of(tree: Worktree, event: Event, given: str) -> str:
    """Empty for a path that Waypost may not look at."""
    with suppress(InputError):
        path = tree.relative(os.path.join(event.cwd or tree.root, given.replace("\\", "/")))
        if not tree.ignore.ignores(path):
            return path
    return ""
