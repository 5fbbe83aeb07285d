"""Looking after the stores. These work on a damaged one, so they do not refresh it first."""

from contextlib import suppress
from pathlib import Path

from waypost.errors import StoreError
from waypost.maintenance import backup, erase
from waypost.maintenance.archive import Archive
from waypost.maintenance.backup import Restored, restore
from waypost.maintenance.copies import drafts_folder, note_pages
from waypost.maintenance.doctor import Report, diagnose
from waypost.maintenance.erase import Erased
from waypost.maintenance.health import Symptom
from waypost.maintenance.migration import migrate
from waypost.operations.base import operation
from waypost.project import Project

__all__ = [
    "Report",
    "Restored",
    "Symptom",
    "back_up",
    "diagnose",
    "drafts_folder",
    "forget",
    "migrate",
    "note_pages",
    "restore",
]


def back_up(project: Project, file: Path) -> Archive:
    """Save the journal and the cards to a file, and note where it is."""
    with suppress(StoreError):  # a read-only journal can still be backed up
        project.branches.note_renames()
    archive = backup.back_up(project, file)
    backup.remember(project, backup.BACKUPS, file)
    return archive


@operation
def forget(project: Project, id: str) -> Erased:
    """Erase a record from every local store, and say where else it still is."""
    return erase.forget(project, project.catalog.find(id))


def note_site(project: Project, folder: Path) -> None:
    backup.remember(project, backup.SITES, folder)
