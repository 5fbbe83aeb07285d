"""The result of compiling context. Programs depend on its JSON: add fields, never remove one."""

from typing import Any, NamedTuple

from waypost.text.budget import estimate_tokens
from waypost.values.history import PastCommit
from waypost.values.record import View

VERSION = 1
MAX_EXCLUDED = 50


class Intent(NamedTuple):
    """The request as it was understood."""

    query: str
    places: tuple[str, ...]
    scenario: str
    scope: str | None = None


class Selected(NamedTuple):
    view: View
    section: str
    detail: str  # title, summary or body
    reasons: tuple[str, ...]

    @property
    def id(self) -> str:
        return self.view.record.id


class Excluded(NamedTuple):
    id: str
    # over-budget, section-limit, weak-match, superseded, not-in-this-checkout, out-of-scope
    # or already-delivered
    reason: str


class SectionUse(NamedTuple):
    name: str
    items: int
    left_out: int
    chars: int


class Manifest(NamedTuple):
    text: str
    intent: Intent
    selected: tuple[Selected, ...]
    excluded: tuple[Excluded, ...]
    sections: tuple[SectionUse, ...]
    rule_files: tuple[str, ...]
    max_chars: int
    max_tokens: int | None
    history: tuple[PastCommit, ...] = ()  # the commits that the text quotes
    near_misses: tuple[View, ...] = ()  # the text names them, for want of a match

    def to_json(self) -> dict[str, Any]:
        provenance = [
            {"id": found.id, "origin": found.view.record.origin.type}
            | {"home": str(found.view.entry.authority), "path": found.view.entry.path}
            for found in self.selected
        ]
        provenance += [
            {"id": None, "origin": "rules", "home": "source", "path": path}
            for path in self.rule_files
        ]
        return {
            "version": VERSION,
            "text": self.text,
            "intent": self.intent._asdict() | {"places": list(self.intent.places)},
            "selected": [
                {"id": s.id, "section": s.section, "detail": s.detail, "reasons": list(s.reasons)}
                for s in self.selected
            ],
            "excluded": [excluded._asdict() for excluded in self.excluded],
            "near_misses": [
                {"id": view.record.id, "title": view.record.title} for view in self.near_misses
            ],
            "sections": [section._asdict() for section in self.sections],
            "provenance": provenance,
            "history": [past.to_json() for past in self.history],
            "budget": {
                "max_chars": self.max_chars,
                "used_chars": len(self.text),
                "max_tokens": self.max_tokens,
                "estimated_tokens": estimate_tokens(self.text),
            },
        }
