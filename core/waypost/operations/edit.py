"""Changing what a record says, what it is pinned to, and what it links to."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from waypost.operations.base import operation
from waypost.operations.places import text_of
from waypost.project import Project
from waypost.records.card import validate
from waypost.records.write.edit import in_its_source
from waypost.records.write.transaction import Stored
from waypost.text.source import SourceText
from waypost.values.pin import Place
from waypost.values.record import Authority, Entry, View


class NewValues(NamedTuple):
    """What an edit sets. None leaves a field as it is, and a list replaces the old one."""

    title: str | None = None
    body: str | None = None
    kind: str | None = None
    scope: Sequence[str] | None = None
    tags: Sequence[str] | None = None
    aliases: Sequence[str] | None = None
    patterns: Sequence[str] | None = None
    errors: Sequence[str] | None = None
    when: Sequence[str] | None = None


class Edited(NamedTuple):
    view: View
    changed: bool


class OpenCard(NamedTuple):
    """A record's card, handed to a person to edit."""

    id: str
    text: str
    stored: Stored  # what the text was made from, so that a later change is noticed


@operation
def edit(project: Project, id: str, values: NewValues) -> Edited:
    """Set some of a record's fields."""
    entry = project.catalog.find(id)
    given: dict[str, Any] = {
        name: value if isinstance(value, str) else tuple(value)
        for name, value in values._asdict().items()
        if value is not None
    }
    if values.kind:
        given["kind"] = validate.known_kind(values.kind)
    edited = project.editor.edit(entry, lambda record: record._replace(**given))
    return _edited(project, entry, edited)


@operation
def open_card(project: Project, id: str) -> OpenCard:
    """The text of a record's card, for `save_card` to take back."""
    entry = project.catalog.find(id)
    if entry.authority == Authority.SOURCE:
        raise in_its_source(entry, "text")
    stored = project.writer.load(entry)
    return OpenCard(entry.record.id, stored.text, stored)


def draft_file(project: Project, card: OpenCard) -> Path:
    """A copy of the card to edit, in a folder of its own where `forget` finds it."""
    import tempfile

    from waypost.maintenance.copies import drafts_folder

    project.layout.make_local()
    drafts = drafts_folder(project.layout, "terminal")
    drafts.mkdir(parents=True, exist_ok=True)
    draft = Path(tempfile.mkdtemp(dir=drafts)) / f"{card.id}.md"
    draft.write_bytes(card.text.encode())
    return draft


@operation
def save_card(project: Project, card: OpenCard, text: str) -> Edited:
    """Save the edited text of a card, unless someone else has changed the record meanwhile."""
    entry = project.catalog.find(card.id)
    return _edited(project, entry, project.editor.replace_text(entry, card.stored, text))


@operation
def pin(
    project: Project, id: str, place: Place, buffer: SourceText | None = None, *, move: bool = False
) -> View:
    """Pin a record to a place. With `move`, that replaces its lost or changed pins."""
    text = text_of(project, place.path, buffer) if buffer else None
    return project.views.one(project.editor.pin(project.catalog.find(id), place, text, move=move))


@operation
def unpin(project: Project, id: str, place: Place) -> View:
    """Remove the pin at a place, or with a bare path, every pin in that file."""
    return project.views.one(project.editor.unpin(project.catalog.find(id), place))


@operation
def link(project: Project, id: str, relation: str, target: str) -> View:
    find = project.catalog.find
    return project.views.one(project.editor.link(find(id), relation, find(target)))


@operation
def unlink(project: Project, id: str, relation: str, target: str) -> View:
    return project.views.one(project.editor.unlink(project.catalog.find(id), relation, target))


def _edited(project: Project, before: Entry, after: Entry) -> Edited:
    return Edited(project.views.one(after), after != before)
