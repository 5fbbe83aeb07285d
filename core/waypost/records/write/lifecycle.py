"""Changes of status. Only a person makes them: nothing automatic calls this module."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from waypost.errors import InputError, Notice, command_hint
from waypost.notices import warn_of_secrets
from waypost.pins.locator import Locator
from waypost.records import graph
from waypost.records.card import validate
from waypost.records.flags import link_causes
from waypost.records.gate import Gate
from waypost.records.index.catalog import Catalog
from waypost.records.views import Views
from waypost.records.write.clearance import not_shared
from waypost.records.write.confirmation import Confirmer
from waypost.records.write.dismissed import Dismissed
from waypost.records.write.edit import RecordEditor, in_its_source
from waypost.records.write.transaction import RecordWrite, RecordWriter, Stored
from waypost.repo.worktree import Worktree
from waypost.text.source import SourceText
from waypost.values.record import Authority, Entry, Link, Origin, Status
from waypost.values.review import Action, is_left_to_its_source, is_waiting, transitions

_BEFORE = {Status.REJECTED: Status.CANDIDATE, Status.RETIRED: Status.VERIFIED}


class Verified(NamedTuple):
    entries: list[Entry]
    notices: list[Notice]  # what became of pins that could not be recaptured


class Lifecycle:
    """A change to several records is made to all of them or to none."""

    def __init__(
        self,
        catalog: Catalog,
        writer: RecordWriter,
        editor: RecordEditor,
        locator: Locator,
        tree: Worktree,
        views: Views,
    ) -> None:
        self._catalog = catalog
        self._writer = writer
        self._editor = editor
        self._locator = locator
        self._tree = tree
        self._views = views

    def verify(self, entries: Sequence[Entry], unsaved: Sequence[SourceText] = ()) -> Verified:
        """Accept a candidate, or say that a verified record is still true of today's code.

        Where an editor has `unsaved` text, that is the code which the person has seen.
        """
        changes: list[RecordWrite] = []
        notices: list[Notice] = []
        gate = Gate(self._tree, self._catalog)
        confirmer = Confirmer(self._editor, self._locator, self._tree, self._views, gate, notices)
        for entry, view in zip(_distinct(entries), self._views.of(_distinct(entries)), strict=True):
            stored = self._load_for(Action.VERIFY, entry)
            if not (stored.card or stored.private):
                self._editor.require_its_grounds(stored.record)
            causes = link_causes(entry.record, self._catalog)
            record = confirmer.confirmed(stored, view, causes, unsaved)
            if record != stored.record or stored.has_conflict or entry.is_merged:
                changes.append(RecordWrite("verified", record, stored))
        replaced = (old for entry in entries for old in self._giving_way_to(entry))
        changes += [
            self._moved(Action.SUPERSEDE, old, Status.SUPERSEDED)
            for old in _distinct([old for old in replaced if old not in entries])
        ]
        saved = {entry.record.id: entry for entry in self._writer.save(*changes)}
        return Verified([saved.get(e.record.id, e) for e in _distinct(entries)], notices)

    def _giving_way_to(self, new: Entry) -> list[Entry]:
        """The records in force that a candidate was proposed to replace."""
        if new.record.status != Status.CANDIDATE:
            return []
        return [
            old
            for old in self._catalog.get_many(new.record.targets("supersedes"))
            if old.in_force
            and old.authority != Authority.SOURCE
            and (old.proposal == Status.SUPERSEDED or new.record.origin.type == "agent")
            and (old.private or not new.private)
        ]

    def settle(self) -> list[Entry]:
        """Give each merged card its plain status. Nothing else changes, so no flag is answered."""
        merged = [entry for batch in self._catalog.batches() for entry in batch if entry.is_merged]
        loaded = map(self._writer.load, merged)
        return self._writer.save(*(RecordWrite("settled", s.record, s) for s in loaded))

    def reject(self, entries: Sequence[Entry], reason: str = "") -> list[Entry]:
        changes = [
            self._moved(Action.REJECT, e, Status.REJECTED, reason) for e in _distinct(entries)
        ]
        rejected = self._writer.save(*changes, *self._reprieved(entries))[: len(changes)]
        Dismissed(self._tree.root).add(entry.record for entry in rejected if not entry.private)
        return rejected

    def _reprieved(self, rejected: Sequence[Entry]) -> Iterator[RecordWrite]:
        """For the records that were to give way to these candidates, and to no other."""
        ids = {entry.record.id for entry in rejected}
        for old in _distinct([old for entry in rejected for old in self._giving_way_to(entry)]):
            successors = self._catalog.linking_to(old.record.id, "supersedes")
            standing = {new.record.id for new in successors if new.active or new.is_proposed}
            if old.proposal == Status.SUPERSEDED and standing <= ids:
                stored = self._writer.load(old)
                yield RecordWrite("kept", stored.record._replace(on_merge=None), stored)

    def retire(
        self,
        entries: Sequence[Entry],
        reason: str = "",
        *,
        archive: bool = False,
        on_merge: bool = False,
    ) -> list[Entry]:
        status = Status.ARCHIVED if archive else Status.RETIRED
        write = self._editor.leaving if on_merge else partial(self._moved, Action.RETIRE)
        return self._writer.save(*(write(entry, status, reason) for entry in _distinct(entries)))

    def undo(self, entry: Entry) -> Entry:
        """Take back a rejection or a retirement. Unlike `revive`, it keeps the record's id."""
        stored = self._writer.load(entry)
        id, status = entry.record.id, stored.record.status
        if status not in _BEFORE or entry.authority == Authority.SOURCE:
            raise InputError("illegal-transition", f"There is nothing to undo: {id} is {status}.")
        record = stored.record._replace(status=_BEFORE[status], status_reason="")
        [restored] = self._writer.save(RecordWrite("restored", record, stored))
        Dismissed(self._tree.root).remove(id)
        return restored

    def supersede(
        self, old: Sequence[Entry], new: Sequence[Entry], *, on_merge: bool = False
    ) -> list[Entry]:
        """One by one replaces, several by one merges, and one by several splits.

        With `on_merge`, a successor may be a candidate, which the same merge puts in force.
        """
        write = self._editor.leaving if on_merge else partial(self._moved, Action.SUPERSEDE)
        changes = [write(entry, Status.SUPERSEDED) for entry in _distinct(old)]
        links = [Link("supersedes", change.record.id) for change in changes]
        gate = Gate(self._tree, self._catalog)
        shared = next(filter(gate.admits, old), None)
        for entry in _distinct(new):
            stored = self._writer.load(entry)
            current = entry.record if entry.authority == Authority.SOURCE else stored.record
            id, status = current.id, current.status
            is_proposed = on_merge and is_waiting(entry) and not (entry.private or entry.is_leaving)
            if not (is_proposed or (entry.present and status == Status.VERIFIED)):
                step = command_hint("Run {} first.", "verify", id)
                cause = f"{id} is {status} and so can replace nothing here."
                raise InputError(
                    "illegal-transition", cause, step if status == Status.CANDIDATE else ""
                )
            if is_proposed:
                self._editor.require_its_grounds(current)
            elif shared and not gate.admits(entry):
                raise not_shared(f"The card of {shared.record.id} would give way to", entry)
            for link in links:
                graph.refuse_cycle(id, link, self._catalog)
            linked = stored.record._replace(links=(*stored.record.links, *links))
            linked = linked._replace(on_merge=Status.VERIFIED) if is_proposed else linked
            action = "proposed" if is_proposed and not stored.card else "linked"
            changes.append(RecordWrite(action, linked, stored, share=is_proposed))
        return self._writer.save(*changes)

    def revive(self, entry: Entry) -> Entry:
        """A new candidate that points to the old record, which stays as it was."""
        _require(Action.REVIVE, entry)
        old = entry.record
        kept = [link for link in old.links if link.relation != "supersedes"]
        draft = old._replace(
            id="",
            status=Status.CANDIDATE,
            on_merge=None,
            status_reason="",
            created="",
            aliases=(),
            acknowledged=(),
            confirmed="",
            pins=tuple(pin._replace(confirmed="") for pin in old.pins),
            links=(*kept, Link("related", old.id)),
            origin=Origin(),
        )
        return self._editor.add(draft, private=entry.private).entry

    def _load_for(self, command: Action, entry: Entry) -> Stored:
        """The entry may be stale, so the status that counts is the stored one."""
        _require(command, entry)
        stored = self._writer.load(entry)
        _require(command, entry._replace(record=stored.record))
        return stored

    def _moved(
        self, command: Action, entry: Entry, status: Status, reason: str = ""
    ) -> RecordWrite:
        stored = self._load_for(command, entry)
        warn_of_secrets(reason)
        if entry.proposal == status:
            reason = reason or stored.record.status_reason
        record = stored.record._replace(
            status=status, on_merge=None, status_reason=validate.text(reason)
        )
        return RecordWrite(status, record, stored)


def _require(command: Action, entry: Entry) -> None:
    id, status = entry.record.id, entry.record.status
    if is_left_to_its_source(command, entry):
        raise in_its_source(entry, "status")
    if command not in transitions(status):
        legal = ", ".join(f"`{name}`" for name in transitions(status))
        message = f"Cannot {command} {id}: its status is {status}."
        raise InputError("illegal-transition", message, f"From there you can {legal}.")


def _distinct(entries: Sequence[Entry]) -> list[Entry]:
    return list({entry.record.id: entry for entry in entries}.values())
