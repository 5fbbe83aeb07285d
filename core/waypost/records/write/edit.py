"""Making and proposing records, and changing what they say. Statuses are changed by `lifecycle`."""

import time
from collections.abc import Callable, Iterable, Sequence
from itertools import groupby, islice
from typing import NamedTuple

from waypost.errors import InputError, command_hint, did_you_mean
from waypost.notices import warn_of_secrets
from waypost.pins.locator import Locator
from waypost.privacy.secrets import secrets_in
from waypost.progress import Progress
from waypost.records import graph, ids
from waypost.records.card import reader, validate
from waypost.records.card.frontmatter import Malformed
from waypost.records.card.unshared import takeable_id
from waypost.records.flags import today
from waypost.records.gate import Gate
from waypost.records.index.catalog import Catalog
from waypost.records.write.clearance import ignored_by_git, not_shared
from waypost.records.write.duplicates import duplicate_of
from waypost.records.write.transaction import (
    RecordWrite,
    RecordWriter,
    Stored,
    as_it_stands,
    gets_a_card,
)
from waypost.repo.git.ignored import GitIgnored
from waypost.repo.worktree import Worktree
from waypost.text.source import SourceText
from waypost.values.pin import Pin, PinState, Place
from waypost.values.record import SYMMETRIC, WITHDRAWN, Authority, Entry, Kind, Link, Record, Status

# Other writers wait while a batch is written: this many cards take about a tenth of a second.
_BATCH = 200


class Added(NamedTuple):
    entry: Entry
    duplicate: Entry | None = None
    is_new: bool = True


