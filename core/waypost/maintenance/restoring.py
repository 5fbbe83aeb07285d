"""What a restore would change, worked out before it changes anything."""

import json
from contextlib import suppress
from typing import NamedTuple

from waypost.errors import StoreError
from waypost.maintenance.archive import Archive, Owner
from waypost.project import Project
from waypost.records.card.files import parse_card
from waypost.records.index import authority
from waypost.records.record import Status
from waypost.repo.git.log import is_shallow
from waypost.repo.git.refs import commit_named
from waypost.repo.layout import CARDS, DISMISSED, card_id
from waypost.store.chain import Event

_STANDING = (Status.CANDIDATE, Status.VERIFIED)


class Plan(NamedTuple):
    files: dict[str, bytes]  # to write: those that are missing or different
    overwritten: list[str]  # those of them that exist
    withdrawn: list[str]  # records that stand in the backup, and stay as they are here
    withdrawals: list[Event]  # the journal's word on those, to carry into the restored one
    other_project: str | None  # its name, if the backup is not this project's


def plan(project: Project, archive: Archive, current: dict[str, bytes], *, reinstate: bool) -> Plan:
    """Unless asked to `reinstate`, what was retired, superseded or rejected since stays so."""
    events: dict[str, Event] = {}
    with suppress(StoreError):  # a damaged journal is what a restore is for
        latest = project.journal.latest_besides(())
        events = {_id(event.subject): event for event in latest if event.type == authority.SAVED}
    here = _statuses({id: event.data["card"] for id, event in events.items()}, current)
    saved = _statuses(_journal_cards(archive), archive.files)
    withdrawn = {
        id
        for id, status in here.items()
        if not reinstate and status not in _STANDING and saved.get(id) in _STANDING
    }
    files = {path: data for path, data in archive.files.items() if card_id(path) not in withdrawn}
    if DISMISSED in files and DISMISSED in current and not reinstate:
        lines = [*current[DISMISSED].splitlines(), *files[DISMISSED].splitlines()]
        files[DISMISSED] = b"".join(line + b"\n" for line in dict.fromkeys(lines))
    files = {path: data for path, data in files.items() if current.get(path) != data}
    return Plan(
        files,
        [path for path in files if path in current],
        sorted(withdrawn),
        [events[id] for id in sorted(withdrawn & events.keys())],
        archive.owner.name if archive.owner and not _is_this(project, archive.owner) else None,
    )


def owner_of(project: Project) -> Owner:
    roots = project.git.ask("rev-list", "--max-parents=0", "HEAD", "--") or ""
    return Owner(project.root.name, roots.split())


def _is_this(project: Project, owner: Owner) -> bool:
    """Clones share their first commits. Without any, or in a shallow clone, only a name tells."""
    if any(commit_named(project.git, root) for root in owner.first_commits):
        return True
    if is_shallow(project.git):
        return True
    can_tell = owner.first_commits and commit_named(project.git, "HEAD")
    return not can_tell and owner.name == project.root.name


def _journal_cards(archive: Archive) -> dict[str, str]:
    saved = (
        json.loads(payload)
        for envelope, payload in archive.events
        if payload and json.loads(envelope)["type"] == authority.SAVED
    )
    return {_id(payload["subject"]): payload["data"]["card"] for payload in saved}


def _statuses(in_journal: dict[str, str], files: dict[str, bytes]) -> dict[str, Status]:
    """A card has authority over the journal's copy of it."""
    texts = {id: text.encode() for id, text in in_journal.items()}
    texts |= {id: data for path, data in files.items() if (id := card_id(path))}
    cards = ((id, parse_card(f"{CARDS}/{id}.md", data).card) for id, data in texts.items())
    return {id: card.record.status for id, card in cards if card}


def _id(subject: str) -> str:
    return subject.partition(":")[2]
