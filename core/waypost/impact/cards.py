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
# These only help a record to be found.
_MINOR_PARTS = {"tags", "aliases", "phrases"}


def card_effects(old: Entry | None, new: Entry | None, *, is_unreadable: bool) -> list[Effect]:
    """Either side is None where there was no such record. One that is never in force has none."""
    entry = new or old
    if entry is None:
        return []
    id = entry.record.id
    what = "its document" if entry.authority == Authority.SOURCE else "its card"
    proposed = _proposal(old, new) if new else []
    if (proposed and old is None) or not any(side and side.active for side in (old, new)):
        return proposed
    if old is None:
        return [Effect(id, How.ADDED, f"{what} was added")]
    if new is None:
        fate = "can no longer be read" if is_unreadable else "was deleted"
        return [Effect(id, How.DELETED, f"{what} {fate}")]
    found = [*proposed, *_status(old.record, new.record), *_edit(old.record, new.record, what)]
    is_settled = old.record._replace(on_merge=new.record.on_merge) == new.record
    return found if found or is_settled else [Effect(id, How.EDITED, f"{what} was edited", True)]


def _proposal(old: Entry | None, new: Entry) -> list[Effect]:
    record = new.record
    if new.proposal is None or (old and old.record == record):
        return []
    if new.is_leaving:
        by_whom = f"it is proposed that it be {new.proposal}{_cause(record)}"
        return [Effect(record.id, How.PROPOSED, by_whom)]
    by_whom = "an agent proposes it" if record.origin.type == "agent" else "it is proposed"
    return [Effect(record.id, How.PROPOSED, by_whom)]


def _status(old: Record, new: Record) -> list[Effect]:
    if old.status == new.status:
        is_confirmed = _anchors(new) - _anchors(old) and len(old.pins) == len(new.pins)
        said = [text for text in new.confirmations if text not in old.confirmations]
        if said or is_confirmed or set(new.acknowledged) - set(old.acknowledged):
            text = f"it was confirmed as {'; '.join(said).rstrip('.') or 'still true'}"
            return [Effect(new.id, How.CONFIRMED, text)]
        return []
    if new.status == Status.VERIFIED:
        return [Effect(new.id, How.ADDED, "it came into force")]
    became = "made a candidate again" if new.status == Status.CANDIDATE else new.status
    return [Effect(new.id, How.WITHDRAWN, f"it was withdrawn ({became}){_cause(new)}")]


def _cause(record: Record) -> str:
    return f": {one_line(record.status_reason).rstrip('.')}" if record.status_reason else ""


def _edit(old: Record, new: Record, what: str) -> list[Effect]:
    parts = [name for field, name in _PARTS.items() if getattr(old, field) != getattr(new, field)]
    parts += ["pins"] if len(old.pins) != len(new.pins) else []
    if not parts:
        return []
    before = [old.title] if old.title != new.title else []
    before += [summary(old.body)] if summary(old.body) not in ("", summary(new.body)) else []
    said = "".join(f'; it said "{one_line(text, _QUOTED_CHARS)}"' for text in before[:1])
    text = f"{what} was edited ({', '.join(parts)}){said}"
    return [Effect(new.id, How.EDITED, text, is_minor=_MINOR_PARTS.issuperset(parts))]


def _anchors(record: Record) -> set[str]:
    return {pin.anchor for pin in record.pins}