class RecordEditor:
    def __init__(
        self,
        catalog: Catalog,
        writer: RecordWriter,
        locator: Locator,
        tree: Worktree,
        check_patterns: Callable[[Record], None],
    ) -> None:
        self._catalog = catalog
        self._writer = writer
        self._locator = locator
        self._tree = tree
        self._check_patterns = check_patterns

    def capture(self, place: Place, text: SourceText | None = None) -> Pin:
        if self._tree.ignore.ignores(place.path) or self._tree.ignore.ignores(f"{place.path}/"):
            advice = "Secrets, dependencies, build output and .waypostignore's paths take no pins."
            raise InputError("ignored-path", f'"{place.path}" is ignored.', advice)
        return self._locator.capture(place._replace(path=self._tree.spelled(place.path)), text)

    def add(self, draft: Record, at: Iterable[Place] = (), *, private: bool = False) -> Added:
        """Write a new record.

        A draft with no id gets one, and one with `on_merge` gets a card. A near-duplicate is still
        added, with its twin named.
        """
        record = self.completed(draft, at, private=private)
        duplicate = duplicate_of(record, self._catalog)
        added = RecordWrite("added", record, private=private, share=bool(record.on_merge))
        return Added(self._writer.save(added)[0], duplicate)

    def propose(self, draft: Record, at: Iterable[Place] = (), *, private: bool = False) -> Added:
        """A candidate from an agent or a detector. What is already known adds nothing.

        With `on_merge` it gets a card, and the records that it supersedes give way on that merge.
        """
        record = self.completed(draft._replace(status=Status.CANDIDATE), at, private=private)
        replaced = self._catalog.get_many(record.targets("supersedes"))
        duplicate = self._catalog.get(record.id) or duplicate_of(record, self._catalog)
        if duplicate and not (replaced and duplicate.record.status in WITHDRAWN):
            return Added(duplicate, duplicate, is_new=False)
        for old in replaced:
            record = self._inheriting(record, old.record)
        new = RecordWrite("proposed", record, private=private, share=bool(record.on_merge))
        leaving = (self.leaving(old, Status.SUPERSEDED) for old in replaced if record.on_merge)
        return Added(self._writer.save(new, *leaving)[0])

    def leaving(self, entry: Entry, status: Status, reason: str = "") -> RecordWrite:
        """The write after which a card is withdrawn once it is merged."""
        id = entry.record.id
        if entry.authority == Authority.SOURCE:
            raise in_its_source(entry, "status")
        if entry.authority != Authority.CARD:
            step = command_hint("A person withdraws it at once, with {}.", "retire", id)
            raise InputError("not-shared", f"{id} has no card here, so no merge changes it.", step)
        stored = self._writer.load(entry)
        if stored.record.status != Status.VERIFIED and not stored.record.on_merge:
            message = f"{id} is not in force: its status is {stored.record.status}."
            raise InputError("illegal-transition", message)
        warn_of_secrets(reason)
        record = stored.record._replace(on_merge=status, status_reason=validate.text(reason))
        return RecordWrite(f"proposed as {status}", record, stored)

    def _inheriting(self, new: Record, old: Record) -> Record:
        """A successor is found as its predecessor was, in each way for which it gives no other."""
        if not (new.pins or new.scope):
            placed = zip(old.pins, self._locator.locate(old.pins), strict=True)
            ignored = GitIgnored(self._tree.git)
            places = (today(pin, at) for pin, at in placed if at.path and at.path not in ignored)
            new = new._replace(pins=tuple(map(self.capture, places)), scope=old.scope)
        if new.kind == old.kind == Kind.DEADEND and not (new.fingerprint or new.patterns):
            new = new._replace(fingerprint=old.fingerprint, patterns=old.patterns)
        return new._replace(when=new.when or old.when, errors=new.errors or old.errors)

    def add_many(
        self,
        records: Sequence[Record],
        action: str,
        progress: Progress,
        private: frozenset[str] = frozenset(),
    ) -> None:
        """Write whole records with new ids, as mining and importing make them."""
        changes = [RecordWrite(action, record, private=record.id in private) for record in records]
        done = 0
        # Those that stay in the journal come first, so that the gate knows them for the cards.
        for _, group in groupby(sorted(changes, key=gets_a_card), key=gets_a_card):
            while batch := list(islice(group, _BATCH)):
                progress("Writing records", done, len(records))
                self._writer.write(batch)
                done += len(batch)
            self._catalog.refresh()
        progress("Writing records", done, len(records))

    def edit(
        self, entry: Entry, change: Callable[[Record], Record], action: str = "edited"
    ) -> Entry:
        stored = self._writer.load(entry)
        return self._rewrite(entry, stored, change(stored.record), action)

    def replace_text(self, entry: Entry, stored: Stored, text: str) -> Entry:
        """Take the card that a person edited, which started as the text of `stored`."""
        try:
            record = as_it_stands(reader.parse(entry.record.id, text).record, entry)
        except Malformed as fault:
            raise InputError("invalid-card", f"Line {fault.line}: {fault.message}") from None
        if record.status != stored.record.status:
            advice = "Use `verify`, `reject`, `supersede` or `retire` for that."
            raise InputError("illegal-transition", "Editing cannot change a status.", advice)
        pins = tuple(pin if pin.anchor else self.capture(pin.place) for pin in record.pins)
        record = stored.held.added_to(record._replace(pins=pins))
        # A secret can only be taken out of the fields, since its marker would break the YAML.
        if not _secrets(text) <= _secrets(stored.text):
            warn_of_secrets(text)
            text = stored.text
        return self._rewrite(entry, stored, record, "edited", text)

    def pin(
        self, entry: Entry, place: Place, text: SourceText | None = None, *, move: bool = False
    ) -> Entry:
        """Add a pin. With `move`, the new pin replaces those that are lost or changed."""
        pin = self.capture(place, text)

        def pinned(record: Record) -> Record:
            placed = zip(record.pins, self._locator.locate(record.pins), strict=True)
            stale = (PinState.LOST, PinState.CHANGED) if move else ()
            kept = [p for p, now in placed if now.state not in stale and today(p, now) != place]
            if move and len(kept) == len(record.pins) == 1:
                kept = []
            return record._replace(pins=(*kept, pin))

        return self.edit(entry, pinned, "pinned")

    def unpin(self, entry: Entry, place: Place) -> Entry:
        """The place as the card has it, or as it is today; a bare path means every pin there."""

        def unpinned(record: Record) -> Record:
            names = {
                pin: (pin.place, today(pin, now), Place(now.path or "", None, now.start, now.end))
                for pin, now in zip(record.pins, self._locator.locate(record.pins), strict=True)
            }
            gone = [pin for pin, known in names.items() if place in known]
            gone = gone or [
                p for p, known in names.items() if place in (Place(k.path) for k in known)
            ]
            if not gone:
                raise _no_such_pin(entry, place, [str(known[1]) for known in names.values()])
            return record._replace(pins=tuple(pin for pin in record.pins if pin not in gone))

        return self.edit(entry, unpinned, "unpinned")

    def link(self, entry: Entry, relation: str, target: Entry) -> Entry:
        link = Link(validate.relation(relation), target.record.id)
        graph.refuse_cycle(entry.record.id, link, self._catalog)
        return self.edit(entry, lambda r: r._replace(links=(*r.links, link)), "linked")

    def unlink(self, entry: Entry, relation: str, target: str) -> Entry:
        """The target need not exist any more."""
        relation = validate.relation(relation)
        linked = self._writer.load(entry).record.targets(relation)
        link = Link(relation, target if target in linked else self._catalog.find(target).record.id)
        if link.target not in linked:
            message = f"{entry.record.id} has no {relation} link to {link.target} of its own."
            raise InputError("unknown-link", message, command_hint("{} lists its links.", "show"))
        return self.edit(
            entry, lambda r: r._replace(links=tuple(k for k in r.links if k != link)), "unlinked"
        )

    def share(self, entry: Entry) -> Entry:
        """Write the card of a private record, a proposal, or one that this checkout lacks."""
        if entry.authority in (Authority.CARD, Authority.SOURCE):
            return entry
        is_unjudged = entry.record.status in (Status.CANDIDATE, Status.REJECTED)
        if entry.authority == Authority.JOURNAL and is_unjudged and not entry.record.on_merge:
            id, status = entry.record.id, entry.record.status
            step = "verify" if status == Status.CANDIDATE else "revive"
            message = f"{id} is not verified, so it has no card."
            raise InputError("not-verified", message, command_hint("Run {} first.", step, id))
        stored = self._writer.load(entry)
        if stored.record.status != entry.record.status:
            again = command_hint("To propose it again, run {}.", "revive", entry.record.id)
            raise InputError("illegal-transition", f"The team withdrew {entry.record.id}.", again)
        self.require_its_grounds(record := stored.record)
        if entry.private:  # its confirmations speak of code that the team may never have had
            pins = tuple(pin._replace(confirmed="") for pin in record.pins)
            record = record._replace(confirmed="", pins=pins)
        return self._writer.save(RecordWrite("shared", record, stored, share=True))[0]

    def require_its_grounds(self, record: Record) -> None:
        """Refuse to share a record that rests on a private one."""
        for other in self._catalog.get_many(record.targets("depends-on")):
            if other.private:
                unlink = ("unlink", record.id, "depends-on", other.record.id)
                raise not_shared(
                    f"{record.id} depends on", other, command_hint("Or run {}.", *unlink)
                )

    def _refuse_hidden_links(self, record: Record, old: Record) -> None:
        new = [link for link in record.links if link not in old.links]
        hidden = Gate(self._tree, self._catalog).hidden_among(link.target for link in new)
        for relation, target in (link for link in new if link.target in hidden):
            back = command_hint(
                "To keep the link to yourself, run {}.", "link", target, relation, record.id
            )
            hints = [back] if relation in SYMMETRIC else []
            raise not_shared(f"The card of {record.id} would name", hidden[target], *hints)

    def _rewrite(
        self, entry: Entry, stored: Stored, record: Record, action: str, retyped: str = ""
    ) -> Entry:
        warn_of_secrets(*_typed(record))
        record = validate.storable(record)
        if record == stored.record and retyped in ("", stored.text):
            return entry
        if stored.authority == Authority.SOURCE and _text_of(record) != _text_of(stored.record):
            raise in_its_source(entry, "text")
        old = stored.record
        if stored.card:
            self._refuse_hidden_links(record, old)
        warns_anew = record.kind == Kind.DEADEND and (record.kind, record.scope) != (
            old.kind,
            old.scope,
        )
        if record.patterns != old.patterns or warns_anew:
            self._check_patterns(record)
        return self._writer.save(RecordWrite(action, record, stored, text=retyped))[0]

    def completed(self, draft: Record, at: Iterable[Place], *, private: bool = False) -> Record:
        """A draft as it would be written: checked, with an id, a date and its pins."""
        warn_of_secrets(*_typed(draft))
        record = validate.storable(draft._replace(kind=validate.known_kind(draft.kind)))
        record = record._replace(
            id=record.id or self.new_id(record),
            created=record.created or time.strftime("%Y-%m-%d"),
            pins=(*record.pins, *map(self.capture, at)),
        )
        if not private:
            self.refuse_ignored_by_git(pin.place for pin in record.pins)
        self._check_patterns(record)
        return record

    def new_id(self, record: Record) -> str:
        return takeable_id(self._tree.git, ids.mint(record.kind, record.title), record.kind)

    def refuse_ignored_by_git(self, places: Iterable[Place]) -> None:
        """The gate would, when the record is verified. Whoever gives the place can mend it best."""
        ignored = GitIgnored(self._tree.git)
        for place in places:
            if place.path in ignored:
                raise ignored_by_git(place)


def _typed(record: Record) -> tuple[str, ...]:
    lists = (record.tags, record.aliases, record.when, record.scope, record.patterns, record.errors)
    return record.title, record.body, *(item for items in lists for item in items)


def _secrets(text: str) -> set[str]:
    return {text[start:end] for start, end, _ in secrets_in(text)}


def _text_of(record: Record) -> tuple[str, str, str]:
    return record.kind, record.title, record.body


def in_its_source(entry: Entry, what: str) -> InputError:
    """The refusal to change what an ADR's own file governs."""
    message = f"{entry.record.id} is read from {entry.path}."
    return InputError("read-in-place", message, f"Change its {what} in that file.")


def _no_such_pin(entry: Entry, place: Place, places: list[str]) -> InputError:
    listing = command_hint("{} lists its pins.", "show", entry.record.id)
    advice = did_you_mean(str(place), places) or listing
    return InputError(
        "unknown-pin", f'{entry.record.id} has no pin of its own at "{place}".', advice
    )
