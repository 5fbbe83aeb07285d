"""Every record of this checkout, read through the index. Reading never fails as a whole."""

import json
import os
import re
from _thread import RLock
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress

from waypost.errors import InputError, StoreError, command_hint, did_you_mean
from waypost.files import UNSTABLE, stamp
from waypost.layout import CARDS, card_id
from waypost.records.index import freshness, schema
from waypost.records.index.freshness import STATE, Inputs, State, is_fresh
from waypost.store.chain import Head, JournalDamaged
from waypost.store.database import Damaged
from waypost.store.index import Reader, key_of
from waypost.store.lock import HolderSuspended
from waypost.values.record import Entry, Problem

_BATCH = 250


class Catalog:
    """The first read refreshes the index. A long-lived caller refreshes again for each request.

    Whatever the index says, an entry is checked against its card before it is handed out, so a
    record retired by an edit in place is never served.
    """

    def __init__(self, inputs: Inputs) -> None:
        self.inputs = inputs
        self._cards = os.path.join(inputs.root, CARDS, "")
        self._state: State | None = None
        self._refreshing = RLock()
        self._faults: dict[str, str] = {}
        self._avoids_holder = False  # whether the index is in memory only until a process resumes

    @property
    def degraded(self) -> list[str]:
        """Why answers may be incomplete or slow. Empty when all is well."""
        journal = self.inputs.journal
        since_refresh = {"journal": journal.database.fault} if journal else {}
        return list(dict.fromkeys(filter(None, (since_refresh | self._faults).values())))

    @property
    def version(self) -> str:
        """New whenever a record or a problem changes, as of the last refresh."""
        return self._state.version if self._state else self.refresh()

    def refresh(self, *, sweep: bool = True) -> str:
        """Catch up with other processes. Only a sweep sees an edit in place in a large store."""
        with self._refreshing:
            if self._avoids_holder:
                self._move_back()
            try:
                self._state = self._catch_up_or_start_over(sweep)
            except StoreError as error:
                if _is_passing(error) or self.inputs.store.database is None:
                    raise
                self._faults["index"] = f"{error.message} Reads go on from the cards, more slowly."
                self._move_to_memory(avoids_holder=isinstance(error, HolderSuspended))
                self._state = self._catch_up(sweep)
            return self._state.version

    def sweep_dead_ends(self) -> None:
        """Notice a dead end's card that was edited in place, without a look at every card."""
        notes = freshness.GUARD_NAMES, freshness.GUARD_STAMPS
        with self.reading() as index:
            was_swept = self._state and self._state.cards <= freshness.ALWAYS_SWEEP_CARDS
            if was_swept or freshness.are_unchanged(index, self.inputs.root, *notes):
                return
        self.refresh()

    @contextmanager
    def reading(self) -> Iterator[Reader]:
        """The raw index. Call nothing else on the catalog inside the block."""
        if self._state is None:
            self.refresh()
        with self.inputs.store.reading(rebuild=self.refresh) as index:
            yield index

    def entries(self, keys: Iterable[int]) -> list[Entry]:
        """The entries with these keys, in order, without any that are gone."""
        if not (keys := list(keys)):
            return []
        for is_last_try in (False, True):
            with self.reading() as index:
                documents = list(filter(None, map(index.document, keys)))
            cards = (card for _, card in documents if card)
            if is_last_try or all(self._unchanged(*card) for card in cards):
                break
            self.refresh()
        return [schema.entry_from(entry) for entry, _ in documents]

    def having(self, *terms: str) -> list[Entry]:
        """The entries with any of the terms, by id."""
        with self.reading() as index:
            keys = {key for term in terms for key in index.postings(term).keys}
        return sorted(self.entries(keys), key=lambda entry: entry.record.id)

    def count(self, term: str) -> int:
        with self.reading() as index:
            return len(index.postings(term).keys)

    def get(self, id: str) -> Entry | None:
        return next(iter(self.entries([key_of(id)])), None)

    def card_name(self, id: str) -> str:
        """The path, from the cards' folder, that a record's card has or would be given."""
        with self.reading() as index:
            _, card = index.document(key_of(id)) or (None, None)
        return card[0] if card else f"{id}.md"

    def get_many(self, ids: Iterable[str]) -> list[Entry]:
        """The entries with these ids, in their order, leaving out any that are gone."""
        return self.entries(dict.fromkeys(map(key_of, ids)))

    def ids(self) -> list[str]:
        with self.reading() as index:
            return index.terms(schema.ID)

    def all(self) -> list[Entry]:
        """Every entry, by id, those whose card is absent included."""
        return [entry for batch in self.batches() for entry in batch]

    def batches(self, only: Iterable[str] | None = None) -> Iterator[list[Entry]]:
        """Every entry by id, in batches: a server never gets back the memory that it once needed.

        `only` some come in the order of the store's file, which maps the fewest of its pages.
        """
        ids = self.ids() if only is None else sorted(only, key=key_of)
        for start in range(0, len(ids), _BATCH):
            entries = self.get_many(ids[start : start + _BATCH])
            if len(ids) > _BATCH and (database := self.inputs.store.database):
                database.unmap()
            yield entries

    def find(self, reference: str) -> Entry:
        """The entry with this id or alias, or whose id alone starts or ends so.

        Failing those, the one whose title alone has this phrase.
        """
        ids = self.ids_like(reference) or self._titled(reference)
        if len(ids) == 1 and (entry := self.get(ids[0])):
            return entry
        raise self._not_found(reference, ids)

    def ids_like(self, reference: str) -> list[str]:
        """The id that this is, else those that it is an alias of, or a start or an end of."""
        word = _as_id(reference)
        if entry := self.get(reference.strip().lower()) or self.get(word):
            return [entry.record.id]
        aliased = [entry.record.id for entry in self.having(schema.ALIAS + word)]
        return aliased or [
            id for id in self.ids() if word and (id.startswith(word) or id.endswith(word))
        ]

    def pinned_to(self, paths: Iterable[str]) -> list[Entry]:
        """Entries whose cards name one of the paths, wherever that code is today."""
        return self.having(*(schema.PATH + path for path in paths))

    def pinned_paths(self) -> list[str]:
        with self.reading() as index:
            return index.terms(schema.PATH)

    def scoped_to(self, *paths: str) -> list[Entry]:
        folders = {"", *(folder for path in paths for folder in schema.folders_of(path))}
        near = self.having(*(schema.SCOPE + folder for folder in folders))
        return [entry for entry in near if any(in_scope(entry, path) for path in paths)]

    def linking_to(self, id: str, relation: str | None = None) -> list[Entry]:
        linked = self.having(schema.LINK_TO + id)
        return [e for e in linked if relation is None or id in e.record.targets(relation)]

    def problems(self) -> list[Problem]:
        with self.reading() as index:
            by_owner = json.loads(index.note("problems") or b"{}")
        return sorted(Problem(*problem) for found in by_owner.values() for problem in found)

    def _titled(self, phrase: str) -> list[str]:
        """The ids of this checkout's records whose titles have these words in a row."""
        words = schema.plain_words(phrase)
        if not words:
            return []
        wanted = " ".join(words)
        if wanted.isascii():
            wanted = f" {wanted} "
            near = self.having(min((schema.TITLE_WORD + word for word in words), key=self.count))
        else:  # some scripts put no spaces between words
            near = self.all()
        titles = {e.record.id: schema.plain_words(e.record.title) for e in near if e.present}
        return [id for id, title in titles.items() if wanted in f" {' '.join(title)} "]

    def _unchanged(self, name: str, known: int) -> bool:
        return known != UNSTABLE and stamp(self._cards + name) == known

    def _catch_up_or_start_over(self, sweep: bool) -> State:
        try:
            return self._catch_up(sweep)
        except Damaged:
            return self._catch_up(sweep)

    def _catch_up(self, sweep: bool) -> State:
        inputs, head = self._readable_inputs()
        indexed = False
        while True:
            with inputs.store.reading() as index:
                state = State.decode(index.note(STATE))
                if indexed or is_fresh(
                    index, state, inputs.root, head or state.journal, sweep=sweep
                ):
                    return state
            from waypost.records.index.indexer import Indexer

            if inputs.journal is not None:
                inputs, head = self._readable_inputs(inputs)
            if head is None and inputs.store.database is not None:
                self._move_to_memory(avoids_holder=True)  # nobody else may get this partial index
            try:
                indexed = Indexer(inputs).run(head or state.journal)
            except JournalDamaged as error:
                inputs, head = self._without_journal(error), Head()
            inputs = inputs._replace(index_in_child=None)  # it has had its one try

    def _readable_inputs(self, inputs: Inputs | None = None) -> tuple[Inputs, Head | None]:
        """No head, while a suspended process holds the journal: what is indexed of it will do."""
        inputs = inputs or self.inputs
        if inputs.journal is None:
            return inputs, Head()
        try:
            head = inputs.journal.head()
        except HolderSuspended as error:
            return self._without_journal(error), None
        except StoreError as error:
            if _is_passing(error):
                raise
            return self._without_journal(error), Head()
        self._faults.pop("journal", None)
        inputs.journal.database.fault = None
        return inputs, head

    def _without_journal(self, error: StoreError) -> Inputs:
        self._faults["journal"] = f"{error.message} Until then only the cards are read."
        return self.inputs._replace(journal=None)

    def _move_to_memory(self, *, avoids_holder: bool) -> None:
        self.inputs.store.move_to_memory()
        self._avoids_holder = avoids_holder

    def _move_back(self) -> None:
        with suppress(StoreError):
            if self._readable_inputs()[1] is not None:
                self.inputs.store.move_back()
                self._avoids_holder = False
                self._faults.pop("index", None)

    def _not_found(self, reference: str, matches: list[str]) -> InputError:
        word = _as_id(reference)
        if len(matches) > 1:
            some = ", ".join(matches[:5]) + (", …" if len(matches) > 5 else "")
            message = f'"{reference}" matches {len(matches)} records: {some}.'
            return InputError("ambiguous-id", message, "Give more of one.")
        for problem in self.problems():
            if problem.fatal and card_id(problem.path) == word:
                return InputError("invalid-card", str(problem))
        advice = did_you_mean(word[:200], self.ids()) or command_hint("{} shows them all.", "list")
        return InputError("unknown-id", f'No record "{reference[:200]}".', advice)


def _as_id(reference: str) -> str:
    """A card's path stands for its id."""
    _, folder, name = reference.strip().casefold().removesuffix(".md").rpartition(f"{CARDS}/")
    return name.rpartition("/")[2] if folder else name


def _is_passing(error: StoreError) -> bool:
    """Whether another process is at work, so that trying again is better than doing without."""
    return error.code == "store-busy" and not isinstance(error, HolderSuspended)


def in_scope(entry: Entry, path: str) -> bool:
    return any(re.match(regex, path) for regex in entry.scope_regex)
