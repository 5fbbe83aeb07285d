"""How many records there are, and how many want attention."""

from collections import Counter
from typing import Any, NamedTuple

from waypost.records.index.catalog import Catalog
from waypost.records.record import Kind, Priority, Problem, Status
from waypost.records.review import is_waiting
from waypost.records.views import Views


class Counts(NamedTuple):
    kinds: dict[str, int]  # of verified records
    statuses: dict[str, int]
    candidates: int  # in the review queue
    flagged: int
    flagged_high: int  # those of them with a high flag
    absent: list[str]
    problems: list[Problem]

    @property
    def verified(self) -> int:
        return sum(self.kinds.values())

    @property
    def has_project(self) -> bool:
        return Kind.PROJECT in self.kinds

    def to_json(self) -> dict[str, Any]:
        return {
            "kinds": self.kinds,
            "statuses": self.statuses,
            "candidates": self.candidates,
            "needs_review": self.flagged,
            "needs_review_high": self.flagged_high,
            "not_in_this_checkout": self.absent,
            "problems": [problem._asdict() for problem in self.problems],
            "incomplete": not self.has_project,
        }


def count_records(catalog: Catalog, views: Views) -> Counts:
    kinds: Counter[str] = Counter()
    statuses: Counter[str] = Counter()
    absent: list[str] = []
    priorities: Counter[Priority] = Counter()
    waiting = 0
    for entries in catalog.batches():
        active = [entry for entry in entries if entry.active]
        kinds.update(entry.record.kind for entry in active)
        statuses.update(entry.record.status for entry in entries if entry.present)
        absent += [
            e.record.id for e in entries if not e.present and e.record.status == Status.VERIFIED
        ]
        waiting += sum(map(is_waiting, entries))
        priorities.update(view.priority for view in views.of(active) if view.priority)
    by_count = dict(kinds.most_common()), dict(statuses.most_common())
    flagged = priorities.total(), priorities[Priority.HIGH]
    return Counts(*by_count, waiting, *flagged, absent, catalog.problems())
