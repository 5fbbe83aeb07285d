"""Check the local stores, and repair them. It never changes a card or a status."""

import re
import time
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from waypost.errors import StoreError
from waypost.files import write_atomically
from waypost.layout import CARDS
from waypost.maintenance.forgotten import Forgotten
from waypost.maintenance.health import Symptom, examine, examine_surroundings
from waypost.maintenance.merging import lacking
from waypost.plural import count
from waypost.project import Project
from waypost.records.index.authority import SAVED
from waypost.records.review import count_records
from waypost.store import chain, probe
from waypost.store.database import Database
from waypost.store.journal import JournalDatabase, stray_warning
from waypost.store.salvage import Lost, Salvaged, salvage
from waypost.store.seal import MISSING, TRUNCATED
from waypost.store.table import Table
from waypost.values.review import Counts
from waypost.work import state

_ABANDONED_SECONDS = 600
_NAMED_LOSSES = 20
_KINDS_OF_EVENT = {
    SAVED: "a change to a record",
    state.CHECKPOINT: "a checkpoint",
    state.NOTE: "a note",
    state.RESOLVED: "that a note was resolved",
}


class Report(NamedTuple):
    events: int
    counts: Counts | None  # None when a damaged store kept the records from being examined
    symptoms: list[Symptom]
    repairs: list[str]

    @property
    def healthy(self) -> bool:
        return not any(symptom.fails for symptom in self.symptoms)

    def to_json(self) -> dict[str, Any]:
        return {
            "healthy": self.healthy,
            "events": self.events,
            "counts": self.counts and self.counts.to_json(),
            "findings": [symptom._asdict() for symptom in self.symptoms],
            "repairs": self.repairs,
        }


def diagnose(project: Project, *, fix: bool = False, rebuild: bool = False) -> Report:
    """The stores are read in child processes first, and here only if those survive."""
    repairs, symptoms = mend_journal(project) if fix else [], []
    events, fault, _ = _check_journal(project)
    if fault:
        advice = "Run `waypost restore FILE` if you have a backup, or else `waypost doctor --fix`."
        message = f"The journal is damaged: {fault}. {advice}"
        return Report(events, None, [Symptom("journal-damaged", message, fails=True)], repairs)
    project.journal.head()  # refuses a newer format
    if fix:
        repairs += [
            said for folder in [*project.stray_journals] for said in _take_in(project, folder)
        ]
    symptoms += [Symptom("stray-journal", stray_warning(f), True) for f in project.stray_journals]
    sound = not (rebuild or repairs) and _index_is_sound(project)
    if not sound and (fix or rebuild):
        discard_derived(project)
        repairs.append("Rebuilt the index from the cards and the journal.")
    elif not sound:
        message = "The index is damaged. Run `waypost doctor --rebuild`; nothing is lost."
        return Report(events, None, [Symptom("index-damaged", message, fails=True)], repairs)
    if fix:
        repairs += _remove_leftovers(project.root / CARDS)
        repairs += _remove_stores_of_removed_worktrees(project)
    symptoms += [*examine(project), *examine_surroundings(project)]
    symptoms += [Symptom("degraded", why, fails=True) for why in project.catalog.degraded]
    return Report(events, count_records(project.catalog, project.views), symptoms, repairs)


def mend_journal(project: Project) -> list[str]:
    """If it is damaged, keep all of it that is sound. Returns what was done, and what was lost."""
    return _salvage(project) if _check_journal(project).fault else []


def discard_derived(project: Project, *, every_worktree: bool = False) -> None:
    own = project.layout.worktree_name
    for folder in project.layout.derived.glob("*"):
        if every_worktree or _worktree_of(folder) in (own, "shared"):
            if folder.is_dir():
                Database(folder, project.lock_timeout).discard()
            elif folder.suffix == ".summary":
                folder.unlink(missing_ok=True)


def spare_path(project: Project, name: str, suffix: str) -> Path:
    """An unused path among the local stores, for something that is set aside."""
    moment = time.strftime("%Y%m%d-%H%M%S")
    paths = (project.layout.local / f"{name}-{moment}-{n}{suffix}" for n in range(1, 10_000))
    return next(path for path in paths if not path.exists())


