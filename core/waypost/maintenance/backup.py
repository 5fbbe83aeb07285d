"""Backing up and restoring what cannot be rebuilt."""

import json
import zipfile
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from waypost import limits
from waypost.errors import InputError, StoreError
from waypost.files import inside, read_regular, writable_path, write_atomically
from waypost.layout import CARDS, card_id
from waypost.maintenance.archive import SETTINGS_FILES, Archive, pack, unpack
from waypost.maintenance.doctor import mend_journal, spare_path
from waypost.maintenance.forgotten import Forgotten
from waypost.maintenance.merging import record_of
from waypost.maintenance.restoring import Plan, Restoring, owner_of
from waypost.project import Project
from waypost.records.card.files import card_names
from waypost.store import chain
from waypost.store.chain import Event, JournalDamaged, NewEvent

BACKUPS, SITES = "backups", "sites"  # the journal's subjects for copies that `forget` cannot reach


class Restored(NamedTuple):
    plan: Plan
    saved: list[Path]  # how things were before; empty in a dry run
    repairs: list[str]  # of a damaged journal, from which all that is sound was kept

    def to_json(self) -> dict[str, Any]:
        return {
            "events": len(self.plan.events),
            "forgotten": self.plan.forgotten,
            "files": list(self.plan.files),
            "overwritten": self.plan.overwritten,
            "withdrawn": self.plan.withdrawn,
            "saved": [str(file) for file in self.saved],
        }


def back_up(project: Project, file: Path) -> Archive:
    """Writers change cards under the journal's lock, so holding it gives one consistent moment."""
    if not file.parent.is_dir():
        raise InputError("no-folder", f"No folder {file.parent}.", "Create it, or choose another.")
    if file.exists() and not (file.is_file() and _is_replaceable(file)):
        raise InputError(
            "file-exists", f"{file} exists and is not a backup.", "Choose another name."
        )
    owner = owner_of(project)
    with project.journal.database.reading() as table:
        for _ in chain.verified(table):
            pass
        events, head, found = list(chain.dump(table)), chain.head(table), chain.stored_format(table)
        archive = Archive(events, head, _files(project.root), found, owner)
    write_atomically(file, pack(archive), mode=0o600)
    return archive


def remember(project: Project, subject: str, copy: Path) -> None:
    """So that `forget` can name the backups and sites that still hold a record."""
    kind = subject.removesuffix("s")
    with suppress(StoreError):
        project.journal.append(
            NewEvent(f"{kind}.made", subject, {"file": str(copy)}, f"{kind}:{copy}")
        )


def remembered(project: Project, subject: str) -> list[Path]:
    copies = {Path(event.data["file"]) for event in project.journal.about(subject)}
    return sorted(filter(Path.exists, copies))


def restore(
    project: Project, file: Path, *, reinstate: bool = False, dry_run: bool = False
) -> Restored:
    """Add what the backup has to what is here."""
    archive = unpack(file)
    if dry_run:
        return Restored(_plan(project, archive, reinstate=reinstate), [], [])
    project.layout.claim_local()
    repairs = mend_journal(project)
    saved = spare_path(project, "before-restore", ".zip")
    back_up(project, saved)
    with project.journal.database.writing() as table:
        plan = _plan(project, archive, reinstate=reinstate)
        targets = {path: writable_path(project.root, path) for path in plan.files}
        for event in plan.events:
            chain.append(table, event)
        for path, content in plan.files.items():
            write_atomically(targets[path], content)
    if reinstate:
        ids = filter(None, (*map(record_of, plan.events), *map(card_id, plan.files)))
        Forgotten(project.layout).remove(ids, plan.events)
    project.branches.reconnect()
    remember(project, BACKUPS, file)
    return Restored(plan, [saved], repairs)


def _plan(project: Project, archive: Archive, *, reinstate: bool) -> Plan:
    ours: list[Event] = []
    emptied: set[str] = set()
    with suppress(JournalDamaged), project.journal.database.reading() as table:  # in a dry run
        ours = list(chain.verified(table))
        emptied = {json.loads(e)["digest"] for e, payload in chain.dump(table) if payload is None}
    envelopes = (json.loads(envelope) for envelope, _ in archive.events)
    erased = {envelope["seq"] for envelope in envelopes if envelope["digest"] in emptied}
    return Restoring(project, archive, ours, _files(project.root)).plan(erased, reinstate=reinstate)


def _files(root: Path) -> dict[str, bytes]:
    paths = [*SETTINGS_FILES, *(f"{CARDS}/{name}" for name in card_names(root))]
    real = (path for path in paths if inside(root, path) == root / path)
    read = {path: read_regular(root / path, limits.IMPORT_BYTES) for path in real}
    return {path: content for path, content in read.items() if content is not None}


def _is_replaceable(file: Path) -> bool:
    if not zipfile.is_zipfile(file):
        return file.stat().st_size == 0
    try:
        unpack(file)
    except InputError:
        return False
    return True
