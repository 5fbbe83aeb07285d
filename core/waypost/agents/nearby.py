"""The records that bear on the lines which an agent reads or edits."""

import os
import re
from collections.abc import Iterable

from waypost.project import Project
from waypost.records.views import distance, distinct, pins_in
from waypost.values.pin import UNAVAILABLE, Place
from waypost.values.record import Kind, Record, View, importance

# About 300 lines. In a larger file, an edit is rarely near the attempt that was once made in it.
_LARGE_FILE_BYTES = 10_000
# "The billing module" is a label, and "Talks to the bank" a description.
_DESCRIBING_WORDS = 3


def records_at(project: Project, places: Iterable[Place]) -> list[View]:
    """The records about some places: those on the very lines first, then the file's and its
    scopes'.
    """
    spans: dict[str, list[Place]] = {}
    for place in places:
        spans.setdefault(place.path, []).append(place)
    ranked: list[tuple[int, View]] = []
    for path, here in spans.items():
        cited = project.views.cited_in(project.tree.read(path))
        for view in (*cited, *project.views.near_lines(path, here)):
            is_here = any(distance(view, span) is not None for span in here)
            if is_here and not _is_vague_dead_end(project, view, path):
                ranked.append((all(placed.start is None for placed in view.placements), view))
        ranked += [(2, view) for view in project.views.around(path, search=False)]
    ranked.sort(key=lambda pair: (pair[0], importance(pair[1].record)))
    return distinct(view for _, view in ranked if not is_label(view.record))


def _is_vague_dead_end(project: Project, view: View, path: str) -> bool:
    """A mined one that is tied only to the whole of a large file. Its tripwire still warns."""
    if view.record.origin.type != "revert":
        return False
    if not all(pin.place.is_whole_file for pin, _ in pins_in(view, path)):
        return False
    file = project.tree.root / path
    return os.path.isfile(file) and os.path.getsize(file) > _LARGE_FILE_BYTES


def is_label(record: Record) -> bool:
    """A module with no text, whose title says little more than its path does."""
    if record.kind != Kind.MODULE or record.body:
        return False
    paths = " ".join((*record.scope, *(pin.place.path for pin in record.pins))).casefold()
    said = re.findall(r"[\u3040-\ud7af]{1,2}|\w+", record.title.casefold())
    return len(set(said) - set(re.findall(r"\w+", paths))) < _DESCRIBING_WORDS


def with_lost_pins_confirmed(project: Project, views: list[View]) -> list[View]:
    """The views, after a search for each pin that has left its file. The verdict is cached."""
    unsure = (view.entry for view in views if UNAVAILABLE in view.placements)
    searched = {view.record.id: view for view in project.views.of(unsure)}
    return [searched.get(view.record.id, view) for view in views]
