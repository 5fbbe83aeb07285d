"""What a change did to a record itself: to its card, or to the document that it is read from."""

import re
from itertools import islice

from waypost.present.records import summary
from waypost.privacy.display import one_line
from waypost.values.impact import Effect, How
from waypost.values.record import Authority, Entry, Record, Status

_QUOTED_CHARS, _COMPARED_LINES = 200, 1_000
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
        against = ", ".join(entry.record.targets("contradicts"))
        return [
            Effect(
                id, How.ADDED, f"{what} was added", evidence=against and f"it contradicts {against}"
            )
        ]
    if new is None:
        fate = "can no longer be read" if is_unreadable else "was deleted"
        return [Effect(id, How.DELETED, f"{what} {fate}")]
    found = [*proposed, *_status(old.record, new.record), *_edit(old.record, new.record, what)]
    if found or old.record._replace(on_merge=new.record.on_merge) == new.record:  # or just settled
        return found
    text = f"{what} was edited" if old.path == new.path else f"{what} moved to {new.path}"
    return [Effect(id, How.EDITED, text, is_minor=True)]


def _proposal(old: Entry | None, new: Entry) -> list[Effect]:
    record = new.record
    if new.proposal is None or (old and old.record == record):
        return []
    if new.is_leaving:
        text = f"the change proposes that it be {new.proposal}{_cause(record)}"
    else:
        text = "an agent proposes it" if record.origin.type == "agent" else "it is proposed"
    return [Effect(record.id, How.PROPOSED, text)]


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
    if "reason" in parts and _wording(old.body) == _wording(new.body):
        parts.remove("reason")
    parts += ["pins"] if len(old.pins) != len(new.pins) else []
    if not parts:
        return []
    before = [old.title] if old.title != new.title else []
    before += _dropped(old.body, new.body)
    said = "".join(f'; it said "{one_line(text, _QUOTED_CHARS)}"' for text in before[:1])
    text = f"{what} was edited ({', '.join(parts)}){said}"
    return [Effect(new.id, How.EDITED, text, is_minor=_MINOR_PARTS.issuperset(parts))]


def _wording(text: str) -> str:
    """Without what a formatter changes: line breaks, bullets, emphasis and quotation marks."""
    return " ".join(re.findall(r"[^\W_]+|[<=!%]|(?<=[^\n>] )>|[-+](?=\d)", text))


def _dropped(old: str, new: str) -> list[str]:
    """What the old text said and the new does not: its summary, or else its first such line."""
    kept = _wording(new)
    passages = (summary(old), *old.splitlines()[:_COMPARED_LINES])
    return list(islice((text for text in passages if _wording(text) not in kept), 1))


def _anchors(record: Record) -> set[str]:
    return {pin.anchor for pin in record.pins}
