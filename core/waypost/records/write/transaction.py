"""Every write of a record: to its card and the journal together, never over another's change."""

from collections.abc import Callable, Container, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import NamedTuple

from waypost import limits
from waypost.errors import InputError, Notice, StoreError, command_hint
from waypost.files import read_regular, writable_path, write_atomically
from waypost.layout import CARDS, FOLDER
from waypost.notices import warn
from waypost.pins.locator import Locator
from waypost.records.card import files, validate
from waypost.records.card.lint import about_bytes
from waypost.records.card.reader import SCHEMA
from waypost.records.card.revision import revised
from waypost.records.card.unshared import make_git_take
from waypost.records.card.writer import render
from waypost.records.gate import Gate
from waypost.records.index import authority
from waypost.records.index.catalog import Catalog
from waypost.records.index.ties import NO_TIES, Ties, held_ties
from waypost.records.views import Views
from waypost.records.write.clearance import cleared, held_notices
from waypost.repo.git.sparse import SPARSE, checkout_hint, left_out
from waypost.repo.worktree import Worktree
from waypost.store.chain import NewEvent
from waypost.store.journal import Journal
from waypost.text.source import decode, encode_like
from waypost.values.pin import Pin
from waypost.values.record import Authority, Entry, Kind, Record, Status

# Past this many cards at once, only the journal is synced to disk. It holds their text too.
_SYNCED_CARDS = 20
_MOST_WARNINGS = 10  # `doctor` lists them all


class Stored(NamedTuple):
    """A record as its authority had it, with what is needed to notice a later change."""

    record: Record  # of an ADR: only what its small card adds
    authority: Authority = Authority.JOURNAL
    private: bool = False
    card_path: str | None = None
    card_bytes: bytes | None = None
    seq: int = 0  # of its last journal event
    text: str = ""  # its card as written. `record` is that text made safe to show
    has_conflict: bool = False  # in machine data. Any write mends it
    held: Ties = NO_TIES  # those of the record's ties that are not on its card

    @property
    def card(self) -> Record | None:
        """What the team has of it."""
        is_shared = self.authority in (Authority.CARD, Authority.SOURCE)
        return self.held.taken_from(self.record) if is_shared else None


class RecordWrite(NamedTuple):
    action: str  # as history tells it: added, edited, verified, …
    record: Record
    stored: Stored | None = None  # None for a new record
    private: bool = False  # for a new record
    share: bool = False  # write its card, whatever its status
    text: str = ""  # the card as a person retyped it, to take the place of the stored text


class _Write(NamedTuple):
    """A change that is ready to be written."""

    change: RecordWrite
    record: Record  # without what is `held`
    text: str
    held: Ties = NO_TIES


