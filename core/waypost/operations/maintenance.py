"""Looking after the stores. These work on a damaged one, so they do not refresh it first."""

from contextlib import suppress
from pathlib import Path

from waypost.errors import StoreError
from waypost.maintenance import backup, erase
from waypost.maintenance.archive import Archive
from waypost.maintenance.backup import Restored, restore
from waypost.maintenance.doctor import Report, diagnose
from waypost.maintenance.erase import Forgotten
from waypost.maintenance.health import Symptom
from waypost.maintenance.migration import migrate
from waypost.operations.base import operation
from waypost.project import Project

__all__ = ["Report", "Restored", "Symptom", "back_up", "diagnose", "forget", "migrate", "restore"]


def back_up(project: Project, file: Path) -> Archive:
    """Save the journal and the cards to a file, and note where it is."""
    with suppress(StoreError):  # a read-only journal can still be backed up
        project.branches.note_renames()
    archive = backup.back_up(project, file)
    with suppress(StoreError):
        backup.remember(project, file)
    return archive


@operation
def forget(project: Project, id: str) -> Forgotten:
    """Erase a record from every local store, and say where else it still is."""
    return erase.forget(project, project.catalog.find(id))
