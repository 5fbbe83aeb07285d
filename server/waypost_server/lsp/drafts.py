"""Writing in a real editor: a draft is a file, and saving it stores a record or a task.

Drafts lie in the person's local folder, and one stays there until all of its text is stored. Its
name says what it is for, so a later server can take it up. The file is watched on disk, since an
editor may not attach the server to it.
"""

import re
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from hashlib import sha256
from itertools import count
from pathlib import Path
from urllib.parse import quote, unquote

from lsprotocol import types

from waypost import limits
from waypost.errors import InputError, WaypostError
from waypost.files import read_regular, stamp, write_atomically
from waypost.operations.drafts import title_of
from waypost.operations.maintenance import drafts_folder
from waypost.project import Project
from waypost.text.source import decode, decode_exactly
from waypost_server.lsp.client import Client
from waypost_server.lsp.offers import Offer
from waypost_server.lsp.session import Session
from waypost_server.lsp.subjects import RecordSubject, Subject, TaskSubject

_TITLE_LINE = 3
# By then a stored draft is no longer open anywhere: its server was killed before it could clear up.
_LEFT_OVER_SECONDS = 24 * 3600


class Draft:
    """Beside its file lies a receipt: the digest of the text last stored, and what it went into."""

    def __init__(self, session: Session, file: Path, subject: Subject | None = None) -> None:
        self.session = session
        self.file = file
        self._receipt = file.with_name(f".{file.stem}.stored")
        self.subject = subject or _subject_of(file, self._read_receipt()[1])
        self.stored: str | None = None  # the subject's text, when it was last read or written
        self._stamp = stamp(file)

    @property
    def text(self) -> str:
        return decode(self._read()) or ""

    @property
    def is_unfinished(self) -> bool:
        data = self._read()
        return bool(data) and sha256(data).hexdigest() != self._read_receipt()[0]

    @property
    def was_saved(self) -> bool:
        """Since the last attempt to store it."""
        return stamp(self.file) != self._stamp and self.is_unfinished

    @property
    def title(self) -> str:
        return title_of(self.text) or self.file.stem

    @property
    def opening(self) -> Offer:
        return Offer("Continue writing", "internal.openDraft", {"name": self.file.name})

    @property
    def discarding(self) -> Offer:
        return Offer("Discard", "internal.discardDraft", {"name": self.file.name})

    def store(self, project: Project) -> str:
        """Take in the file, and say what became of it."""
        self._stamp, data = stamp(self.file), self._read()
        before, self.stored = self.stored, self.subject.text(project)
        if before not in (None, self.stored):
            advice = "Save again to put your text in its place."
            raise InputError("conflict", "It has changed since this draft was opened.", advice)
        try:
            said = self.subject.save(project, decode_exactly(data, "The draft"))
        finally:
            self.stored = self.subject.text(project)
        self.note_as_stored(data)
        return said

    def note_as_stored(self, data: bytes) -> None:
        receipt = f"{sha256(data).hexdigest()} {self.subject.key or ''}"
        write_atomically(self._receipt, receipt.encode(), sync=False, mode=0o600)

    def remove(self) -> None:
        self.file.unlink(missing_ok=True)
        self._receipt.unlink(missing_ok=True)

    def _read_receipt(self) -> tuple[str, str]:
        text = decode(read_regular(self._receipt, limits.NOTE_CHARS) or b"") or ""
        return text.partition(" ")[::2]

    def _read(self) -> bytes:
        return read_regular(self.file, limits.SOURCE_BYTES) or b""


