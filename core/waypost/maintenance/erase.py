"""Erase a record from everything local, and say where else it still is."""

import re
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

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
    project.log.erase(partial(_happening_names, id), partial(_conversation_holds, id))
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


def _happening_names(id: str, entry: Any) -> bool:
    """An id such as `auth` is also a word, a folder and a branch, so only its card counts."""
    data = entry["data"] if entry else {}
    said = "\n".join(text for text in data.values() if isinstance(text, str))
    if f"cards/{id}.md" in "\n".join([said, *data.get("paths", ())]):
        return True
    is_prose = "summary" in data or "subject" in data  # and not the name of a branch
    whole = rf"(?<![\w./-]){re.escape(id)}(?![\w/-]|\.\w)"
    return is_prose and "-" in id and re.search(whole, said) is not None


def _conversation_holds(id: str, value: Any) -> bool:
    """A conversation keeps tables by id. What was last edited is kept by path."""
    if not isinstance(value, dict):
        return False
    in_a_table = any(isinstance(part, dict) and id in part for part in value.values())
    return in_a_table or f"{CARDS}/{id}.md" in value


def _backups_holding(project: Project, id: str) -> list[Path]:
    set_aside = sorted(project.layout.local.glob("journal-*.mdb"))
    holding = [
        file for file in set_aside if f'"{authority.subject(id)}"'.encode() in file.read_bytes()
    ]
    for file in known_backups(project):
        with suppress(WaypostError):
            holding += [file] if unpack(file).mentions(id) else []
    return holding


def _worktrees(project: Project) -> list[Path]:
    lines = (project.git.ask("worktree", "list", "--porcelain") or "").split("\n")
    return [Path(line.removeprefix("worktree ")) for line in lines if line.startswith("worktree ")]
