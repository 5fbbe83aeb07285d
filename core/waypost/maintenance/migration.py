"""Bringing what an earlier release stored up to this version. An index is simply rebuilt."""

from pathlib import Path
from typing import Any, NamedTuple

from waypost.files import writable_path, write_atomically
from waypost.layout import FORMAT, FORMAT_TEXT
from waypost.maintenance.backup import back_up
from waypost.maintenance.doctor import spare_path
from waypost.maintenance.legacy import conversions, crowded_cards, renew, renewals
from waypost.project import Project
from waypost.repo.git.sparse import left_out_file
from waypost.store import chain


class Migration(NamedTuple):
    format: int  # the journal's
    backup: Path | None
    cards: tuple[str, ...]  # those that are converted to UTF-8
    left: tuple[str, ...]  # why each other card that is not valid text is not
    repinned: tuple[str, ...]  # records whose pins are captured again
    spaced: tuple[str, ...]  # cards that gain a line between the pins of different files
    created: tuple[str, ...]

    def to_json(self) -> dict[str, Any]:
        lists = {name: getattr(self, name) for name in ("cards", "repinned", "spaced", "created")}
        backup = self.backup and str(self.backup)
        return {"from": self.format, "to": self.format, "backup": backup, **lists}


def migrate(project: Project, *, dry_run: bool) -> Migration:
    """It backs up first."""
    project.journal.head()  # refuses a newer format
    cards, left = conversions(project.root)
    project.refresh(sweep=True)
    entries = [e for e in project.catalog.all() if e.active and e.path not in left]
    pins = renewals(project, project.views.of(entries))
    respaced = crowded_cards(project, entries)
    has_format = project.tree.exists(FORMAT) or left_out_file(project.root, FORMAT) is not None
    created = {} if has_format else {FORMAT: FORMAT_TEXT.encode()}
    ids = tuple(entry.record.id for entry in pins)
    planned = Migration(
        chain.FORMAT, None, tuple(cards), tuple(left.values()), ids, tuple(respaced), tuple(created)
    )
    if dry_run or not (cards or pins or respaced or created):
        return planned
    project.layout.claim_local()
    backup = spare_path(project, "before-migration", ".zip")
    back_up(project, backup)
    with project.journal.writing():
        for path, content in (cards | respaced | created).items():
            write_atomically(writable_path(project.root, path), content)
    for entry, places in pins.items():
        renew(project, entry, places)
    return planned._replace(backup=backup)
