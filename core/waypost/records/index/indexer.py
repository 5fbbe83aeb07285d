"""Bring the index up to date, reading only what changed."""

import json
import os
from array import array
from collections.abc import Callable, Iterable
from functools import cached_property

from waypost.files import stable_stamp, stamps_in
from waypost.layout import CARDS, card_id
from waypost.pins.anchor.header import read_anchor
from waypost.records.card import files
from waypost.records.index import authority, from_git, schema, ties
from waypost.records.index.freshness import (
    CARD_NAMES,
    CARD_STAMPS,
    GUARD_NAMES,
    GUARD_STAMPS,
    STATE,
    Inputs,
    State,
    known_cards,
    noted_names,
)
from waypost.records.index.merges import Merges
from waypost.repo.git.refs import ref_files
from waypost.repo.git.sparse import LeftOut, sparse_stamps
from waypost.store.chain import Event, Head
from waypost.store.index import IndexUpdate, Terms, key_of
from waypost.values.record import Authority, Entry, Kind, Problem, Record, Status

_BATCH = 200
# Indexing takes about 9 KB a record, and a child process a tenth of a second to start.
_WORTH_A_PROCESS = 2_000


class Indexer:
    """One pass. Cards are parsed with no lock held, so readers wait only for the final write."""

    def __init__(self, inputs: Inputs) -> None:
        self._in = inputs
        self._update = IndexUpdate()
        self._dirty: set[str] = set()
        self._changed = False
        with inputs.store.reading() as index:
            self._revision = index.revision()
            self._state = State.decode(index.note(STATE))
            self._known = known_cards(index)
            self._guards = set(noted_names(index, GUARD_NAMES))
            git = inputs.copied_from or inputs.git
            self._merges = Merges(git, index.note("merges"), self._was_proposed_here)
            self._problems_note = index.note("problems")
            self._sources_note = index.note("sources")
            self._left_out = LeftOut(inputs.git, json.loads(index.note("left-out") or b"{}"))
            self._withdrawn_before = json.loads(index.note("withdrawn") or b"{}")
            self._has_absent = bool(index.postings(schema.AUTHORITY + Authority.ABSENT).keys)
        self._problems: dict[str, list[Problem]] = json.loads(self._problems_note or b"{}")

    def run(self, head: Head) -> bool:
        """Update the index. False if another process got there first; then look again."""
        names, folders = files.card_folders(self._in.root)
        stamps = self._changed_cards(names)
        if (
            self._in.index_in_child
            and self._in.store.database
            and len(self._dirty) > _WORTH_A_PROCESS
        ):
            self._in.progress("Indexing records", 0, len(self._dirty))
            self._in.index_in_child(self._in.root, self._in.progress)
            return False
        source_stamps, sources = self._changed_sources()
        self._changed_in_journal(head)
        sparse = sparse_stamps(self._in.root)
        refs = {str(file): stable_stamp(file) for file in ref_files(self._in.root)}
        if not self._state.git_matches():
            self._changed_in_git()
        self._dirty |= self._merges.outdated()
        self._reindex(stamps, sources)
        in_git = (*(sparse | refs if self._has_absent else sparse).items(), *self._merges.stamps)
        guards = sorted(self._guards & stamps.keys())
        problems = json.dumps(self._problems, sort_keys=True).encode()
        changed = self._changed or problems != self._problems_note
        version = os.urandom(8).hex() if changed else self._state.version
        state = State(version, len(stamps), head, tuple(folders.items()), source_stamps, in_git)
        self._update.notes |= {
            STATE: state.encode(),
            GUARD_NAMES: os.fsencode("\0".join(guards)),
            GUARD_STAMPS: array("q", (stamps[name] for name in guards)).tobytes(),
            "merges": self._merges.note,
            CARD_NAMES: os.fsencode("\0".join(stamps)),
            CARD_STAMPS: array("q", stamps.values()).tobytes(),
            "problems": problems,
        }
        return self._in.store.apply(self._update, self._revision)

    def _changed_cards(self, names: list[str]) -> dict[str, int]:
        folder = self._in.root / CARDS
        old = [name for name in names if name in self._known]
        now = zip(old, stamps_in(folder, old), strict=True)
        same = {name: found for name, found in now if found == self._known[name]}
        self._dirty.update(map(files.id_of, (self._known.keys() | names) - same.keys()))
        return {name: same.get(name) or stable_stamp(f"{folder}/{name}") for name in names}

    def _changed_sources(self) -> tuple[tuple[tuple[str, int], ...], dict[str, Record]]:
        documents = json.loads(self._sources_note or b"[]")
        known = {record.id: record for record in map(schema.record_from, documents)}
        if self._state.sources_match(self._in.root):
            return self._state.sources, known
        sourced = self._in.read_sources()
        found = {record.id: record for record in sourced.records}
        self._dirty |= {id for id in known.keys() | found.keys() if known.get(id) != found.get(id)}
        self._update.notes["sources"] = json.dumps(sourced.records).encode()
        self._report("", list(sourced.problems))
        return sourced.stamps, found

    def _changed_in_journal(self, head: Head) -> None:
        journal, seen = self._in.journal, self._state.journal
        if head == seen:
            return
        if journal is None or not journal.holds(seen):
            with self._in.store.reading() as index:
                for kept_in in (Authority.JOURNAL, Authority.ABSENT):
                    keys = index.postings(schema.AUTHORITY + kept_in).keys
                    stored = (entry for entry, _card in map(index.document, keys))
                    self._dirty |= {schema.entry_from(entry).record.id for entry in stored}
                self._dirty |= set(json.loads(index.note("tied") or b"[]"))
            seen = Head()
        self._update.notes["tied"] = json.dumps(sorted(self._ties)).encode()
        if journal is None:
            return
        # From nothing, most subjects are cards that are about to be read anyway.
        known = map(authority.subject, self._dirty)
        for event in journal.after(seen.seq) if seen.seq else journal.latest_besides(known):
            if event.type == authority.SAVED:
                self._dirty.add(event.subject.partition(":")[2])
            elif event.type == ties.HELD:
                self._dirty |= {event.data["id"]} if seen.seq else self._ties.keys()

    def _changed_in_git(self) -> None:
        before, self._left_out = self._left_out.blobs, from_git.left_out_cards(self._in.git)
        self._dirty |= {
            card_id(path) or "" for path, _ in before.items() ^ self._left_out.blobs.items()
        }
        self._update.notes["left-out"] = json.dumps(self._left_out.blobs).encode()
        if self._has_absent:
            then, now = self._withdrawn_before, self._withdrawn
            self._dirty |= {id for id in then.keys() | now.keys() if then.get(id) != now.get(id)}

    @cached_property
    def _withdrawn(self) -> dict[str, list[str]]:
        first = next(self._in.journal.after(), None) if self._in.journal else None
        found = from_git.withdrawals(self._in.git, first.time) if first else {}
        self._update.notes["withdrawn"] = json.dumps(found).encode()
        return {id: list(withdrawal) for id, withdrawal in found.items()}

    @cached_property
    def _left_out_paths(self) -> dict[str | None, str]:
        return {card_id(path): path for path in self._left_out.blobs}

    def _reindex(self, stamps: dict[str, int], sources: dict[str, Record]) -> None:
        names: dict[str, list[str]] = {}
        for name in stamps:
            if (id := files.id_of(name)) in self._dirty:
                names.setdefault(id, []).append(name)
        order = sorted((key_of(id), id) for id in self._dirty)
        for start in range(0, len(order), _BATCH):
            self._in.progress("Indexing records", start, len(order))
            keys = {id: key for key, id in order[start : start + _BATCH]}
            cards = {id: names[id][-1] for id in keys if id in names}
            read = dict(zip(cards, files.read_cards(self._in.root, cards.values()), strict=True))
            entries = {
                id: self._entry(id, names.get(id, []), read.get(id), sources.get(id)) for id in keys
            }
            stamped = {id: (name, stamps[name]) for id, name in cards.items()}
            self._replace(keys, self._merges.applied(entries), stamped)
        self._in.progress("Indexing records", len(order), len(order))

    def _entry(
        self, id: str, names: list[str], file: files.CardFile | None, source: Record | None
    ) -> Entry | None:
        if file is None and id in self._left_out_paths:
            file = from_git.read_left_out(self._left_out, self._left_out_paths[id])
        self._guards.difference_update(names)
        if file and (file.card is None or file.card.record.kind == Kind.DEADEND):
            self._guards.update(names[-1:])
        twin = f"It has the same id as {names[-1] if names else ''}. Rename or delete one."
        problems = [Problem(f"{CARDS}/{name}", 1, twin) for name in names[:-1]]
        problems += file.problems if file else []
        if file and file.card and source is None and authority.is_overlay(file.card.record):
            message = "The ADR that it adds to is gone. Delete this card, or restore the ADR."
            problems.append(Problem(file.path, 1, message, fatal=False))
        self._report(id, problems)
        entry = authority.entry_for(id, file, source, lambda: self._saved(id))
        if entry and entry.authority == Authority.ABSENT:
            self._has_absent = True
            if entry.record.status == Status.VERIFIED and id in self._withdrawn:
                status, reason = self._withdrawn[id]
                record = entry.record._replace(status=Status(status), status_reason=reason)
                entry = entry._replace(record=record)
        if entry and entry.authority != Authority.JOURNAL and id in self._ties:
            return entry._replace(record=self._ties[id].added_to(entry.record))
        return entry

    @cached_property
    def _ties(self) -> dict[str, ties.Ties]:
        return ties.held_ties(self._in.journal) if self._in.journal else {}

    def _was_proposed_here(self, id: str) -> bool:
        """Changing a card that came from elsewhere does not make it one's own."""
        events = self._in.journal.about(authority.subject(id)) if self._in.journal else []
        return any(event.data.get("action") in ("added", "proposed") for event in events)

    def _saved(self, id: str) -> Event | None:
        return self._in.journal.latest(authority.subject(id)) if self._in.journal else None

    def _replace(
        self, keys: dict[str, int], new: dict[str, Entry | None], cards: dict[str, tuple[str, int]]
    ) -> None:
        """Each step takes the whole batch, so that its tables stay in the processor's cache."""
        with self._in.store.reading() as index:
            documents = {id: index.document(key) for id, key in keys.items()}
        old = {id: found and schema.entry_from(found[0]) for id, found in documents.items()}
        changed = [id for id in keys if old[id] != new[id]]
        self._changed |= bool(changed)
        before, after = (self._terms(filter(None, map(side.get, changed))) for side in (old, new))
        for id, key in keys.items():
            document = new[id] and (new[id], cards.get(id))
            self._update.replace(key, document, before.get(id, {}), after.get(id, {}))

    def _terms(self, entries: Iterable[Entry]) -> dict[str, dict[str, int]]:
        """By id."""
        found = [(entry, schema.terms_of(entry)) for entry in entries]
        for describe in self._describers if found else ():
            for entry, terms in found:
                terms.update(describe(entry))
        return {entry.record.id: terms for entry, terms in found}

    @cached_property
    def _describers(self) -> list[Callable[[Entry], Terms]]:
        return [_blob_terms, *self._in.describers()]

    def _report(self, owner: str, problems: Iterable[Problem]) -> None:
        self._problems.pop(owner, None)
        if found := list(problems):
            self._problems[owner] = found


def _blob_terms(entry: Entry) -> Terms:
    blobs: dict[str, str] = {}
    for pin in entry.record.pins:
        anchor = None if pin.place.is_whole_file else read_anchor(pin)
        is_alike = anchor and blobs.get(pin.place.path, anchor.blob) == anchor.blob
        blobs[pin.place.path] = anchor.blob if anchor and is_alike else ""
    return {schema.blobs_of(path) + blob: 1 for path, blob in blobs.items() if blob}
