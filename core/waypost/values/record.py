"""One thing worth remembering, and what is computed about it today."""

from enum import StrEnum
from typing import Any, NamedTuple

from waypost.values.pin import Pin, Place, Placement

_PLACED = ("state", "path", "start", "end", "symbol")


class Kind(StrEnum):
    """What a record is, most important first. A lens over several leads with the earliest."""

    DEADEND = "deadend"
    DECISION = "decision"
    RISK = "risk"
    KNOWLEDGE = "knowledge"
    TASK = "task"
    FEATURE = "feature"
    MODULE = "module"
    PROJECT = "project"

    @classmethod
    def _missing_(cls, value: object) -> "Kind":
        """A kind from a later version keeps its word, and equals none of those above."""
        kind = str.__new__(cls, value)
        kind._name_, kind._value_ = str(value).upper(), str(value)
        return kind


class Status(StrEnum):
    """Where a record stands. Only a verified one is in force."""

    CANDIDATE = "candidate"
    VERIFIED = "verified"
    REJECTED = "rejected"
    SUPERSEDED = "superseded"
    RETIRED = "retired"
    ARCHIVED = "archived"


class Authority(StrEnum):
    """What holds the true text of a record."""

    CARD = "card"
    JOURNAL = "journal"
    SOURCE = "source"  # a document of the project's own, such as an ADR
    ABSENT = "absent"  # it was shared once, and this checkout has no card for it


class FlagCode(StrEnum):
    PIN_LOST = "pin-lost"
    PIN_CHANGED = "pin-changed"
    PIN_AMBIGUOUS = "pin-ambiguous"
    DEPENDENCY_WITHDRAWN = "dependency-withdrawn"
    CONTRADICTION = "contradiction"
    SCOPE_EMPTY = "scope-empty"


class Priority(StrEnum):
    """How likely it is that a flagged record is now wrong. Only high flags ask for attention."""

    HIGH = "high"
    LOW = "low"

    @property
    def label(self) -> str:
        return "Needs review" if self == Priority.HIGH else "Minor change"


KINDS = tuple(Kind)
MAP_KINDS = (Kind.PROJECT, Kind.MODULE, Kind.FEATURE, Kind.TASK)
STATUSES = tuple(Status)
WITHDRAWN = (Status.SUPERSEDED, Status.RETIRED, Status.ARCHIVED)
RELATIONS = (
    "depends-on",
    "supersedes",
    "contradicts",
    "supported-by",
    "rejected-alternative",
    "implemented-by",
    "related",
)


SYMMETRIC = ("contradicts", "related")  # they say the same from either end


class Link(NamedTuple):
    relation: str
    target: str


class Origin(NamedTuple):
    type: str = "person"  # or agent, revert, adr, import, manifest, distill
    commit: str | None = None  # of a mined dead end: the revert
    path: str | None = None  # the file that it was read or imported from
    attempt: str | None = None  # of a mined dead end: the reverted commit


class Record(NamedTuple):
    """What a card holds. The kind, and a link's relation, may be one this version does not know."""

    id: str
    kind: Kind
    title: str
    body: str = ""
    status: Status = Status.VERIFIED
    created: str = ""  # YYYY-MM-DD
    tags: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()
    scope: tuple[str, ...] = ()
    pins: tuple[Pin, ...] = ()
    links: tuple[Link, ...] = ()
    origin: Origin = Origin()
    patterns: tuple[str, ...] = ()
    errors: tuple[str, ...] = ()
    fingerprint: str = ""  # one line that names its scheme
    status_reason: str = ""  # why it was rejected, retired or archived
    acknowledged: tuple[str, ...] = ()  # linked records whose change a person has reviewed
    unknown: str = ""  # frontmatter that this version does not know, as written
    confirmed: str = ""  # what had changed when a person last said that it still holds
    when: tuple[str, ...] = ()  # phrases for the tasks and symptoms to which it applies
    on_merge: Status | None = None  # the status that it has once the main line holds its card

    @property
    def label(self) -> str:
        return kind_label(self.kind)

    @property
    def confirmations(self) -> list[str]:
        """Its own, and those that stand beside its pins."""
        return list(filter(None, (self.confirmed, *(pin.confirmed for pin in self.pins))))

    def targets(self, relation: str) -> list[str]:
        return [link.target for link in self.links if link.relation == relation]


class Flag(NamedTuple):
    """One reason why a record needs review."""

    code: FlagCode
    message: str
    priority: Priority = Priority.HIGH

    @property
    def is_about_a_pin(self) -> bool:
        return self.code in (FlagCode.PIN_LOST, FlagCode.PIN_CHANGED, FlagCode.PIN_AMBIGUOUS)


class Problem(NamedTuple):
    """A card or source that could not be read, or was read with a warning."""

    path: str
    line: int
    message: str
    fatal: bool = True  # false if the record is still in use

    def __str__(self) -> str:
        return f"{self.path}:{self.line}: {self.message}"