class RecordWriter:
    def __init__(
        self,
        tree: Worktree,
        catalog: Catalog,
        journal: Journal,
        locator: Locator,
        views: Views,
        branch: Callable[[], str],
    ) -> None:
        self._locator = locator
        self._branch = branch
        self._tree = tree
        self._root = tree.root
        self._views = views
        self._catalog = catalog
        self._journal = journal

    def load(self, entry: Entry) -> Stored:
        """Read the record from its authority, not from the index."""
        stored = self._load(entry)
        stored = stored._replace(record=as_it_stands(stored.record, entry))
        if stored.authority == Authority.JOURNAL:
            return stored
        held = held_ties(self._journal).get(entry.record.id, NO_TIES).besides(stored.record)
        return stored._replace(record=held.added_to(stored.record), held=held)

    def _load(self, entry: Entry) -> Stored:
        id = entry.record.id
        file = files.read_card(self._root, self._catalog.card_name(id))
        if file.data is None and left_out(self._tree.git, file.path):
            raise InputError("left-out", f"{file.path} is {SPARSE}.", checkout_hint(FOLDER))
        if file.data is not None and file.problem:
            raise InputError("invalid-card", str(file.problem))
        if file.card and file.card.schema > SCHEMA:
            message = f"{file.path} has schema {file.card.schema}, which this Waypost only reads."
            raise InputError("card-too-new", message, "Upgrade Waypost to change it.")
        if file.card and file.data:
            if fault := about_bytes(file.data):
                raise InputError("invalid-card", f"{file.path}:{fault.line}: {fault.message}")
            kept_in: Authority = (
                Authority.SOURCE if entry.authority == Authority.SOURCE else Authority.CARD
            )
            text = file.card.settled or decode(file.data) or ""
            stored = Stored(file.card.record, kept_in, False, file.path, file.data, text=text)
            return stored._replace(has_conflict=bool(file.card.settled))
        if entry.authority == Authority.SOURCE:
            adr = entry.record
            return Stored(Record(id, adr.kind, adr.title, origin=adr.origin), Authority.SOURCE)
        event = self._journal.latest(authority.subject(id))
        saved = authority.entry_for(id, None, None, lambda: event)
        if event is None or saved is None:
            raise _changed_meanwhile(id)
        text = event.data["card"]
        return Stored(saved.record, saved.authority, saved.private, seq=event.seq, text=text)

    def save(self, *changes: RecordWrite) -> list[Entry]:
        """Write the changes, all or none, and return the records as they now stand."""
        self.write(changes)
        self._catalog.refresh(sweep=False)
        entries = [self._catalog.get(change.record.id) for change in changes]
        return [entry for entry in entries if entry]

    def write(self, changes: Sequence[RecordWrite]) -> None:
        changes = [*changes, *self._joining(changes)]
        gate = Gate(self._tree, self._catalog)
        carded = {change.record.id for change in changes if gets_a_card(change)}
        writes = [_ready(change, gate, carded) for change in changes]
        new = [w for w in writes if w.record.id in carded and not _stored(w.change).card_path]
        make_git_take(self._tree.git, [f"{CARDS}/{write.record.id}.md" for write in new])
        branch, sync = self._branch(), len(changes) <= _SYNCED_CARDS
        with ExitStack() as undo:
            with self._journal.writing():
                for write in writes:
                    self._write(write, branch, undo, sync=sync)
            undo.pop_all()
        self._locator.keep(pin for change in changes for pin in _new_pins(change))
        warn(*self._without_effect(writes)[:_MOST_WARNINGS])

    def _joining(self, changes: Sequence[RecordWrite]) -> list[RecordWrite]:
        """For the cards whose held ties lead to a record that these changes share."""
        ids = {change.record.id for change in changes}
        shared = {c.record.id for c in changes if gets_a_card(c) and not _stored(c).card}
        ties = held_ties(self._journal) if shared else {}
        waiting = (id for id, held in ties.items() if held.targets & shared and id not in ids)
        joining = []
        for entry in self._catalog.get_many(waiting):
            with suppress(InputError):  # a card that cannot be changed now gains it when it can
                stored = self.load(entry)
                joining += [RecordWrite("linked", stored.record, stored)] if stored.card else []
        return joining

    def _without_effect(self, writes: Sequence[_Write]) -> list[Notice]:
        warnings, scopes = [], self._views.scopes()
        for change, record, _, held in writes:
            old = change.stored.record.scope if change.stored else ()
            warnings += scopes.warnings(record.id, (g for g in record.scope if g not in old))
            before = _stored(change).held.added_to(record)
            warnings += held_notices(record.id, held.besides(before))
        return warnings

    def saved_on_this_branch(self, id: str) -> bool:
        try:
            event = self._journal.latest(authority.subject(id))
        except StoreError:  # the catalog reports it
            return False
        return event is not None and event.data.get("branch") == self._branch()

    def _write(self, write: _Write, branch: str, undo: ExitStack, *, sync: bool) -> None:
        change, record, text, held = write
        stored, as_card = _stored(change), gets_a_card(change)
        file = writable_path(self._root, stored.card_path or f"{CARDS}/{record.id}.md")
        if read_regular(file, limits.CARD_BYTES) != stored.card_bytes:
            raise _changed_meanwhile(record.id)
        latest = self._journal.latest(authority.subject(record.id))
        in_journal = stored.authority in (Authority.JOURNAL, Authority.ABSENT)
        if in_journal and (latest.seq if latest else 0) != stored.seq:
            raise _changed_meanwhile(record.id)
        if held != stored.held:
            self._journal.append(held.event(record.id))
            if record == stored.card and not (change.text or stored.has_conflict):
                return
        private = stored.private and not change.share
        shared = as_card or stored.authority == Authority.ABSENT
        # A secret that someone wrote into a card stays there, and goes no further.
        kept = card_text(record) if stored.card_bytes else text
        data = {"action": change.action, "card": kept, "private": private, "shared": shared}
        if stored.card_bytes and stored.card:
            before = render(stored.card)
            if latest is None or latest.data.get("card") != before:  # it was changed by hand
                data["before"] = before
        self._journal.append(
            NewEvent(authority.SAVED, authority.subject(record.id), data | {"branch": branch})
        )
        if as_card:
            try:
                write_atomically(file, encode_like(stored.card_bytes or b"", text), sync=sync)
            except OSError as error:
                message = f"Cannot write {file}: {error.strerror}. Nothing was changed."
                advice = "Free some space or make the folder writable, then try again."
                raise StoreError("card-unwritable", message, advice) from error
            undo.callback(_restore, file, stored.card_bytes)


def as_it_stands(card: Record, entry: Entry) -> Record:
    """A card's record with the status that the main line gives it. So any write settles it."""
    if not (entry.proposal or entry.is_merged) or card.on_merge != entry.record.on_merge:
        return card
    on_merge = None if entry.is_merged else card.on_merge
    return card._replace(status=entry.record.status, on_merge=on_merge)


def gets_a_card(change: RecordWrite) -> bool:
    stored = _stored(change)
    is_judged = stored.authority == Authority.JOURNAL and change.record.status not in (
        Status.CANDIDATE,
        Status.REJECTED,
    )
    return change.share or stored.card is not None or (is_judged and not stored.private)


def _stored(change: RecordWrite) -> Stored:
    return change.stored or Stored(change.record, private=change.private)


def _ready(change: RecordWrite, gate: Gate, carded: Container[str]) -> _Write:
    stored, record, held = _stored(change), change.record, NO_TIES
    if record.id in carded:
        record, held = cleared(gate, record, stored.card, carded)
    return _Write(change, record, card_text(record, change.text or stored.text), held)


def card_text(record: Record, earlier: str = "") -> str:
    """The card for a record, or a refusal if none could hold it. An `earlier` one is revised."""
    record = validate.storable(record)
    text = revised(earlier, record) if earlier else render(record)
    size, advice = len(text.encode()) + text.count("\n"), "Shorten it, or split the record."
    limits.require_within(f"The card for {record.id}", size, limits.CARD_BYTES, "bytes", advice)
    return text


def _new_pins(change: RecordWrite) -> list[Pin]:
    """Those that may be flagged one day. A dead end's never are."""
    old = change.stored.record.pins if change.stored else ()
    pins = () if change.record.kind == Kind.DEADEND else change.record.pins
    return [pin for pin in pins if pin not in old]


def _restore(file: Path, data: bytes | None) -> None:
    with suppress(OSError):
        file.unlink() if data is None else write_atomically(file, data)


def _changed_meanwhile(id: str) -> InputError:
    advice = command_hint(
        "Nothing was overwritten. Look at it with {}, then try again.", "show", id
    )
    return InputError("conflict", f"{id} was changed by someone else meanwhile.", advice)
