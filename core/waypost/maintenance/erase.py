"""Erase a record from everything of Waypost's own, and say where else it still is."""

from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from waypost.agents.conversations import Conversations
from waypost.errors import InputError, WaypostError
from waypost.files import read_text, writable_path, write_atomically
from waypost.layout import CARDS, FOLDER, card_id
from waypost.maintenance.archive import unpack
from waypost.maintenance.backup import BACKUPS, SITES, remembered
from waypost.maintenance.copies import Traces, erase_copies
from waypost.maintenance.doctor import discard_derived
from waypost.maintenance.forgotten import Forgotten
from waypost.project import Project
from waypost.records.card import reader
from waypost.records.index import authority
from waypost.records.index.ties import Ties
from waypost.records.write.edit import in_its_source
from waypost.repo.blobs import committed
from waypost.repo.git.gone import commits_with
from waypost.repo.git.grep import tracked_with_any
from waypost.repo.git.refs import worktree_roots
from waypost.repo.git.sparse import SPARSE, checkout_hint, left_out
from waypost.store import chain
from waypost.values.record import Authority, Entry, Record
from waypost.work import state


class Erased(NamedTuple):
    id: str
    card: str | None  # the card that was deleted here
    linked_from: list[str]  # the records that had a link to it, and no longer do
    notes: int  # that said the same, and went with it
    # What still holds it:
    commits: list[str]
    backups: list[str]
    sites: list[str]
    other_cards: list[str]  # in other worktrees
    files: list[str]  # the project's own that name it, and its card if that is staged
    quoted_in: list[str]  # other records


def forget(project: Project, entry: Entry) -> Erased:
    if entry.authority == Authority.SOURCE:
        raise in_its_source(entry, "text")
    id, path = entry.record.id, entry.path or f"{CARDS}/{entry.record.id}.md"
    if left_out(project.git, path):
        raise InputError("left-out", f"{path} is {SPARSE}.", checkout_hint(FOLDER))
    traces = Traces(id, [entry.record, *_earlier_versions(project, id)])
    git = project.git
    commits = commits_with(git, [*traces.ids, *traces.titles], path, CARDS) if git.present else []
    Forgotten(project.layout).add([id], [])
    linked_from = _untie(project, traces)
    erased = project.journal.rewrite(traces.cleaned)
    Forgotten(project.layout).add([], erased)
    _delete_card(project, entry)
    project.log.erase(partial(_happening_has, traces), partial(_names_its_card, id))
    Conversations(project.layout, project.lock_timeout).erase(id)
    erase_copies(project, traces)
    discard_derived(project, every_worktree=True)
    project.refresh(sweep=True)
    others = (e.record for batch in project.catalog.batches() for e in batch)
    return Erased(
        id,
        entry.path,
        linked_from,
        sum(event.type == state.NOTE and traces.cleaned(event) is None for event in erased),
        commits,
        [str(file) for file in remembered(project, BACKUPS) if _is_in_backup(traces, file)],
        [
            str(site)
            for site in remembered(project, SITES)
            if (site / f"records/{id}.html").exists()
        ],
        [str(card) for root in worktree_roots(git) if (card := root / path).exists()],
        [*tracked_with_any(git, traces.ids), *committed(git, ":0", [path])] if git.present else [],
        [other.id for other in others if traces.are_in(f"{other.title}\n{other.body}")],
    )


def _earlier_versions(project: Project, id: str) -> list[Record]:
    events = project.journal.about(authority.subject(id))
    texts = (event.data.get(key) for event in events for key in ("before", "card"))
    return [reader.parse(id, text).record for text in texts if text]


def _untie(project: Project, traces: Traces) -> list[str]:
    """Take the id out of other records' links and confirmations. Returns those that had a link."""

    def untied(record: Record) -> Record:
        record = Ties(record.links, record.acknowledged).to({traces.id}).taken_from(record)
        return record._replace(
            confirmed="" if traces.are_in(record.confirmed) else record.confirmed
        )

    others = (e for batch in project.catalog.batches() for e in batch if e.record.id != traces.id)
    tied = [entry for entry in others if untied(entry.record) != entry.record]
    for entry in tied:
        with suppress(InputError):  # a card that cannot be changed is among the files that name it
            project.editor.edit(entry, untied, "unlinked")
    return [e.record.id for e in tied if any(link.target == traces.id for link in e.record.links)]


def _delete_card(project: Project, entry: Entry) -> None:
    """With what a killed writer left of it, and the line that excepted it from an ignore rule."""
    name, exceptions = f"{entry.record.id}.md", f"{CARDS}/.gitignore"
    if entry.path:
        writable_path(project.root, entry.path).unlink(missing_ok=True)
    for unfinished in writable_path(project.root, CARDS).rglob(f".{name}.*.tmp"):
        unfinished.unlink()
    if f"!/{name}\n" in (text := read_text(project.root, exceptions)):
        write_atomically(
            writable_path(project.root, exceptions), text.replace(f"!/{name}\n", "").encode()
        )


def _happening_has(traces: Traces, entry: Any) -> bool:
    data = entry["data"] if entry else {}
    prose = (data.get(key, "") for key in ("summary", "subject"))  # and not a branch's name
    return traces.are_in("\n".join([*prose, *data.get("paths", ())]))


def _names_its_card(id: str, value: Any) -> bool:
    """What was last edited is kept by path, and earlier releases kept conversations by id."""
    if not isinstance(value, dict):
        return False
    in_a_table = any(isinstance(part, dict) and id in part for part in value.values())
    return in_a_table or f"{CARDS}/{id}.md" in value


def _is_in_backup(traces: Traces, file: Path) -> bool:
    with suppress(WaypostError):
        archive = unpack(file)
        events = chain.verified(archive.table())
        return traces.id in map(card_id, archive.files) or any(
            traces.cleaned(e) != e for e in events
        )
    return False
