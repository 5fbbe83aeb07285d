"""One person's events: append-only, and the only local store that cannot be rebuilt."""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import lmdb

from waypost.errors import Hint, StoreError
from waypost.files import stamp
from waypost.store import chain
from waypost.store.chain import Event, Head, JournalDamaged, NewEvent
from waypost.store.checked import UncheckedTable
from waypost.store.database import Database
from waypost.store.seal import MISSING, ROTTEN, TRUNCATED
from waypost.store.table import Table

if TYPE_CHECKING:
    from waypost.store.probe import Verdict

_RECOVER = Hint(
    "Run `waypost restore FILE` if you have a backup, or else `waypost doctor --fix`.",
    ("doctor", "--fix"),
)


def timestamp(seconds: float | None = None) -> str:
    """That moment, or now, in UTC. These sort as text."""
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(seconds))


def stray_warning(folder: Path) -> str:
    found = f"An earlier journal of this repository is in {folder}, and is not being read."
    return f"{found} Run `waypost doctor --fix` to take it in."


class JournalDatabase(Database):
    """Unlike the other stores, it is never started over unasked."""

    fault: str | None = None  # the last damage that was met, for those who go on without it
    _probed: tuple[int, "Verdict"] | None = None  # with the stamp that the file had
    _trusted: int | None = None  # the stamp of a sound file that could not be given checksums

    @property
    def sealed_head(self) -> Head:
        seq, _, hash = self.seal.note.partition(" ")
        return Head(int(seq), hash) if seq.isdecimal() else Head()

    def probe(self) -> "Verdict":
        """Verify the file as it is now. Hold the lock."""
        from waypost.store.probe import probe

        return probe(self.data_file, self.sealed_head)

    def on_tampering(self, cause: str, *, write: bool) -> None:
        """The chain decides. If it holds, whatever else was wrong is left behind in a copy."""
        if cause in (MISSING, TRUNCATED):
            raise self.damaged("was deleted" if cause == MISSING else "was truncated")
        now = stamp(self.data_file)
        if self._trusted == now and not write:
            return
        if self._probed is None or self._probed[0] != now:
            self._probed = now, self.probe()
        verdict = self._probed[1]
        if verdict.fault:
            raise self.damaged(f"is damaged: {verdict.fault}")
        try:
            self.seal.renew() if verdict.checksums_hold and cause != ROTTEN else self._rewrite()
        except (OSError, lmdb.Error):  # read-only, or full
            if write:
                raise
            self._trusted = now

    def on_commit(self, table: Table) -> str:
        return "{} {}".format(*chain.head(table))

    def damaged(self, what: str) -> StoreError:
        error = JournalDamaged("store-damaged", f"The journal in {self.folder} {what}.", _RECOVER)
        self.fault = error.message
        return error

    def _readable(self, transaction: "lmdb.Transaction[bytes]") -> Table:
        if self._trusted is not None and self._trusted == stamp(self.data_file):
            return UncheckedTable(transaction)
        return super()._readable(transaction)


class Journal:
    """Events are filed under a subject, such as `record:ID`, and read back by it."""

    def __init__(
        self, database: JournalDatabase, *, channel: str = "api", actor: Callable[[], str] = str
    ) -> None:
        self.database = database
        self._channel = channel
        self._find_actor = actor
        self._had_events = False

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Make several reads and appends one transaction, with other writers kept out."""
        self._actor  # noqa: B018  Asking git takes time: do it before taking the lock.
        self.head()
        with self.database.writing():
            yield

    def append(self, draft: NewEvent) -> Event | None:
        """None if an event with the draft's key is already there."""
        with self.writing(), self.database.writing() as table:
            if draft.key is not None and self.has(draft.key):
                return None
            self._had_events = True
            return chain.append(table, Event(0, timestamp(), self._channel, self._actor, *draft))

    def head(self) -> Head:
        with self.database.reading() as table:
            head = chain.head(table)
        if self._had_events and not head.seq and not self.database.data_file.exists():
            raise self.database.damaged("was deleted")
        self._had_events = head.seq > 0
        return head

    def holds(self, earlier: Head) -> bool:
        """Whether the journal grew from that head. After a restore it may not have."""
        return self.head_at(earlier.seq) == earlier

    def head_at(self, seq: int) -> Head:
        with self.database.reading() as table:
            return Head(seq, chain.hash_at(table, seq))

    def has(self, key: str) -> bool:
        with self.database.reading() as table:
            return table.get(chain.KEYS + chain.name_digest(key)) is not None

    def after(self, seq: int = 0) -> Iterator[Event]:
        """Later events, oldest first. The store is not held between batches."""
        last = self.head().seq
        for start in range(seq + 1, last + 1, 1000):
            with self.database.reading() as table:
                batch = [chain.read(table, n) for n in range(start, min(start + 1000, last + 1))]
            yield from filter(None, batch)

    def about(self, subject: str, last: int | None = None, *, after: int = 0) -> list[Event]:
        """The subject's events, oldest first: all, the `last` few, or those `after` a number."""
        prefix = chain.SUBJECTS + chain.name_digest(subject)
        with self.database.reading() as table:
            chain.head(table)
            found = [at for _, at in table.scan(prefix, chain.position(after + 1))]
            events = (chain.read(table, int.from_bytes(at)) for at in found[-(last or 0) :])
            return list(filter(None, events))

    def latest(self, subject: str) -> Event | None:
        return next(iter(self.about(subject, last=1)), None)

    def latest_besides(self, subjects: Iterable[str]) -> list[Event]:
        """The last event of every subject but these."""
        skipped = {chain.SUBJECTS + chain.name_digest(subject) for subject in subjects}
        with self.database.reading() as table:
            last = {key[: -len(at)]: at for key, at in table.scan(chain.SUBJECTS)}
            wanted = (int.from_bytes(at) for subject, at in last.items() if subject not in skipped)
            return list(filter(None, (chain.read(table, seq) for seq in wanted)))

    def rewrite(self, change: Callable[[Event], Event | None]) -> list[Event]:
        """Drop or alter events, leaving no trace of what they were. Returns those."""
        changed: list[Event] = []
        erasure = self.erasure()
        self.database.purge(lambda table: changed.extend(chain.rewrite(table, change, erasure)))
        return changed

    def erasure(self) -> Event:
        return Event(0, timestamp(), self._channel, self._actor, chain.ERASED, chain.ERASED, {})

    def replace(self, fill: Callable[[Table], None], keep_as: Path | None = None) -> None:
        """Swap in another journal, on a person's word."""
        with self.database.alone():
            self.database.replace(fill, keep_as)
        self._had_events = False

    @cached_property
    def _actor(self) -> str:
        return self._find_actor()
