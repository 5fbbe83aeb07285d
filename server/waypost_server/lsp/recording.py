"""Getting a new record's words from a person, so that nothing which they type is lost."""

from typing import NamedTuple

from attrs import frozen
from lsprotocol import types

from waypost.errors import Notice, WaypostError
from waypost.operations import recording
from waypost.operations.add import Created, draft_of
from waypost.operations.drafts import draft_of as text_of
from waypost.operations.recording import Begun
from waypost.present.records import called
from waypost.values.record import Kind, kind_label
from waypost_server.lsp.call import Call, Unanswered
from waypost_server.lsp.client import CannotAsk
from waypost_server.lsp.draft import Draft
from waypost_server.lsp.subjects import RecordSubject, remarks

_QUESTIONS: dict[str, tuple[str, str]] = {
    Kind.DECISION: ("What was decided?", "Why?"),
    Kind.KNOWLEDGE: ("What should the next person know?", "Any details?"),
    Kind.DEADEND: ("What was tried?", "Why did it fail?"),
}


@frozen
class QuickArguments:
    quick: bool = False  # ask for two lines, in a client that would open a draft


class Unwritten(NamedTuple):
    """None stands for words that are yet to be asked for."""

    begun: Begun
    title: str | None
    body: str | None

    @property
    def worded(self) -> Begun:
        new = self.begun.new._replace(title=self.title or "", body=self.body or "")
        return self.begun._replace(new=new)


async def ask_and_create(call: Call, new: Unwritten) -> Created | None:
    """Ask for what is missing. None if the person declines, or has a draft to go on with."""
    client = call.client
    can_ask = client.prompts and (
        call.arguments(QuickArguments).quick or new.title or not client.has_pages
    )
    if new.title is None and not can_ask:
        await call.server.drafts.show(_draft(call, new))
        return None
    must_ask = new.title is None or (new.body is None and call.show and client.prompts)
    if must_ask and (new := await _asked(call, new)).body is None:
        return None
    try:
        created = await call.write(recording.finish, new.worded, call.session.unsaved())
    except WaypostError as error:
        if not (must_ask or (call.show and new.title)):
            raise
        cause, hints = error.notice.without_flags
        said = Notice(f"Not recorded yet, but your text is in a draft. {cause}", hints)
        client.report(call.session.root, said, types.MessageType.Error)
        await call.server.drafts.show(_draft(call, new))
        return None
    call.say(f"Recorded {called(created.view.record)}.", remarks(created))
    return created


async def _asked(call: Call, new: Unwritten) -> Unwritten:
    """With no body if a question was dismissed. What was typed by then is kept as a draft."""
    kind = new.begun.new.kind
    what, why = _QUESTIONS.get(kind, ("What is it called?", "Any details?"))
    try:
        new = new._replace(title=new.title or await call.ask(f"{kind_label(kind)}: {what}"))
        if not new.title:
            return new._replace(body=None)
        return new._replace(body=await call.ask(why)) if new.body is None else new
    except CannotAsk:
        await call.server.drafts.show(_draft(call, new))
        return new._replace(body=None)
    except Unanswered as unanswered:
        text = unanswered.typed
        typed = new._replace(body=text) if new.title else new._replace(title=text)
    call.forget_answers()
    if typed.title:
        draft = _draft(call, typed)
        message = f'Nothing was recorded. "{draft.title}" is kept as a draft.'
        call.client.offer(call.session.root, message, [draft.opening, draft.discarding])
    return new._replace(body=None)


def _draft(call: Call, new: Unwritten) -> Draft:
    record = draft_of(new.worded.new)
    pins = {str(pin.place): pin for pin in record.pins}
    subject = RecordSubject(call.target, begun=new.begun, pins=pins)
    text, is_blank = text_of(call.session.root.name, record), not (new.title or new.body)
    call.note_effect()
    return call.server.drafts.start(call.session, record.kind, text, subject, is_blank=is_blank)