class Entry(NamedTuple):
    """A record as the index holds it, with where it came from.

    Its status is today's: that of a merged card is the card's `on_merge`.
    """

    record: Record
    authority: Authority
    path: str | None = None  # the card or source file that has authority
    private: bool = False
    scope_regex: tuple[str, ...] = ()  # one for each glob in `record.scope`
    unconfirmed: bool = False  # proposed elsewhere, and no main line tells whether it was merged

    @property
    def present(self) -> bool:
        """Whether it belongs to this checkout. A dead end outlives the branch that failed.

        A proposed one does not, since deleting its card is how it is declined.
        """
        if self.authority != Authority.ABSENT:
            return True
        return self.record.kind == Kind.DEADEND and self.record.on_merge != Status.VERIFIED

    @property
    def in_force(self) -> bool:
        """Whether it was accepted. Only such a record may fail a check or stop an edit."""
        return self.present and self.record.status == Status.VERIFIED

    @property
    def active(self) -> bool:
        """Whether it gets a lens, warns and compiles."""
        return self.in_force or self.unconfirmed

    @property
    def proposal(self) -> Status | None:
        """The status that merging would give it. None if it waits for no merge."""
        is_waiting = self.authority == Authority.CARD and not self.is_merged
        return self.record.on_merge if is_waiting else None

    @property
    def is_proposed(self) -> bool:
        """Whether it is a new record of this change, which merging would put in force."""
        return self.proposal == Status.VERIFIED and not self.active

    @property
    def is_leaving(self) -> bool:
        """Whether merging would withdraw it."""
        return self.proposal in WITHDRAWN

    @property
    def is_lasting(self) -> bool:
        """Whether it is in force, and would be after a merge."""
        return self.in_force and not self.is_leaving

    @property
    def is_merged(self) -> bool:
        """Whether its card's `on-merge` line has taken effect, and is yet to be settled."""
        return self.authority == Authority.CARD and self.record.on_merge == self.record.status


class Citation(NamedTuple):
    """A comment that names a record, and so pins it."""

    line: int
    place: Place  # the code that the comment belongs to
    superseded: str = ""  # the id that it cites, if that record has given way to this one


class View(NamedTuple):
    """An entry with today's place for each of its pins, and its reasons for review."""

    entry: Entry
    placements: tuple[Placement, ...] = ()  # one for each of `record.pins`
    flags: tuple[Flag, ...] = ()
    linked: bool = False  # whether it has a link, or is the target of one
    citations: tuple[Citation, ...] = ()  # in the file asked about; their pins come first

    @property
    def record(self) -> Record:
        return self.entry.record

    @property
    def priority(self) -> Priority | None:
        """That of its most pressing flag. None if it has no flag."""
        if any(flag.priority == Priority.HIGH for flag in self.flags):
            return Priority.HIGH
        return Priority.LOW if self.flags else None


def kind_label(kind: str) -> str:
    return "Dead end" if kind == Kind.DEADEND else kind.capitalize()


def importance(record: Record) -> tuple[int, str]:
    """A sort key that puts the record a person must not miss first."""
    return KINDS.index(record.kind) if record.kind in KINDS else len(KINDS), record.id


class Sourced(NamedTuple):
    """The records read in place from a project's own documents."""

    records: tuple[Record, ...] = ()
    problems: tuple[Problem, ...] = ()
    # Each file and folder that was looked at, with its `stable_stamp` from before the look.
    stamps: tuple[tuple[str, int], ...] = ()


def record_json(view: View) -> dict[str, Any]:
    entry, record = view.entry, view.record
    return {
        "id": record.id,
        "kind": record.kind,
        "title": record.title,
        "body": record.body,
        "status": record.status,
        "status_reason": record.status_reason or None,
        "on_merge": record.on_merge,
        "unconfirmed": entry.unconfirmed,
        "confirmed": "; ".join(record.confirmations) or None,
        "created": record.created or None,
        "tags": list(record.tags),
        "aliases": list(record.aliases),
        "when": list(record.when),
        "scope": list(record.scope),
        "patterns": list(record.patterns),
        "errors": list(record.errors),
        "needs_review": [flag._asdict() for flag in view.flags],
        "origin": {key: value for key, value in record.origin._asdict().items() if value},
        "links": [link._asdict() for link in record.links],
        "pins": [_pin_json(*pair) for pair in zip(record.pins, view.placements, strict=True)],
        "home": "not-in-this-checkout" if entry.authority == Authority.ABSENT else entry.authority,
        "file": entry.path,
        "private": entry.private,
    }


def _pin_json(pin: Pin, placed: Placement) -> dict[str, Any]:
    return {
        "place": str(pin.place),
        **{name: getattr(placed, name) for name in _PLACED},
        "cause": placed.cause or None,
        "copies": [copy.place for copy in placed.copies],
    }


class AuditEntry(NamedTuple):
    time: str
    actor: str
    channel: str  # an adapter, or git
    action: str
    commit: str | None = None
    replaced: dict[str, str] | None = None  # what each field held before, if it held anything
