"""What `check` and the editor report."""

from collections.abc import Collection, Iterable
from enum import StrEnum
from typing import NamedTuple

from waypost.values.record import Priority, View

DEADEND, INVALID_CARD, NEEDS_REVIEW = RULES = ("deadend", "invalid-card", "needs-review")
NEEDS_REVIEW_HIGH = "needs-review-high"  # no rule of its own, but a check can fail on it

FAILING = (DEADEND, INVALID_CARD)


class Finding(NamedTuple):
    """Lines count from 1 and include both ends."""

    rule: str
    id: str
    path: str
    start: int
    end: int
    message: str
    priority: Priority | None = None  # of a record that needs review
    unconfirmed: bool = False  # its record may never have been merged, so it fails no check

    @property
    def lines(self) -> range:
        return range(self.start, self.end + 1)

    def to_json(self) -> dict[str, object]:
        return {name: value for name, value in self._asdict().items() if value not in (None, False)}

    def is_among(self, rules: Collection[str]) -> bool:
        is_high = self.priority == Priority.HIGH and NEEDS_REVIEW_HIGH in rules
        return (self.rule in rules or is_high) and not self.unconfirmed

    def level(self, also_failing: Iterable[str]) -> str:
        """As SARIF names it."""
        if self.is_among((*FAILING, *also_failing)):
            return "error"
        return "note" if self.priority == Priority.LOW else "warning"


class Unread(StrEnum):
    """Why a file that is there cannot be examined."""

    TOO_LARGE = "it is larger than 2 MB"
    WAS_TOO_LARGE = "its earlier version is larger than 2 MB"
    LONG_LINE = "it has a new line of over 2,000 characters"
    BINARY = "it is not text"
    UNREADABLE = "it cannot be read"
    FILTERED = "git stores it through a filter, which Waypost never runs"
    CONFLICT = "its conflict is not resolved"
    SUBMODULE = "it is a submodule"


class Unexamined(NamedTuple):
    """A file that a record could bear on, and that was not judged. It fails no check."""

    path: str
    cause: Unread

    @property
    def message(self) -> str:
        return f"Not examined: {self.cause}."


class Checked(NamedTuple):
    findings: list[Finding]
    files: int  # an ignored or unread one does not count
    dead_ends: tuple[View, ...] = ()  # those that are back
    unexamined: tuple[Unexamined, ...] = ()

    def fails(self, also: Iterable[str] = ()) -> bool:
        rules = {*FAILING, *also}
        return any(finding.is_among(rules) for finding in self.findings)

    def to_json(self) -> dict[str, object]:
        return {
            "findings": [finding.to_json() for finding in self.findings],
            "files": self.files,
            "unexamined": [file._asdict() for file in self.unexamined],
        }