class Drafts:
    def __init__(self, client: Client) -> None:
        self._client = client
        self._known: dict[Path, Draft] = {}

    def start(
        self, session: Session, what: str, text: str, subject: Subject, *, is_blank: bool = True
    ) -> Draft:
        """The draft of something new. Its file's name is `new-WHAT-N.md`."""
        files = (_folder(session) / f"new-{what}-{number}.md" for number in count(1))
        file = next(file for file in files if not file.exists() and file not in self._known)
        return self._write(session, file, text, subject, has_new_text=not is_blank)

    async def edit(self, session: Session, what: str, key: str) -> Draft:
        """The draft of a `record` by its id or a `task` by its context, or the unfinished one."""
        file = _folder(session) / f"{what}-{quote(key, safe='')}.md"
        if file.exists() and (draft := self.named(session, file.name)).is_unfinished:
            return draft
        subject = _subject_of(file, key)
        if (text := await session.run(subject.text)) is None:
            raise InputError("unknown-id", f'There is no open {what} "{key}" to edit.')
        draft = self._write(session, file, text, subject, has_new_text=False)
        draft.stored = text
        return draft

    def named(self, session: Session, name: str) -> Draft:
        """A draft of this server, or one that an earlier server left."""
        file = _folder(session) / Path(name).name
        if file not in self._known:
            self._known[file] = Draft(session, file)
        return self._known[file]

    def at(self, file: Path | None, sessions: Iterable[Session]) -> Draft | None:
        owner = next((s for s in sessions if file and file.parent == _folder(s)), None)
        return self.named(owner, file.name) if owner and file else None

    def unfinished(self, session: Session) -> list[Draft]:
        found = []
        for file in sorted(_folder(session).glob("*.md")):
            draft = Draft(session, file)
            with suppress(OSError):  # another server may be clearing up too
                if draft.is_unfinished:
                    found.append(draft)
                elif time.time() - file.stat().st_mtime > _LEFT_OVER_SECONDS:
                    draft.remove()
        return found

    async def show(self, draft: Draft) -> None:
        lines = [*draft.text.split("\n"), "", "", ""]
        # Someone who has a title goes on to the text below it.
        line = len(lines) - 4 if title_of(draft.text) else _TITLE_LINE
        column = len(lines[line - 1])
        await self._client.show_draft(draft.session.root, draft.file, line, column)

    async def store(self, draft: Draft) -> bool:
        """Store a draft, and tell the person how that went."""
        try:
            self._client.tell(await draft.session.run(draft.store))
        except WaypostError as error:
            message = f"Not stored yet. {error.notice.without_flags} Your draft is kept."
            self._client.tell(message, types.MessageType.Error)
        await draft.session.catch_up()
        draft.session.note_change()
        return not draft.is_unfinished

    async def store_saved(self) -> None:
        for draft in self._saved():
            await self.store(draft)

    def release(self, draft: Draft, *, discard: bool = False) -> None:
        """The draft is closed. Its file goes, unless it has text that is stored nowhere else."""
        if discard or not draft.is_unfinished:
            self._known.pop(draft.file, None)
            draft.remove()

    def last_look(self, session: Session) -> Callable[[Project], None]:
        """The job that stores saved drafts at exit, for someone who saves and quits in one go."""

        def store_all(project: Project) -> None:
            for draft in [draft for draft in self._known.values() if draft.session is session]:
                with suppress(WaypostError, OSError):
                    if draft in self._saved():
                        draft.store(project)
                    self.release(draft)

        return store_all

    def _saved(self) -> list[Draft]:
        """An editor that saves by itself says when the person means it."""
        known = () if self._client.autosaves else list(self._known.values())
        return [draft for draft in known if draft.was_saved]

    def _write(
        self, session: Session, file: Path, text: str, subject: Subject, *, has_new_text: bool
    ) -> Draft:
        session.layout.hide_local()
        session.layout.make_local()
        data = text.encode(errors="replace")
        write_atomically(file, data, mode=0o600)
        draft = self._known[file] = Draft(session, file, subject)
        draft.note_as_stored(b"" if has_new_text else data)
        return draft


def _folder(session: Session) -> Path:
    return drafts_folder(session.layout, session.layout.worktree_name)


def _subject_of(file: Path, key: str) -> Subject:
    """From the file's name. The draft of something new has a key once it has been stored."""
    what, _, named = unquote(file.stem).partition("-")
    key = named if what in ("record", "task") else key
    is_a_task = what == "task" or re.fullmatch(r"new-checklist-\d+", file.stem)
    return TaskSubject(key or None) if is_a_task else RecordSubject(key or None)