def _check_journal(project: Project) -> probe.Verdict:
    database = project.journal.database
    if database.refusal:
        raise database.refusal
    try:
        with database.alone():
            return _probed(database)
    except StoreError as error:
        if error.code != "store-read-only":
            raise
        return _probed(database)


def _probed(database: JournalDatabase) -> probe.Verdict:
    cause = database.seal.broken()
    if not database.data_file.exists():
        return probe.Verdict(0, "its file was deleted" if cause == MISSING else None)
    verdict = database.probe()
    if not (cause or verdict.checksums_hold):
        with suppress(OSError):  # read-only
            database.seal.announce_damage()  # so that the next read renews them
    if cause == TRUNCATED:
        return verdict._replace(fault=f"its file was truncated; {verdict.fault or 'it is short'}")
    return verdict


def _salvage(project: Project) -> list[str]:
    database = project.journal.database
    if not database.data_file.exists():
        project.journal.replace(lambda _: None)
        return ["The journal's file was gone, so an empty one was started. Cards are intact."]
    events, lost = salvage(database.data_file.read_bytes(), database.sealed_head)

    def fill(table: Table) -> None:
        for event in events:
            chain.append(table, event)

    kept = spare_path(project, "journal-damaged", ".mdb")
    project.journal.replace(fill, keep_as=kept)
    saved = f"Salvaged {count(len(events), 'event')} of {len(events) + len(lost):,}"
    return [f"{saved} into a new journal. The damaged one is kept as {kept}.", *_losses(lost)]


def _take_in(project: Project, folder: Path) -> list[str]:
    kept = spare_path(project, "journal-taken-in", ".mdb")
    events, lost = take_in(project, folder, kept)
    taken = f"Took in {count(len(events), 'event')} from the journal in {folder}"
    return [f"{taken}, which is kept as {kept}.", *_losses(lost)]


def _losses(lost: list[Lost]) -> list[str]:
    said = [_loss(event) for event in lost[:_NAMED_LOSSES]]
    if len(lost) > _NAMED_LOSSES:
        said.append(f"Lost {count(len(lost) - _NAMED_LOSSES, 'later event')} too.")
    return said


def _loss(lost: Lost) -> str:
    kind, _, id = lost.subject.partition(":")
    if kind == "record":
        what = f"a change to {id}. Check it with `waypost show {id}`"
    else:
        what = _KINDS_OF_EVENT.get(lost.type, "what it held is not known")
    return f"Lost event {lost.seq}{f' of {lost.time}' if lost.time else ''}: {what}."


def _index_is_sound(project: Project) -> bool:
    command = ("waypost.maintenance.index_probe", str(project.root))
    done = probe.run_child(*command)
    if done.returncode < 0 and not done.stdout:  # killed before it had read the log
        project.log.database.seal.announce_damage()
        done = probe.run_child(*command)
    return done.returncode == 0


def _remove_leftovers(cards: Path) -> list[str]:
    """A killed writer leaves its unfinished temporary file, and never half a card."""
    removed = 0
    for file in cards.rglob(".*.tmp") if not cards.is_symlink() else ():
        with suppress(OSError):
            if time.time() - file.lstat().st_mtime > _ABANDONED_SECONDS:
                file.unlink()
                removed += 1
    return [f"Removed {count(removed, 'unfinished temporary file')}."] if removed else []


def _remove_stores_of_removed_worktrees(project: Project) -> list[str]:
    live, linked = project.layout.worktree_names(), project.layout.derived.glob("linked-*")
    left = [path for path in linked if _worktree_of(path) not in live]
    for folder in filter(Path.is_dir, left):
        Database(folder, project.lock_timeout).discard()
    for path in left:
        with suppress(OSError):
            path.unlink()  # its locks
    removed = {_worktree_of(path) for path in left}
    return [f"Removed the stores of {count(len(removed), 'removed worktree')}."] if left else []


def _worktree_of(derived: Path) -> str:
    """A store, its seal and its locks are named `WORKTREE.STORE`, and either may have dots."""
    return re.sub(r"\.[^.]+?(\.(seal|lock|lock-turn))?$", "", derived.name, count=1)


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
