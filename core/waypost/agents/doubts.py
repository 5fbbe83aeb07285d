"""The records that an agent's own edit has put in doubt, of each of which it is told once."""

from collections.abc import Iterable, Iterator, Sequence

from waypost.agents.conversation import Conversation, digest
from waypost.project import Project
from waypost.records.flags import pin_flags
from waypost.records.views import pins_in
from waypost.text.source import SourceText
from waypost.values.pin import UNAVAILABLE, Pin
from waypost.values.record import Flag, Priority, View

# More than this at one edit are told as any other change is.
_MAX_RECORDS = 3


def notice(
    project: Project,
    conversation: Conversation,
    views: Iterable[View],
    edited: Sequence[SourceText],
) -> str:
    """For the high flags in the edited files that were not there when the agent last looked."""
    raised: dict[str, Flag] = {}
    for view in views:
        id, heard = view.record.id, conversation.delivered.get(view.record.id)
        texts = {pin: text for text in edited for pin, _ in pins_in(view, text.path)}
        new = (
            flag
            for pin, flag in _high_flags(view)
            if pin in texts and not conversation.has_done(_key(view, pin))
            if heard or not _is_as_committed(project, pin, texts[pin])
        )
        if len(raised) < _MAX_RECORDS and (flag := next(new, None)):
            raised[id] = flag
            if heard:
                conversation.delivered[id] = [heard[0], Priority.HIGH]
    if not raised:
        return ""
    from waypost.present.agent import in_doubt

    return in_doubt(raised)


def _is_as_committed(project: Project, pin: Pin, text: SourceText) -> bool:
    """Whether HEAD has the same code there. An agent that writes a whole file touches every pin."""
    from waypost.repo.blobs import text_at

    def code_in(version: SourceText) -> Sequence[str]:
        [placed] = project.locator.follow([pin], version)
        return version.lines[placed.start - 1 : placed.end] if placed.start else []

    committed = text_at("HEAD", text.path, project.tree)
    return committed is not None and code_in(committed) == code_in(text)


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
