"""Check the local stores, and repair them. It never changes a card or a status."""

import shutil
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from waypost.errors import StoreError
from waypost.maintenance import health
from waypost.maintenance.health import Symptom
from waypost.plural import count
from waypost.project import Project
from waypost.records.counts import Counts, count_records
from waypost.repo.layout import CARDS
from waypost.store import chain, probe
from waypost.store.database import Database
from waypost.store.seal import MISSING, TRUNCATED
from waypost.store.table import Table

_ABANDONED_SECONDS = 600


class Report(NamedTuple):
    events: int
    counts: Counts | None  # None when a damaged store kept the records from being examined
    symptoms: list[Symptom]
    repairs: list[str]

    @property
    def healthy(self) -> bool:
        return not any(symptom.fails for symptom in self.symptoms)


def diagnose(project: Project, *, fix: bool = False, rebuild: bool = False) -> Report:
    """The stores are read in child processes first, and here only if those survive."""
    repairs, symptoms = [], []
    events, fault = _check_journal(project)
    if fault and fix:
        repairs.append(_salvage(project))
        events, fault = _check_journal(project)
    if fault:
        advice = "Run `waypost restore FILE` if you have a backup, or else `waypost doctor --fix`."
        message = f"The journal is damaged: {fault}. {advice}"
        return Report(events, None, [Symptom("journal-damaged", message, fails=True)], repairs)
    project.journal.head()  # refuses a newer format
    sound = not (rebuild or repairs) and _index_is_sound(project)
    if not sound and (fix or rebuild):
        discard_derived(project)
        repairs.append("Rebuilt the index from the cards and the journal.")
    elif not sound:
        message = "The index is damaged. Run `waypost doctor --rebuild`; nothing is lost."
        return Report(events, None, [Symptom("index-damaged", message, fails=True)], repairs)
    if fix:
        repairs += _remove_leftovers(project.root / CARDS)
    symptoms += health.examine(project)
    symptoms += [Symptom("degraded", why, fails=True) for why in project.catalog.degraded]
    return Report(events, count_records(project.catalog, project.views), symptoms, repairs)


def discard_derived(project: Project, *, every_worktree: bool = False) -> None:
    own = f"{project.layout.worktree_name}."
    folders = project.layout.derived.glob("*")
    for folder in [f for f in folders if f.is_dir() and (every_worktree or f.name.startswith(own))]:
        Database(folder, project.lock_timeout).discard()
        shutil.rmtree(folder, ignore_errors=True)


def spare_path(project: Project, name: str, suffix: str) -> Path:
    """An unused path among the local stores, for something that is set aside."""
    moment = time.strftime("%Y%m%d-%H%M%S")
    paths = (project.layout.local / f"{name}-{moment}-{n}{suffix}" for n in range(1, 10_000))
    return next(path for path in paths if not path.exists())


def _check_journal(project: Project) -> probe.Verdict:
    database = project.journal.database
    try:
        with database.alone():
            return _probed(database)
    except StoreError as error:
        if error.code != "store-read-only":
            raise
        return _probed(database)


def _probed(database: Database) -> probe.Verdict:
    cause = database.seal.broken()
    if not database.data_file.exists():
        return probe.Verdict(0, "its file was deleted" if cause == MISSING else None)
    verdict = probe.probe(database.data_file, database.seal.note)
    if cause == TRUNCATED:
        return verdict._replace(fault=f"its file was truncated; {verdict.fault or 'it is short'}")
    return verdict


def _salvage(project: Project) -> str:
    database = project.journal.database
    written = int("0" + database.seal.note.partition(" ")[0])
    kept = spare_path(project, "journal-damaged", ".mdb") if database.data_file.exists() else None
    events = probe.salvage(database.data_file, written) if kept else []

    def fill(table: Table) -> None:
        for event in events:
            if event.type != chain.ERASED:  # it lists numbers of the old chain
                chain.append(table, event)

    project.journal.replace(fill, keep_as=kept)
    if kept is None:
        return "Started an empty journal. Cards are intact; candidates and work state are gone."
    saved = f"Salvaged {count(len(events), 'event')}" + (f" of {written:,}" if written else "")
    return f"{saved} into a new journal. The damaged one is kept as {kept}."


def _index_is_sound(project: Project) -> bool:
    return probe.run_child("waypost.maintenance.index_probe", str(project.root)).returncode == 0


def _remove_leftovers(cards: Path) -> list[str]:
    """A killed writer leaves its unfinished temporary file, and never half a card."""
    removed = 0
    for file in cards.glob(".*.tmp") if not cards.is_symlink() else ():
        with suppress(OSError):
            if time.time() - file.lstat().st_mtime > _ABANDONED_SECONDS:
                file.unlink()
                removed += 1
    return [f"Removed {count(removed, 'unfinished temporary file')}."] if removed else []
