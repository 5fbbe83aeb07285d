"""Writing in a real editor: the drafts of the open projects.

Drafts lie in the person's local folder, and one stays there until all of its text is stored. The
file is watched on disk, since an editor may not attach the server to it.
"""

import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import count
from pathlib import Path
from urllib.parse import quote

from lsprotocol import types

from waypost.errors import Notice, WaypostError
from waypost.operations.drafts import title_of
from waypost.operations.maintenance import drafts_folder
from waypost.project import Project
from waypost.text.digests import digest
from waypost_server.lsp.client import Client
from waypost_server.lsp.draft import Draft
from waypost_server.lsp.session import Session
from waypost_server.lsp.subjects import Subject, TaskSubject

_TITLE_LINE = 3
# By then a stored draft is no longer open anywhere: its server was killed before it could clear up.
_LEFT_OVER_SECONDS = 24 * 3600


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
        self._known[file] = Draft.write(session, file, text, subject, has_new_text=not is_blank)
        return self._known[file]

    def edit(self, session: Session, text: str, subject: Subject) -> Draft:
        """The draft of a record or a task whose text this is, or the unfinished one."""
        name = f"record-{subject.key}"
        if isinstance(subject, TaskSubject):  # every branch has its own `default`
            name = f"task-{subject.key}-{digest(repr(subject.target), 3).hex()}"
        file = _folder(session) / f"{quote(name, safe='')}.md"
        if not (file.exists() and self.named(session, file.name).is_unfinished):
            self._known[file] = Draft.write(session, file, text, subject, has_new_text=False)
        return self._known[file]

    def named(self, session: Session, name: str) -> Draft:
        """A draft of this server, or one that an earlier server left."""
        file = _folder(session) / Path(name).name
        if file not in self._known:
            self._known[file] = Draft(session, file)
        self._known[file].session = session  # a branch without `.waypost/` ends the old one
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

    async def store(self, draft: Draft, despite: str | None = None) -> bool:
        """Store a draft, and tell the person how that went."""
        session, unsaved = draft.session, draft.session.unsaved()

        def store(project: Project) -> str | None:
            """The first of two clicks may have stored it while the second waited."""
            return draft.store(project, unsaved, despite) if draft.is_unfinished else None

        try:
            if said := await session.run(store):
                self._client.tell(said)
        except WaypostError as error:
            refusal = error.notice.without_flags
            kept = Notice(f"Not stored yet, but your draft is kept. {refusal.cause}", refusal.hints)
            ways = [draft.way_out] if draft.way_out else []
            self._client.report(session.root, kept, types.MessageType.Error, ways)
        await session.catch_up()
        session.note_change()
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
        """The job that stores saved drafts at exit, for someone who saves and quits in one go.

        A blank one stays, and so does any in an editor that brings its tabs back: either may
        have text that the editor has not saved yet.
        """
        unsaved = session.unsaved()

        def store_all(project: Project) -> None:
            for draft in [draft for draft in self._known.values() if draft.session is session]:
                with suppress(WaypostError, OSError):
                    if draft in self._saved():
                        draft.store(project, unsaved)
                    if title_of(draft.text) and not self._client.autosaves:
                        self.release(draft)

        return store_all

    def _saved(self) -> list[Draft]:
        """An editor that saves by itself says when the person means it."""
        known = () if self._client.autosaves else list(self._known.values())
        return [draft for draft in known if draft.was_saved]


def _folder(session: Session) -> Path:
    return drafts_folder(session.layout, session.layout.worktree_name)
