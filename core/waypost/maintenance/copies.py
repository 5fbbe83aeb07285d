"""Copies of people's text that lie outside the stores, and erasing a record from them."""

import os
import re
import tempfile
from contextlib import suppress
from pathlib import Path

from waypost import limits
from waypost.errors import InputError, StoreError
from waypost.maintenance.archive import pack, unpack
from waypost.maintenance.traces import Traces
from waypost.project import Project
from waypost.records.index import authority
from waypost.repo.digests import digest
from waypost.repo.files import read_regular, write_atomically
from waypost.repo.layout import Layout, card_id
from waypost.store import chain
from waypost.store.chain import Event
from waypost.store.salvage import blanked

_PAGES = "pages"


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
