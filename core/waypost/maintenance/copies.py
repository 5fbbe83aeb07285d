"""Copies of people's text outside the stores: recognising a record there, and erasing it."""

import os
import re
import tempfile
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from waypost import limits
from waypost.errors import InputError, StoreError
from waypost.files import read_regular, write_atomically
from waypost.layout import Layout, card_id
from waypost.maintenance.archive import pack, unpack
from waypost.maintenance.merging import record_of
from waypost.project import Project
from waypost.records.index import authority
from waypost.records.write.duplicates import says_the_same
from waypost.sources.distill import draft_from
from waypost.store import chain
from waypost.store.chain import Event
from waypost.store.salvage import blanked
from waypost.text.digests import digest
from waypost.values.record import Record
from waypost.work import state

IN_THEIR_PLACE = "forgotten"
# A shorter title, such as "Rate limits", is also what unrelated notes say.
_DISTINCT_WORDS = 3
_MOST_PHRASES = 200

_PAGES = "pages"


class Traces:
    """Of one record, in every version that it has had."""

    def __init__(self, id: str, versions: Sequence[Record]) -> None:
        self.id = id
        self._versions = list(dict.fromkeys(versions))
        lines = (line.strip() for r in versions for line in (r.title, *r.body.split("\n")))
        distinct = [line for line in dict.fromkeys(lines) if _is_distinct(line)][:_MOST_PHRASES]
        self.titles = [
            title for title in dict.fromkeys(r.title for r in versions) if _is_distinct(title)
        ]
        # An id such as `auth` is also a word, a folder and a branch.
        self.ids = [id] if "-" in id else []
        self._id = "|".join(rf"(?<![\w./-]){re.escape(id)}(?![\w/-]|\.\w)" for id in self.ids)
        self._id += rf"{'|' if self._id else ''}(?<=cards/){re.escape(id)}(?=\.md)"
        phrases = (re.escape(line.rstrip(".")) for line in sorted(distinct, key=len, reverse=True))
        self._words = "|".join([self._id, *(f"(?i:{phrase})" for phrase in phrases)])

    def are_in(self, text: str) -> bool:
        return re.search(self._words, text) is not None

    def removed_from(self, text: str) -> str:
        return re.sub(self._words, f"[{IN_THEIR_PLACE}]", text)

    def is_title(self, text: str) -> bool:
        return any(record.title == text for record in self._versions)

    def is_source(self, text: str) -> bool:
        """Whether the record was distilled from this remark, or would be."""
        drafts = (draft_from(kind, text) for kind in {record.kind for record in self._versions})
        return any(d.id == self.id or says_the_same(d, r) for d in drafts for r in self._versions)

    def cleaned(self, event: Event) -> Event | None:
        """The event without them. Another record keeps its own words, and loses only the id."""
        data = event.data
        if record_of(event) == self.id or (
            event.type == state.NOTE and self.is_source(data["text"])
        ):
            return None
        if event.type.startswith("record."):
            return event._replace(data=_each_text(data, partial(re.sub, self._id, IN_THEIR_PLACE)))
        if event.type == state.CHECKPOINT:
            task = data["task"]
            task = task | {
                k: [t for t in task[k] if not self.is_source(t)] for k in ("decisions", "absorbed")
            }
            data = data | {"task": task}
        is_work = event.type in (state.NOTE, state.CHECKPOINT)
        return event._replace(data=_each_text(data, self.removed_from)) if is_work else event


def _is_distinct(line: str) -> bool:
    is_unspaced = not line.isascii() and " " not in line and len(line) > 2 * _DISTINCT_WORDS
    return is_unspaced or len(re.findall(r"\w+", line)) >= _DISTINCT_WORDS


def _each_text(value: Any, change: Callable[[str], str]) -> Any:
    if isinstance(value, dict):
        return {key: _each_text(item, change) for key, item in value.items()}
    if isinstance(value, list):
        return [_each_text(item, change) for item in value]
    return change(value) if isinstance(value, str) else value


def drafts_folder(layout: Layout, owner: str) -> Path:
    """For a worktree's editors by its name, or for `terminal`."""
    return layout.local.resolve() / "drafts" / owner


def note_pages(layout: Layout, folder: Path) -> Path | None:
    """Note a temporary folder in which pages are written. Returns the note, to remove with it."""
    note = layout.local / _PAGES / digest(os.fsencode(folder), 8).hex()
    with suppress(OSError, StoreError):  # read-only, and then `forget` cannot run either
        layout.make_local()
        write_atomically(note, os.fsencode(folder), sync=False, mode=0o600)
        return note
    return None


def erase_copies(project: Project, traces: Traces) -> None:
    local = project.layout.local
    for file in sorted(filter(Path.is_file, (local / "drafts").rglob("*"))):
        _from_draft(file, traces)
    folders = (Path(os.fsdecode(note.read_bytes())) for note in (local / _PAGES).glob("*"))
    pages = [page for folder in folders for page in folder.glob("*") if page.is_file()]
    # Earlier releases left a cancelled edit in the system's temporary folder.
    edits = Path(tempfile.gettempdir()).glob(f"waypost-*/{traces.id}.md*") if traces.ids else ()
    for file in (*pages, *edits, *local.glob("hook-failure.json")):
        with suppress(FileNotFoundError, PermissionError):  # or it is another user's
            if traces.id in file.name or traces.are_in(_text(file)):
                file.chmod(0o600)
                file.unlink()
    for file in local.glob("before-*.zip"):
        _from_backup(file, traces, project.journal.erasure())
    for file in local.glob("journal-*.mdb"):
        _from_set_aside_journal(file, traces)


def _from_draft(file: Path, traces: Traces) -> None:
    """The record's own goes, with its receipt and swap file. Another loses the words."""
    text = _text(file)
    title = re.search(r"(?m)^title: *[\"']?(.*?)[\"']? *$", text)
    is_receipt = file.suffix == ".stored" and text.partition(" ")[2] == traces.id
    is_named_for_it = re.match(rf"\.?(?:record-)?{re.escape(traces.id)}\.(?:md|stored)", file.name)
    if is_receipt:
        file.with_name(f"{file.stem.removeprefix('.')}.md").unlink(missing_ok=True)
    if is_receipt or is_named_for_it or (title and traces.is_title(title[1])):
        file.unlink(missing_ok=True)
    elif traces.are_in(text) and file.suffix == ".md":
        write_atomically(file, traces.removed_from(text).encode(), mode=0o600)
    elif traces.are_in(text):
        file.unlink()


def _from_backup(file: Path, traces: Traces, erasure: Event) -> None:
    with suppress(InputError):  # nothing can be read from it
        archive = unpack(file)
        chain.rewrite(table := archive.table(), traces.cleaned, erasure)
        files = {path: data for path, data in archive.files.items() if card_id(path) != traces.id}
        cleaned = archive._replace(
            events=list(chain.dump(table)), head=chain.head(table), files=files
        )
        write_atomically(file, pack(cleaned), mode=0o600)


def _from_set_aside_journal(file: Path, traces: Traces) -> None:
    """It may be damaged, so it is searched as bytes, and whole events are blanked."""

    def has_it(payload: bytes) -> bool:
        text = payload.decode(errors="replace").replace("\\n", "\n").replace('\\"', '"')
        return f'"{authority.subject(traces.id)}"' in text or traces.are_in(text)

    write_atomically(file, blanked(file.read_bytes(), has_it), mode=0o600)


def _text(file: Path) -> str:
    return (read_regular(file, limits.SOURCE_BYTES) or b"").decode(errors="replace")
