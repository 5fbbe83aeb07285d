"""What `check` and the editor report."""

from typing import NamedTuple

from waypost.records.record import Record
from waypost.records.wording import headline, summary

DEADEND, INVALID_CARD, NEEDS_REVIEW = RULES = ("deadend", "invalid-card", "needs-review")


class Finding(NamedTuple):
    """Lines count from 1 and include both ends."""

    rule: str
    id: str
    path: str
    start: int
    end: int
    message: str


def warning(record: Record) -> str:
    """Such as `Dead end: Cache tokens per thread. Leaks across tenants.`"""
    sentences = filter(None, (headline(record), summary(record.body)))
    return " ".join(text if text[-1] in ".!?…。" else f"{text}." for text in sentences)
