"""Taking in a second journal, which one repository came to have in another folder."""

from pathlib import Path

from waypost.project import Project
from waypost.records.index.authority import SAVED
from waypost.repo.files import write_atomically
from waypost.store import chain
from waypost.store.chain import Event
from waypost.store.journal import JournalDatabase
from waypost.store.salvage import Salvaged, salvage


def take_in(project: Project, folder: Path, keep_as: Path) -> Salvaged:
    """Append the events that this journal lacks, and set the other one aside."""
    stray = JournalDatabase(folder / "journal", project.lock_timeout)
    with stray.alone():
        data = stray.data_file.read_bytes()
        events, lost = salvage(data, stray.sealed_head)
        with project.journal.database.writing() as table:
            new = _lacking(events, list(project.journal.after()))
            for event in new:
                chain.append(table, event)
        write_atomically(keep_as, data, mode=0o600)
    stray.discard()
    project.stray_journals.remove(folder)
    return Salvaged(new, lost)


def _lacking(theirs: list[Event], ours: list[Event]) -> list[Event]:
    """The last event of a record is its state, so an older one must not come after ours."""
    keys = {event.key for event in ours if event.key}
    known = {repr(event._replace(seq=0)) for event in ours}
    changed = {event.subject: event.time for event in ours if event.type == SAVED}
    return [
        event
        for event in theirs
        if event.key not in keys
        and repr(event._replace(seq=0)) not in known
        and event.time >= changed.get(event.subject, "")
    ]
