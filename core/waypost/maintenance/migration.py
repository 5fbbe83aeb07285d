"""Bringing the journal up to this version's format. An index needs none: it is rebuilt."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple

from waypost.errors import StoreError
from waypost.maintenance.backup import back_up
from waypost.maintenance.doctor import spare_path
from waypost.project import Project
from waypost.store import chain
from waypost.store.table import Table

Step = Callable[[Table], None]

# By the format that each step leaves behind. Format 1 is the first, so there is none yet.
STEPS: Mapping[int, Step] = {}


class Migration(NamedTuple):
    found: int
    current: int
    backup: Path | None = None


def migrate(project: Project, *, dry_run: bool, steps: Mapping[int, Step] = STEPS) -> Migration:
    """Backs up first, then takes every step in one transaction."""
    with project.journal.database.reading() as table:
        chain.head(table)  # refuses a newer format
        found = chain.stored_format(table)
    needed = range(found, chain.FORMAT)
    if any(number not in steps for number in needed):
        message = f"The journal claims format {found}, which no Waypost has written."
        raise StoreError("store-damaged", f"{message} Run `waypost restore FILE`.")
    if dry_run or not needed:
        return Migration(found, chain.FORMAT)
    backup = spare_path(project, "before-migration", ".zip")
    back_up(project, backup)
    with project.journal.database.writing() as table:
        for number in needed:
            steps[number](table)
        table.put(chain.FORMAT_KEY, b"%d" % chain.FORMAT)
    return Migration(found, chain.FORMAT, backup)
