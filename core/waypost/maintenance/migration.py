"""Bringing the journal and the cards up to this version. An index is simply rebuilt."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple

from waypost.errors import StoreError
from waypost.maintenance.backup import back_up
from waypost.maintenance.doctor import spare_path
from waypost.maintenance.legacy_pins import renew, renewals
from waypost.maintenance.legacy_text import conversions
from waypost.project import Project
from waypost.repo.files import writable_path, write_atomically
from waypost.store import chain
from waypost.store.table import Table

Step = Callable[[Table], None]

# By the format that each step leaves behind. Format 1 is the first, so there is none yet.
STEPS: Mapping[int, Step] = {}


class Migration(NamedTuple):
    found: int
    current: int
    backup: Path | None = None
    cards: tuple[str, ...] = ()  # those that are converted to UTF-8
    left: tuple[str, ...] = ()  # why each other card that is not valid text is not
    repinned: tuple[str, ...] = ()  # records whose pins are captured again


def migrate(project: Project, *, dry_run: bool, steps: Mapping[int, Step] = STEPS) -> Migration:
    """Backs up first, then takes every step in one transaction."""
    with project.journal.database.reading() as table:
        chain.head(table)  # refuses a newer format
        found = chain.stored_format(table)
    needed = range(found, chain.FORMAT)
    if any(number not in steps for number in needed):
        message = f"The journal claims format {found}, which no Waypost has written."
        raise StoreError("store-damaged", f"{message} Run `waypost restore FILE`.")
    cards, left = conversions(project.root)
    project.refresh(sweep=True)
    entries = (entry for entry in project.catalog.all() if entry.active)
    pins = renewals(project, project.views.of(e for e in entries if e.path not in left))
    ids = tuple(entry.record.id for entry in pins)
    planned = Migration(found, chain.FORMAT, None, tuple(cards), tuple(left.values()), ids)
    if dry_run or not (needed or cards or pins):
        return planned
    project.layout.local.mkdir(mode=0o700, parents=True, exist_ok=True)
    backup = spare_path(project, "before-migration", ".zip")
    back_up(project, backup)
    with project.journal.database.writing() as table:
        for number in needed:
            steps[number](table)
        table.put(chain.FORMAT_KEY, b"%d" % chain.FORMAT)
        for path, content in cards.items():
            write_atomically(writable_path(project.root, path), content)
    for entry, places in pins.items():
        renew(project, entry, places)
    return planned._replace(backup=backup)
