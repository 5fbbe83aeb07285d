"""The records that an agent's own edit has put in doubt, of each of which it is told once."""

from collections.abc import Collection, Iterable, Iterator

from waypost.agents.conversation import Conversation, digest
from waypost.records.flags import pin_flags
from waypost.records.views import pins_in
from waypost.values.pin import UNAVAILABLE, Pin
from waypost.values.record import Flag, Priority, View

# More than this at one edit are told as any other change is.
_MAX_RECORDS = 3


def notice(conversation: Conversation, views: Iterable[View], edited: Collection[str]) -> str:
    """For the high flags in the edited files that were not there when the agent last looked."""
    raised: dict[str, Flag] = {}
    for view in views:
        id, here = view.record.id, {pin for path in edited for pin, _ in pins_in(view, path)}
        for pin, flag in _high_flags(view):
            if (
                pin in here
                and len(raised) < _MAX_RECORDS
                and not conversation.has_done(_key(view, pin))
            ):
                raised.setdefault(id, flag)
        if id in raised and id in conversation.delivered:
            conversation.delivered[id] = [conversation.delivered[id][0], Priority.HIGH]
    if not raised:
        return ""
    from waypost.present.agent import in_doubt

    return in_doubt(raised)


def mark_seen(conversation: Conversation, views: Iterable[View]) -> None:
    """No later edit is blamed for these flags, or for code that had already left its file."""
    for view in views:
        pins = zip(view.record.pins, view.placements, strict=False)
        missing = [pin for pin, placed in pins if placed == UNAVAILABLE]
        for pin in (*missing, *(pin for pin, _ in _high_flags(view))):
            conversation.first_time(_key(view, pin))


def _high_flags(view: View) -> Iterator[tuple[Pin, Flag]]:
    if view.priority == Priority.HIGH:
        for pin, placed in zip(view.record.pins, view.placements, strict=False):
            flags = pin_flags(view.record._replace(pins=(pin,)), [placed])
            yield from ((pin, flag) for flag in flags if flag.priority == Priority.HIGH)


def _key(view: View, pin: Pin) -> str:
    """Confirming a pin gives it a new anchor, and so it can be put in doubt again."""
    return digest("doubt", view.record.id, pin.anchor)
