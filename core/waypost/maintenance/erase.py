"""Erase a record from everything local, and say where else it still is."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from waypost.errors import WaypostError
from waypost.maintenance.archive import unpack
from waypost.maintenance.backup import known_backups
from waypost.maintenance.doctor import discard_derived
from waypost.project import Project
from waypost.records.index import authority
from waypost.records.record import Authority, Entry
from waypost.records.write.edit import in_its_source
from waypost.repo.files import writable_path
from waypost.repo.layout import CARDS


class Forgotten(NamedTuple):
    id: str
    card: str | None  # the card that was deleted here
    commits: list[str]
    backups: list[str]
    other_cards: list[str]  # in other worktrees
    linked_from: list[str]


def forget(project: Project, entry: Entry) -> Forgotten:
    if entry.authority == Authority.SOURCE:
        raise in_its_source(entry, "text")
    id, path = entry.record.id, entry.path or f"{CARDS}/{entry.record.id}.md"
    linked_from = [other.record.id for other in project.catalog.linking_to(id)]
    subject = authority.subject(id)
    events = [e for e in project.journal.after() if e.subject == subject or e.data.get("id") == id]
    project.journal.erase([event for event in events if event.type.startswith("record.")])
    if entry.path:
        writable_path(project.root, entry.path).unlink(missing_ok=True)
    project.activity.log.remove_mentions(id)
    discard_derived(project, every_worktree=True)
    commits = project.git.ask(
        "log", "--all", "--reflog", "--diff-filter=AM", "--format=%H", "--", path
    )
    return Forgotten(
        id,
        entry.path,
        (commits or "").split(),
        [str(file) for file in _backups_holding(project, id)],
        [str(card) for root in _worktrees(project) if (card := root / path).exists()],
        linked_from,
    )


def _backups_holding(project: Project, id: str) -> list[Path]:
    set_aside = sorted(project.layout.local.glob("journal-*.mdb"))
    holding = [file for file in set_aside if id.encode() in file.read_bytes()]
    for file in known_backups(project):
        with suppress(WaypostError):
            holding += [file] if unpack(file).mentions(id) else []
    return holding


def _worktrees(project: Project) -> list[Path]:
    lines = (project.git.ask("worktree", "list", "--porcelain") or "").split("\n")
    return [Path(line.removeprefix("worktree ")) for line in lines if line.startswith("worktree ")]
