"""The values of an impact report."""

from enum import StrEnum
from typing import Any, NamedTuple

from waypost.values.history import RemovedFix
from waypost.values.record import View, record_json


class How(StrEnum):
    """How a change touches a record, in the order in which a reviewer should hear of it."""

    DEADEND_BACK = "deadend-back"
    DELETED = "deleted"
    WITHDRAWN = "withdrawn"
    CONFIRMED = "confirmed"
    CODE_REMOVED = "code-removed"
    CODE_CHANGED = "code-changed"
    EDITED = "edited"
    ADDED = "added"
    CITED = "cited"
    CODE_MOVED = "code-moved"
    IN_SCOPE = "in-scope"

    @property
    def rank(self) -> int:
        return list(How).index(self)


class Effect(NamedTuple):
    """One way in which a change touches one record."""

    id: str
    how: How
    text: str  # such as "its code changed at pay.py:2-8"


class Touched(NamedTuple):
    view: View  # as it is now; of a record that is gone, as it was
    effects: tuple[Effect, ...]  # the most important first

    def to_json(self) -> dict[str, Any]:
        return record_json(self.view) | {
            "touched": [effect.text for effect in self.effects],
            "touched_as": list(dict.fromkeys(effect.how for effect in self.effects)),
        }


class Impact(NamedTuple):
    records: list[Touched]  # the most important first
    fixes: list[RemovedFix]
    files: int
    note: str | None = None  # why some fixes may be missing

    def to_json(self) -> dict[str, Any]:
        return {
            "records": [touched.to_json() for touched in self.records],
            "fixes": [fix.to_json() for fix in self.fixes],
            "history_note": self.note,
        }
