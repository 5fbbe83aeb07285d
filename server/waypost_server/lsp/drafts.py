"""Recording from an editor that cannot prompt: a pre-filled card that is recorded when saved.

The file is watched on disk, since an editor may not attach the server to it.
"""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from lsprotocol import types

from waypost import limits
from waypost.errors import WaypostError
from waypost.operations import edit
from waypost.operations.add import Created
from waypost.pins.pin import Place
from waypost.project import Project
from waypost.repo.files import read_regular
from waypost_server.lsp.client import Client
from waypost_server.lsp.pages import called, remarks
from waypost_server.lsp.scratch import Page, Scratch
from waypost_server.lsp.session import Session

Create = Callable[[Project, str, str], Created]  # from a title and a body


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
        written, note = edit.read_draft(self._seen or b""), ""
        verb = "Updated" if self._id else "Recorded"
        if self._id is None:
            created = self._create(project, written.title, written.body)
            self._id, note = created.view.record.id, remarks(created)
        places = [pin.place for pin in written.pins]
        view = edit.apply_draft(project, self._id, written, with_pins=places != self._places)
        self._places = places
        return f"{verb} {called(view.record)}. {note}".strip()

    def _read(self) -> bytes | None:
        return read_regular(self._file, limits.CARD_BYTES)


class Drafts:
    def __init__(self, client: Client, scratch: Scratch) -> None:
        self._client = client
        self._scratch = scratch
        self._drafts: list[Draft] = []

    async def open(self, session: Session, kind: str, places: list[Place], create: Create) -> None:
        name = f"new-{kind}-{len(self._drafts) + 1}"
        file = self._scratch.write(session, name, Page(edit.blank_draft(kind, places)))
        self._drafts.append(Draft(session, file, places, create))
        await self._client.show(file, 3, len("title: "))

    async def record_saved(self) -> None:
        for draft in [draft for draft in self._drafts if draft.is_saved]:
            try:
                if said := await draft.session.run(draft.record):
                    self._client.tell(said)
            except WaypostError as error:
                self._client.tell(f"Not recorded. {error.message}", types.MessageType.Error)
            draft.session.notice()

    def last_look(self, session: Session) -> Callable[[Project], None]:
        """The job that records saved drafts at exit, for someone who saves and quits in one go."""

        def record_all(project: Project) -> None:
            for draft in self._drafts:
                if draft.session is session:
                    with suppress(WaypostError):
                        draft.record(project)

        return record_all
