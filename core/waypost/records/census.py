"""How many records there are, and how many want attention."""

from collections import Counter
from typing import Any, NamedTuple

from waypost.records.catalog import Catalog
from waypost.records.record import Problem, importance
from waypost.records.review import is_waiting
from waypost.records.views import Views


class Census(NamedTuple):
    kinds: dict[str, int]  # of verified records
    statuses: dict[str, int]
    candidates: int  # in the review queue
    flagged: int
    absent: list[str]
    problems: list[Problem]

    @property
    def has_project(self) -> bool:
        return "project" in self.kinds

    def to_json(self) -> dict[str, Any]:
        return {
            "kinds": self.kinds,
            "statuses": self.statuses,
            "candidates": self.candidates,
            "needs_review": self.flagged,
            "not_in_this_checkout": self.absent,
            "problems": [problem._asdict() for problem in self.problems],
            "incomplete": not self.has_project,
        }


def take_census(catalog: Catalog, views: Views) -> Census:
    entries = sorted(catalog.all(), key=lambda entry: importance(entry.record))
    active = [entry for entry in entries if entry.active]
    return Census(
        kinds=Counter(entry.record.kind for entry in active),
        statuses=Counter(entry.record.status for entry in entries if entry.present),
        candidates=sum(map(is_waiting, entries)),
        flagged=sum(bool(view.flags) for view in views.of(active)),
        absent=[e.record.id for e in entries if not e.present and e.record.status == "verified"],
        problems=catalog.problems(),
    )
