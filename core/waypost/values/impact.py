"""The values of an impact report."""

from enum import StrEnum
from typing import Any, NamedTuple

from waypost.values.finding import Unexamined
from waypost.values.history import RemovedFix
from waypost.values.record import View, record_json


class How(StrEnum):
    """How a change touches a record, in the order in which a reviewer should hear of it."""

    DEADEND_BACK = "deadend-back"
    DELETED = "deleted"
    WITHDRAWN = "withdrawn"
    PROPOSED = "proposed"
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
    is_minor: bool = False  # it leaves a reviewer nothing to decide
    evidence: str = ""  # such as "`range(3)` is now `range(9)`"


class Touched(NamedTuple):
    view: View  # as it is now; of a record that is gone, as it was
    effects: tuple[Effect, ...]  # the most important first

    @property
    def is_folded(self) -> bool:
        return all(effect.is_minor for effect in self.effects)

    @property
    def is_proposal(self) -> bool:
        return any(effect.how == How.PROPOSED for effect in self.effects)

    def to_json(self) -> dict[str, Any]:
        return record_json(self.view) | {
            "touched": [effect.text for effect in self.effects],
            "touched_as": list(dict.fromkeys(effect.how for effect in self.effects)),
            "folded": self.is_folded,
        }


class Impact(NamedTuple):
    records: list[Touched]  # the most important first
    fixes: list[RemovedFix]
    files: int
    note: str | None = None  # why some fixes may be missing
    unexamined: tuple[Unexamined, ...] = ()
    is_void: bool = False

    @property
    def to_decide(self) -> list[Touched]:
        return [touched for touched in self.records if not touched.is_folded]

    @property
    def folded(self) -> list[Touched]:
        return [touched for touched in self.records if touched.is_folded]

    def to_json(self) -> dict[str, Any]:
        return {
            "records": [touched.to_json() for touched in self.records],
            "fixes": [fix.to_json() for fix in self.fixes],
            "history_note": self.note,
            "unexamined": [file._asdict() for file in self.unexamined],
        }
