"""Backing up and restoring what cannot be rebuilt."""

import zipfile
from pathlib import Path
from typing import NamedTuple

from waypost import limits
from waypost.errors import InputError, StoreError
from waypost.maintenance.archive import SETTINGS_FILES, Archive, pack, unpack
from waypost.maintenance.doctor import spare_path
from waypost.maintenance.restoring import Plan, owner_of, plan
from waypost.project import Project
from waypost.records.card.files import card_names
from waypost.repo.files import inside, read_regular, writable_path, write_atomically
from waypost.repo.layout import CARDS
from waypost.store import chain
from waypost.store.chain import NewEvent

_BACKUPS = "backups"


class Restored(NamedTuple):
    events: int
    plan: Plan
    saved: list[Path]  # where what was replaced now is


def back_up(project: Project, file: Path) -> Archive:
    """Writers change cards under the journal's lock, so holding it gives one consistent moment."""
    if not file.parent.is_dir():
        raise InputError("no-folder", f"No folder {file.parent}. Create it, or choose another.")
    if file.exists() and not (file.is_file() and _is_replaceable(file)):
        raise InputError("file-exists", f"{file} exists and is not a backup. Choose another name.")
    owner = owner_of(project)
    with project.journal.database.reading() as table:
        for _ in chain.verified(table):
            pass
        events, head, found = list(chain.dump(table)), chain.head(table), chain.stored_format(table)
        archive = Archive(events, head, _files(project.root), found, owner)
    write_atomically(file, pack(archive), mode=0o600)
    return archive


def remember(project: Project, file: Path) -> None:
    """So that `forget` can name the backups that still hold a record."""
    project.journal.append(NewEvent("backup.made", _BACKUPS, {"file": str(file)}, f"backup:{file}"))


def known_backups(project: Project) -> list[Path]:
    made = {Path(event.data["file"]) for event in project.journal.about(_BACKUPS)}
    return sorted(filter(Path.is_file, made | {*project.layout.local.glob("*.zip")}))


def restore(
    project: Project, file: Path, *, reinstate: bool = False, dry_run: bool = False
) -> Restored:
    """Cards made since the backup stay, and records withdrawn since stay withdrawn."""
    archive, current = unpack(file), _files(project.root)
    changes = plan(project, archive, current, reinstate=reinstate)
    targets = {path: writable_path(project.root, path) for path in changes.files}
    if dry_run:
        return Restored(len(archive.events), changes, [])
    saved = [spare_path(project, "before-restore", ".zip")]
    project.layout.local.mkdir(mode=0o700, parents=True, exist_ok=True)
    try:
        earlier = known_backups(project)
        back_up(project, saved[0])
    except StoreError as error:
        if error.code != "store-damaged":
            raise
        earlier = []
        write_atomically(saved[0], pack(Archive([], chain.Head(), current)), mode=0o600)
    # The file itself is kept too: it may be damaged, or have been written to since the backup.
    if project.journal.database.data_file.exists():
        saved.append(spare_path(project, "journal-replaced", ".mdb"))
    project.journal.replace(lambda table: chain.load(table, archive.events), *saved[1:])
    project.branches.reconnect()
    for event in changes.withdrawals:
        project.journal.append(NewEvent(event.type, event.subject, event.data))
    for path, content in changes.files.items():
        write_atomically(targets[path], content)
    for backup in {file, *earlier}:
        remember(project, backup)
    return Restored(len(archive.events), changes, saved)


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
