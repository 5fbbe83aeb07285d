"""Making a record: by a person, as an agent's proposal, or from an abandoned attempt."""

from collections.abc import Sequence
from typing import NamedTuple

from waypost.errors import InputError
from waypost.operations.base import operation
from waypost.operations.places import of_selection, text_of
from waypost.pins.pin import Pin, Place
from waypost.project import Project
from waypost.records.card import validate
from waypost.records.echoes import refuse_echo
from waypost.records.record import Kind, Origin, Record, Status, View
from waypost.records.write.edit import Added
from waypost.repo.text.source import SourceText


class NewRecord(NamedTuple):
    """What someone wants recorded, as they gave it."""

    kind: str
    title: str
    body: str = ""
    at: Sequence[Place] = ()
    pins: Sequence[Pin] = ()  # those that were captured already
    scope: Sequence[str] = ()
    tags: Sequence[str] = ()
    patterns: Sequence[str] = ()
    errors: Sequence[str] = ()
    from_commit: str | None = None  # its message stands in for an empty title or body


class Attempt(NamedTuple):
    """An approach that failed: the changes since HEAD or `since`, within the places `at`.

    With a `revision`, they are those of that commit, stash or branch.
    """

    title: str
    reason: str
    at: Sequence[Place] = ()
    since: str | None = None
    revision: str | None = None
    scope: Sequence[str] = ()
    patterns: Sequence[str] = ()
    errors: Sequence[str] = ()


class Created(NamedTuple):
    view: View
    duplicate: Record | None  # a record that says much the same
    is_new: bool = True  # if not, `view` is the duplicate, and nothing was written
    note: str = ""  # of a dead end: what will be recognised, in words


@operation
def add(project: Project, new: NewRecord, *, verified: bool, private: bool = False) -> Created:
    """Record what a person says. A near-duplicate is still added, and its twin is named."""
    draft = _draft(new)._replace(status=Status.VERIFIED if verified else Status.CANDIDATE)
    if new.from_commit is not None:
        from waypost.history.recording import quotation_of

        commit, title, body = quotation_of(project.git, new.from_commit)
        origin = Origin("commit", commit)
        draft = draft._replace(title=new.title or title, body=new.body or body, origin=origin)
    return _created(project, project.editor.add(draft, new.at, private=private))


@operation
def propose(project: Project, new: NewRecord, code: str = "") -> Created:
    """Make a candidate of what an agent says. What is already known adds nothing.

    A dead end will recognise its failed `code`, or else the uncommitted change at its places.
    """
    draft = _draft(new)._replace(origin=Origin("agent"))
    refuse_echo(draft)
    if draft.kind == Kind.DEADEND:
        added, note = project.abandoner.propose(draft, new.at, code)
        return _created(project, added)._replace(note=note)
    if code.strip():
        raise InputError("usage", 'Only a dead end takes "code". Put an example in the body.')
    return _created(project, project.editor.propose(draft, new.at))


@operation
def abandon(project: Project, attempt: Attempt, *, verified: bool) -> Created:
    """Record an attempt as a dead end. The code is left as it is."""
    return _abandoned(project, attempt, None, verified=verified)


@operation
def abandon_selection(
    project: Project, attempt: Attempt, selection: Place, buffer: SourceText | None
) -> Created:
    """Record the selected lines, or a file's changes, as a verified dead end."""
    from waypost.pins.selection import trimmed

    source = text_of(project, selection.path, buffer)
    if source and selection.start:
        selection = Place(source.path, None, *trimmed(source, selection))
    return _abandoned(project, attempt._replace(at=[selection]), source, verified=True)


def known_kind(word: str) -> Kind:
    """The kind that a word names, or a refusal with the nearest one."""
    return validate.known_kind(word)


@operation
def capture(
    project: Project, at: Sequence[Place], selection: Place | None, buffer: SourceText | None
) -> list[Pin]:
    """Pins for a record that is yet to be written, so that a bad place is refused first."""
    selected = []
    if selection:
        place = of_selection(project, selection, buffer)
        selected = [project.editor.capture(place, text_of(project, place.path, buffer))]
    return [*selected, *map(project.editor.capture, at)]


def _draft(new: NewRecord) -> Record:
    return Record(
        id="",
        kind=known_kind(new.kind),
        title=new.title,
        body=new.body,
        tags=tuple(new.tags),
        scope=tuple(new.scope),
        pins=tuple(new.pins),
        patterns=tuple(new.patterns),
        errors=tuple(new.errors),
    )


def _abandoned(
    project: Project, attempt: Attempt, text: SourceText | None, *, verified: bool
) -> Created:
    added, note = project.abandoner.abandon(**attempt._asdict(), text=text, verified=verified)
    return _created(project, added)._replace(note=note)


def _created(project: Project, added: Added) -> Created:
    duplicate = added.duplicate.record if added.duplicate else None
    return Created(project.views.one(added.entry), duplicate, added.is_new)
