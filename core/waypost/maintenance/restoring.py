"""What a restore would add, worked out before it changes anything."""

from collections.abc import Collection, Iterable
from functools import cached_property
from typing import NamedTuple

from waypost.layout import CARDS, DISMISSED, FOLDER, IGNORE, card_id
from waypost.maintenance.archive import Archive, Owner
from waypost.maintenance.forgotten import Forgotten
from waypost.maintenance.merging import is_newer, lacking, record_of
from waypost.pins.anchor.header import is_blob
from waypost.project import Project
from waypost.records.card.files import parse_card
from waypost.records.index import authority
from waypost.records.index.from_git import withdrawals
from waypost.repo.git.file_log import Logged, file_log
from waypost.repo.git.log import is_shallow, root_commits
from waypost.repo.git.refs import commit_named, head_commit
from waypost.repo.git.sparse import left_out
from waypost.store import chain
from waypost.store.chain import Event
from waypost.store.journal import timestamp
from waypost.text.digests import blob_id
from waypost.values.record import Record, Status

_STANDING = (Status.CANDIDATE, Status.VERIFIED)


class Plan(NamedTuple):
    events: list[Event]  # to append
    files: dict[str, bytes]  # to write: those that are missing here, or older
    overwritten: list[str]  # those of them that exist
    withdrawn: list[str]  # records that stand in the backup, and stay withdrawn or deleted here
    forgotten: int  # how many of its records were forgotten here, and stay so
    other_project: str | None  # its name, if the backup is not this project's


class Restoring:
    """One backup, beside the journal's events and the files as they are now."""

    def __init__(
        self, project: Project, archive: Archive, ours: list[Event], current: dict[str, bytes]
    ) -> None:
        self._project = project
        self._archive = archive
        self._ours = ours
        self._current = current
        self._theirs = list(chain.verified(archive.table()))
        self._our_saves, self._their_saves = _saves(ours), _saves(self._theirs)

    def plan(self, erased: Collection[int], *, reinstate: bool) -> Plan:
        """Unless asked to `reinstate`, what was withdrawn, deleted or forgotten since stays so.

        `erased` are the numbers of the backup's events that this journal has had, and erased.
        """
        archive, forgotten = self._archive, Forgotten(self._project.layout)
        saved = _statuses(self._their_saves, archive.files)
        withdrawn = {id for id in self._withdrawn() if saved.get(id) in _STANDING}
        gone = {id for id in saved if forgotten.has_record(id)}
        gone |= {
            id
            for id, events in self._their_saves.items()
            if events[-1].seq in erased and id not in self._our_saves
        }
        theirs, left = self._theirs, set[str | None]()
        if not reinstate:
            left = {*gone, *withdrawn}
            theirs = [e for e in theirs if not (e.seq in erased or forgotten.has_event(e))]
        events = lacking(
            self._ours, [e for e in theirs if record_of(e) not in left], self._project.branches
        )
        if reinstate:
            again = (
                self._their_saves[id][-1] for id in sorted(withdrawn & self._their_saves.keys())
            )
            events += [event._replace(time=timestamp()) for event in again]
        filed = {id: path for path in self._current if (id := card_id(path))}  # in any folder
        saved_files = {filed.get(card_id(p) or "", p): data for p, data in archive.files.items()}
        files = {
            path: self._merged(path, data, reinstate=reinstate)
            for path, data in saved_files.items()
            if card_id(path) not in left
            and (card_id(path) in withdrawn or self._is_wanted(path, data, reinstate=reinstate))
        }
        files = {path: data for path, data in files.items() if self._current.get(path) != data}
        owner = archive.owner
        return Plan(
            events,
            files,
            [path for path in files if path in self._current],
            [] if reinstate else sorted(withdrawn),
            0 if reinstate else len(gone),
            owner.name if owner and not _is_this(self._project, owner) else None,
        )

    def _withdrawn(self) -> set[str]:
        here = _statuses(self._our_saves, self._current)
        found = {id for id, status in here.items() if status not in _STANDING}
        by_the_team = (
            withdrawals(self._project.git, self._archive.made) if self._project.git.present else {}
        )
        return found | (by_the_team.keys() - set(map(card_id, self._current)))

    def _merged(self, path: str, data: bytes, *, reinstate: bool) -> bytes:
        if path != DISMISSED or path not in self._current or reinstate:
            return data
        lines = [*self._current[path].splitlines(), *data.splitlines()]
        return b"".join(line + b"\n" for line in dict.fromkeys(lines))

    def _is_wanted(self, path: str, data: bytes, *, reinstate: bool) -> bool:
        if path in self._left_out or self._current.get(path) == data:
            return False
        if path not in self._current:
            return bool(card_id(path)) or reinstate or not self._log(path)
        return path == DISMISSED or self._is_newer(path, data)

    def _is_newer(self, path: str, data: bytes) -> bool:
        """Whether the backup's version of a file is later than the one that is here."""
        log, id = self._log(path), card_id(path) or ""
        committed = [logged.new or "" for logged in log]
        if any(is_blob(blob, _blob(data)) for blob in committed):
            return False  # it is in this branch's past
        made, saves = self._archive.made, self._their_saves.get(id)
        if saves and _record(path, saves[-1].data["card"].encode()) == _record(path, data):
            if is_newer(self._our_saves.get(id) or saves, saves):
                return False
            texts = (e.data.get(key, "") for e in saves for key in ("before", "card"))
            if _record(path, self._current[path]) in (
                _record(path, t.encode()) for t in texts if t
            ):
                return True
            made = saves[-1].time
        is_committed = log and is_blob(committed[0], _blob(self._current[path]))
        changed = (
            log[0].commit.time if is_committed else (self._project.root / path).stat().st_mtime
        )
        return made > timestamp(changed)

    def _log(self, path: str) -> list[Logged]:
        git = self._project.git
        return list(file_log(git, "HEAD", path)) if head_commit(git) else []

    @cached_property
    def _left_out(self) -> dict[str, str]:
        return left_out(self._project.git, FOLDER, IGNORE)


def owner_of(project: Project) -> Owner:
    return Owner(project.root.name, root_commits(project.git))


def _is_this(project: Project, owner: Owner) -> bool:
    """Clones share their first commits. Without any, or in a shallow clone, only a name tells."""
    if any(commit_named(project.git, root) for root in owner.first_commits):
        return True
    if is_shallow(project.git):
        return True
    can_tell = owner.first_commits and commit_named(project.git, "HEAD")
    return not can_tell and owner.name == project.root.name


def _saves(events: Iterable[Event]) -> dict[str, list[Event]]:
    found: dict[str, list[Event]] = {}
    for event in events:
        if event.type == authority.SAVED:
            found.setdefault(record_of(event) or "", []).append(event)
    return found


def _statuses(saves: dict[str, list[Event]], files: dict[str, bytes]) -> dict[str, Status]:
    """A card has authority over the journal's copy of it."""
    texts = {id: events[-1].data["card"].encode() for id, events in saves.items()}
    texts |= {id: data for path, data in files.items() if (id := card_id(path))}
    records = ((id, _record(f"{CARDS}/{id}.md", data)) for id, data in texts.items())
    return {id: record.status for id, record in records if record}


def _record(path: str, data: bytes) -> Record | None:
    card = parse_card(path, data).card
    return card.record if card else None


def _blob(data: bytes) -> str:
    return blob_id(data.replace(b"\r\n", b"\n"))
