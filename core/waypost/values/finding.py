"""What `check` and the editor report."""

from collections.abc import Collection, Iterable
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

    def to_json(self) -> dict[str, object]:
        return {name: value for name, value in self._asdict().items() if value is not None}

    def is_among(self, rules: Collection[str]) -> bool:
        return self.rule in rules or (self.priority == Priority.HIGH and NEEDS_REVIEW_HIGH in rules)

    def level(self, also_failing: Iterable[str]) -> str:
        """As SARIF names it."""
        if self.is_among((*FAILING, *also_failing)):
            return "error"
        return "note" if self.priority == Priority.LOW else "warning"


class Checked(NamedTuple):
    findings: list[Finding]
    files: int  # an ignored one does not count
    dead_ends: tuple[View, ...] = ()  # those that are back

    def fails(self, also: Iterable[str] = ()) -> bool:
        rules = {*FAILING, *also}
        return any(finding.is_among(rules) for finding in self.findings)

    def to_json(self) -> dict[str, object]:
        return {"findings": [finding.to_json() for finding in self.findings], "files": self.files}
