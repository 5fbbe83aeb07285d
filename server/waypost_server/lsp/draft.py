"""One draft: a file whose saving stores a record or a task, and what lies beside it.

`.NAME.stored` has the digest of the text last stored. `.NAME.target` has the branch, the task and
the code that the draft was opened on, so that any later server stores it there or nowhere.
"""

import re
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from urllib.parse import unquote

from attrs import frozen
from cattrs import BaseValidationError
from cattrs.cols import (
    is_namedtuple,
    namedtuple_dict_structure_factory,
    namedtuple_dict_unstructure_factory,
)
from cattrs.preconf.json import make_converter

from waypost import limits
from waypost.errors import InputError
from waypost.files import read_regular, stamp, write_atomically
from waypost.operations import targets
from waypost.operations.drafts import title_of
from waypost.operations.recording import Unsaved
from waypost.project import Project
from waypost.text.source import decode, decode_exactly
from waypost_server.lsp.offers import Offer
from waypost_server.lsp.session import Session
from waypost_server.lsp.subjects import RecordSubject, Subject, TaskSubject

_json = make_converter()
_json.register_structure_hook_factory(is_namedtuple, namedtuple_dict_structure_factory)
_json.register_unstructure_hook_factory(is_namedtuple, namedtuple_dict_unstructure_factory)


@frozen
class _Remembered:
    record: RecordSubject | None = None
    task: TaskSubject | None = None
    seen: str | None = None  # the digest of the subject's text, when it was last read or written


class Draft:
    def __init__(self, session: Session, file: Path) -> None:
        self.session = session
        self.file = file
        self.way_out: Offer | None = None  # from the last refusal, if its target had gone
        self._receipt = file.with_name(f".{file.stem}.stored")
        self._target = file.with_name(f".{file.stem}.target")
        self._stamp = stamp(file)

    @classmethod
    def write(
        cls, session: Session, file: Path, text: str, subject: Subject, *, has_new_text: bool
    ) -> "Draft":
        session.layout.hide_local()
        session.layout.make_local()
        data = text.encode(errors="replace")
        write_atomically(file, data, mode=0o600)
        draft = cls(session, file)
        draft._remember(subject, text if subject.key and not has_new_text else None)
        draft._note_as_stored(b"" if has_new_text else data, subject)
        return draft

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

    def store(self, project: Project, unsaved: Unsaved, despite: str | None = None) -> str:
        """Take in the file, and say what became of it. `despite` is an earlier refusal's code."""
        self._stamp, data, self.way_out = stamp(self.file), self._read(), None
        subject, seen = self._recalled()
        if despite:
            subject.let_go(project, despite, self._here(), unsaved)
        try:
            targets.require(project, subject.target)
            said = self._save(project, subject, seen, decode_exactly(data, "The draft"), unsaved)
        except InputError as error:
            self.way_out = self._way_out(subject, error.code)
            raise
        self._note_as_stored(data, subject)
        return said

    def remove(self) -> None:
        for file in (self.file, self._receipt, self._target):
            file.unlink(missing_ok=True)

    def _save(
        self, project: Project, subject: Subject, seen: str | None, text: str, unsaved: Unsaved
    ) -> str:
        try:
            if subject.key and seen not in (None, _digest(subject.text(project))):
                advice = "Save again to put your text in its place."
                raise InputError("conflict", "It has changed since this draft was opened.", advice)
            return subject.save(project, text, unsaved)
        finally:
            self._remember(subject, subject.text(project))

    def _way_out(self, subject: Subject, code: str) -> Offer | None:
        branch = self._here().branch
        if isinstance(subject, TaskSubject):
            label = f"Start it as a new task on {branch}"
        else:
            label = (
                "Pin its file instead" if code == targets.CODE_GONE else f"Record it on {branch}"
            )
        given = {"uri": self.file.as_uri(), "despite": code, "branch": branch}
        has_gone = code in (targets.OTHER_BRANCH, targets.TASK_GONE, targets.CODE_GONE)
        return Offer(label, "internal.storeDraft", given) if has_gone else None

    def _here(self) -> targets.Target:
        return targets.Target(targets.current_branch(self.session.layout))

    def _remember(self, subject: Subject, stored: str | None) -> None:
        if isinstance(subject, TaskSubject):
            remembered = _Remembered(task=subject, seen=_digest(stored))
        else:
            remembered = _Remembered(record=subject, seen=_digest(stored))
        write_atomically(self._target, _json.dumps(remembered).encode(), mode=0o600)

    def _recalled(self) -> tuple[Subject, str | None]:
        """A draft without a target has only its own words. As a task, it is a new one."""
        with suppress(BaseValidationError, ValueError):
            found = _json.loads(read_regular(self._target, limits.SOURCE_BYTES) or b"", _Remembered)
            if subject := found.record or found.task:
                return subject, found.seen
        here = self._here()
        if re.match("task-|new-checklist-", self.file.stem):
            return TaskSubject(here), None
        what, _, id = unquote(self.file.stem).partition("-")
        return RecordSubject(
            here, id if what == "record" else self._read_receipt()[1] or None
        ), None

    def _note_as_stored(self, data: bytes, subject: Subject) -> None:
        receipt = f"{sha256(data).hexdigest()} {subject.key or ''}"
        write_atomically(self._receipt, receipt.encode(), sync=False, mode=0o600)

    def _read_receipt(self) -> tuple[str, str]:
        text = decode(read_regular(self._receipt, limits.NOTE_CHARS) or b"") or ""
        return text.partition(" ")[::2]

    def _read(self) -> bytes:
        return read_regular(self.file, limits.SOURCE_BYTES) or b""


def _digest(text: str | None) -> str | None:
    return text and sha256(text.encode(errors="replace")).hexdigest()
