"""A record in two steps: its code is captured when a person begins, and their words come later.

What is begun holds only hashes of the code, so it can wait on disk beside a draft.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from waypost.errors import InputError
from waypost.operations import add
from waypost.operations.base import operation
from waypost.operations.places import text_of
from waypost.operations.targets import place_today
from waypost.pins.capture import trimmed
from waypost.project import Project
from waypost.text.source import SourceText
from waypost.tripwires.abandon import Captured
from waypost.values.pin import Pin, Place
from waypost.values.record import Kind

Unsaved = Sequence[SourceText]


class Begun(NamedTuple):
    new: add.NewRecord
    attempt: Captured | None = None  # of a dead end


@operation
def begin_dead_end(
    project: Project,
    new: add.NewRecord,
    selection: Place | None,
    buffer: SourceText | None,
    *,
    since: str | None = None,
    revision: str | None = None,
) -> Begun:
    """Capture the attempt: the selection, or else the changes in its file, or else all."""
    text = text_of(project, selection.path, buffer) if selection else None
    if text and selection and selection.start:
        selection = Place(text.path, None, *trimmed(text, selection))
    at = [selection] if selection else []
    attempt = project.abandoner.capture(add.draft_of(new), at, since, revision, text)
    return Begun(new._replace(pins=attempt.pins), attempt)


@operation
def finish(project: Project, begun: Begun, unsaved: Unsaved = ()) -> add.Created:
    """Write the record, pinned to where its code is now. Refuses if that code is gone."""
    new, attempt = begun
    if attempt is None or new.kind != Kind.DEADEND:
        pins = [_today(project, pin, unsaved) for pin in new.pins]
        return add.add(project, new._replace(pins=pins))
    # An attempt is meant to go. Only a pin on lines would then lie on other code.
    pins = [code_or_file(project, pin, unsaved) if pin.place.start else pin for pin in new.pins]
    added, note = project.abandoner.record(add.draft_of(new._replace(pins=pins)), attempt)
    return add.created(project, added)._replace(note=note)


def pins_named(
    project: Project, places: Sequence[Place], known: Mapping[str, Pin], unsaved: Unsaved
) -> dict[str, Pin]:
    """The pin for each place that a draft names. Only one that was not `known` is captured."""
    return {str(at): known.get(str(at)) or _captured(project, at, unsaved) for at in places}


def code_or_file(project: Project, pin: Pin, unsaved: Unsaved) -> Pin:
    """A pin on the code where it is now; if it is gone, on its file, should that remain."""
    try:
        return _today(project, pin, unsaved)
    except InputError:
        path = pin.place.path
        return _captured(project, Place(path), unsaved) if project.tree.exists(path) else pin


def _today(project: Project, pin: Pin, unsaved: Unsaved) -> Pin:
    return _captured(project, place_today(project, pin, _buffer(pin.place, unsaved)), unsaved)


def _captured(project: Project, place: Place, unsaved: Unsaved) -> Pin:
    return project.editor.capture(place, text_of(project, place.path, _buffer(place, unsaved)))


def _buffer(place: Place, unsaved: Unsaved) -> SourceText | None:
    return next((text for text in unsaved if text.path == place.path), None)
