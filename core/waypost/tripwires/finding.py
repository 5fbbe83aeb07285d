"""What `check` and the editor report."""

from collections.abc import Collection
from typing import NamedTuple

from waypost.privacy.display import one_line
from waypost.records.record import Priority, Record
from waypost.records.text import headline, summary

DEADEND, INVALID_CARD, NEEDS_REVIEW = RULES = ("deadend", "invalid-card", "needs-review")
NEEDS_REVIEW_HIGH = "needs-review-high"  # no rule of its own, but a check can fail on it

_REASON_CHARS = 240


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


def reason(record: Record) -> str:
    """Why the attempt failed, in a line. For a revert that did not say, where to look."""
    if record.body:
        return summary(record.body) or one_line(record.body.partition("\n\n")[0], _REASON_CHARS)
    commit = record.origin.commit
    return f"Reverted in {one_line(commit)[:10]}, with no reason given" if commit else ""


def warning(record: Record) -> str:
    """Such as `Dead end: Cache tokens per thread. Leaks across tenants.`"""
    sentences = filter(None, (headline(record), reason(record)))
    return " ".join(text if text[-1] in ".!?…。" else f"{text}." for text in sentences)
