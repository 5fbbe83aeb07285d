"""What a reader found in a source, before any of it is checked against this project."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from waypost.errors import InputError
from waypost.sources.adr import vocabulary as words
from waypost.text.source import SourceText
from waypost.values.record import STATUSES, Link, Record, Status
from waypost.values.work import Note, Task

_OF_STORES = {
    "valid": Status.VERIFIED,
    "validated": Status.VERIFIED,
    "stable": Status.VERIFIED,
    "released": Status.VERIFIED,
    "stale": Status.CANDIDATE,
    "unverified": Status.CANDIDATE,
    "todo": Status.CANDIDATE,
    "invalid": Status.REJECTED,
    "wontfix": Status.REJECTED,
    "wont fix": Status.REJECTED,
}


class Arrival(NamedTuple):
    where: str  # the line or file that it came from
    record: Record  # with the status that its source gives it
    private: bool = False
    texts: tuple[SourceText, ...] = ()  # files as they were when the source counted their lines
    written_status: str = ""  # in the source's own word, which may be none of ours


class ImportedWork(NamedTuple):
    where: str
    key: str  # the same whenever the source gives the same item
    item: Task | Note
    branch: str | None = None  # by default, the current one


class Remark(NamedTuple):
    where: str
    message: str

    def __str__(self) -> str:
        return f"{self.where}: {self.message}"


class Batch:
    """Filled by the readers. One bad item is skipped, and stops nothing else."""

    def __init__(self) -> None:
        self.arrivals: list[Arrival] = []
        self.work: list[ImportedWork] = []
        self.skipped: list[Remark] = []
        self.warnings: list[Remark] = []

    def skip(self, where: str, why: str) -> None:
        self.skipped.append(Remark(where, why))

    def warn(self, where: str, why: str) -> None:
        self.warnings.append(Remark(where, why))

    def link(self, source: str, link: Link) -> bool:
        """Add a link that the source stores on its target. False if no such record arrived."""
        for number, arrival in enumerate(self.arrivals):
            if (record := arrival.record).id == source:
                linked = record._replace(links=(*record.links, link))
                self.arrivals[number] = arrival._replace(record=linked)
                return True
        return False

    @contextmanager
    def item(self, where: str) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self.skip(where, error.message)


def unreadable(why: str) -> InputError:
    return InputError("bad-import", why)


def some(names: Iterable[str], shown: int = 3) -> str:
    names = list(names)
    more = f" and {len(names) - shown:,} more" if len(names) > shown else ""
    return ", ".join(names[:shown]) + more


def status_named(word: str) -> Status | None:
    """Waypost's own word, one that ADRs use, or one of those above. None is never guessed at."""
    if (bare := words.folded(word)) in STATUSES:
        return Status(bare)
    status, rest = words.status_and_rest(bare)
    return _OF_STORES.get(bare) or (None if rest else status)
