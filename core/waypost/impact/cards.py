"""What a change did to a record itself: to its card, or to the document that it is read from."""

from waypost.present.records import summary
from waypost.privacy.display import one_line
from waypost.values.impact import Effect, How
from waypost.values.record import Authority, Entry, Record, Status

_QUOTED_CHARS = 200
# The parts of a record that say something, by the names that people know them by.
_PARTS = {
    "kind": "kind",
    "title": "title",
    "body": "reason",
    "scope": "scope",
    "links": "links",
    "patterns": "patterns",
    "errors": "errors",
    "fingerprint": "fingerprint",
    "tags": "tags",
    "aliases": "aliases",
    "when": "phrases",
}


def card_effects(old: Entry | None, new: Entry | None, *, is_unreadable: bool) -> list[Effect]:
    """Either side is None where there was no such record. One that is never in force has none."""
    entry = new or old
    if entry is None or not any(side and side.active for side in (old, new)):
        return []
    what = "its document" if entry.authority == Authority.SOURCE else "its card"
    if old is None:
        found = [(How.ADDED, f"{what} was added")]
    elif new is None:
        found = [
            (How.DELETED, f"{what} {'can no longer be read' if is_unreadable else 'was deleted'}")
        ]
    else:
        found = [*_status(old.record, new.record), *_edit(old.record, new.record, what)]
        found = found or [(How.EDITED, f"{what} was edited")] if old.record != new.record else []
    return [Effect(entry.record.id, how, text) for how, text in found]


def _status(old: Record, new: Record) -> list[tuple[How, str]]:
    if old.status == new.status:
        is_confirmed = _anchors(new) - _anchors(old) and len(old.pins) == len(new.pins)
        if is_confirmed or set(new.acknowledged) - set(old.acknowledged):
            said = [text for text in new.confirmations if text not in old.confirmations]
            return [(How.CONFIRMED, f"it was confirmed as {'; '.join(said) or 'still true'}")]
        return []
    if new.status == Status.VERIFIED:
        return [(How.ADDED, "it came into force")]
    cause = (
        f": {one_line(new.status_reason, _QUOTED_CHARS).rstrip('.')}" if new.status_reason else ""
    )
    became = "made a candidate again" if new.status == Status.CANDIDATE else new.status
    return [(How.WITHDRAWN, f"it was withdrawn ({became}){cause}")]


def _edit(old: Record, new: Record, what: str) -> list[tuple[How, str]]:
    parts = [name for field, name in _PARTS.items() if getattr(old, field) != getattr(new, field)]
    parts += ["pins"] if len(old.pins) != len(new.pins) else []
    if not parts:
        return []
    before = [old.title] if old.title != new.title else []
    before += [summary(old.body)] if summary(old.body) not in ("", summary(new.body)) else []
    said = "".join(f'; it said "{one_line(text, _QUOTED_CHARS)}"' for text in before[:1])
    return [(How.EDITED, f"{what} was edited ({', '.join(parts)}){said}")]


def _anchors(record: Record) -> set[str]:
    return {pin.anchor for pin in record.pins}
