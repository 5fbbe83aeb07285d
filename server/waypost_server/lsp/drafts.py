"""Recording from an editor that cannot prompt: a pre-filled card that is recorded when saved.

The file is watched on disk, since an editor may not attach the server to it.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from lsprotocol import types

from waypost import limits
from waypost.errors import InputError, WaypostError
from waypost.pins.pin import Pin, Place
from waypost.project import Project
from waypost.records.record import Entry, Record
from waypost.repo.files import read_regular
from waypost_server.lsp.client import Editor
from waypost_server.lsp.pages import called
from waypost_server.lsp.scratch import Page, Scratch
from waypost_server.lsp.session import Session

Create = Callable[[Project, str, str], tuple[Entry, str]]  # from a title and a body, with a note

_HINT = "# Write a title here, and the reason under the second ---. Saving records it."
_EDITABLE = ("kind", "title", "body", "tags", "aliases", "scope", "links", "patterns", "errors")


class Draft:
    """The first save makes the record, and later ones edit it."""

    def __init__(self, session: Session, file: Path, places: list[Place], create: Create) -> None:
        self.session = session
        self._file = file
        self._create = create
        self._places = places
        self._seen = self._read()
        self._id: str | None = None

    @property
    def is_saved(self) -> bool:
        return self._read() not in (None, b"", self._seen)

    def record(self, project: Project) -> str | None:
        """Take in what was saved, and say what became of it."""
        if not self.is_saved:
            return None
        self._seen = self._read()
        written, note = _parsed(self._seen or b""), ""
        verb = "Updated" if self._id else "Recorded"
        if self._id is None:
            entry, note = self._create(project, written.title, written.body)
            self._id = entry.record.id
        entry = project.catalog.find(self._id)
        entry = project.recorder.edit(entry, partial(self._edited, project, written))
        self._places = [pin.place for pin in written.pins]
        return f"{verb} {called(entry.record)}. {note}".strip()

    def _edited(self, project: Project, written: Record, record: Record) -> Record:
        pins: tuple[Pin, ...] = record.pins
        if [pin.place for pin in written.pins] != self._places:
            known = {pin.place: pin for pin in pins}
            capture = project.recorder.capture
            pins = tuple(known.get(pin.place) or capture(pin.place) for pin in written.pins)
        return record._replace(pins=pins, **{name: getattr(written, name) for name in _EDITABLE})

    def _read(self) -> bytes | None:
        return read_regular(self._file, limits.CARD_BYTES)


class Drafts:
    def __init__(self, editor: Editor, scratch: Scratch) -> None:
        self._editor = editor
        self._scratch = scratch
        self._drafts: list[Draft] = []

    async def open(self, session: Session, kind: str, places: list[Place], create: Create) -> None:
        from waypost.records.card.frontmatter import scalar

        at = [f"  - {scalar(str(place))}" for place in places]
        lines = ["---", _HINT, "title: ", f"kind: {kind}", *(["at:", *at] if at else []), "---"]
        name = f"new-{kind}-{len(self._drafts) + 1}"
        file = self._scratch.write(session, name, Page("\n".join(lines)))
        self._drafts.append(Draft(session, file, places, create))
        await self._editor.show(file, 3, len("title: "))

    async def record_saved(self) -> None:
        for draft in [draft for draft in self._drafts if draft.is_saved]:
            try:
                if said := await draft.session.run(draft.record):
                    self._editor.tell(said)
            except WaypostError as error:
                self._editor.tell(f"Not recorded. {error.message}", types.MessageType.Error)
            draft.session.notice()

    def last_look(self, session: Session) -> Callable[[Project], None]:
        """For someone who saves and quits in one go."""

        def record_all(project: Project) -> None:
            for draft in self._drafts:
                if draft.session is session:
                    with suppress(WaypostError):
                        draft.record(project)

        return record_all


def _parsed(data: bytes) -> Record:
    from waypost.records.card import reader
    from waypost.records.card.frontmatter import Malformed

    try:
        return reader.read("draft", data).record
    except Malformed as fault:
        raise InputError("invalid-card", f"Line {fault.line}: {fault.message}") from None
