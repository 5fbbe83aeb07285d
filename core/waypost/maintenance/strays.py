"""Taking in a second journal, which one repository came to have in another folder."""

from pathlib import Path

from waypost.maintenance.forgotten import Forgotten
from waypost.maintenance.merging import lacking
from waypost.project import Project
from waypost.repo.files import write_atomically
from waypost.store import chain
from waypost.store.journal import JournalDatabase
from waypost.store.salvage import Salvaged, salvage


def take_in(project: Project, folder: Path, keep_as: Path) -> Salvaged:
    """Append the events that this journal lacks, and set the other one aside."""
    seal = project.layout._replace(local=folder).journal_seal
    stray = JournalDatabase(folder / "journal", project.lock_timeout, seal=seal)
    forgotten = Forgotten(project.layout)
    with stray.alone():
        data = stray.data_file.read_bytes()
        events, lost = salvage(data, stray.sealed_head)
        theirs = [event for event in events if not forgotten.has_event(event)]
        with project.journal.database.writing() as table:
            new = lacking(list(project.journal.after()), theirs, project.branches)
            for event in new:
                chain.append(table, event)
        write_atomically(keep_as, data, mode=0o600)
    stray.discard()
    project.stray_journals.remove(folder)
    project.branches.reconnect()
    return Salvaged(new, lost)
