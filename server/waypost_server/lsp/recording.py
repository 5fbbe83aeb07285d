"""Getting a new record's words from a person, so that nothing which they type is lost."""

from typing import NamedTuple

from attrs import frozen
from lsprotocol import types

from waypost.errors import WaypostError
from waypost.operations.add import Created
from waypost.operations.drafts import new_draft
from waypost.present.records import called
from waypost.values.pin import Place
from waypost.values.record import Kind, kind_label
from waypost_server.lsp.call import Call, Unanswered
from waypost_server.lsp.client import CannotAsk
from waypost_server.lsp.drafts import Draft
from waypost_server.lsp.subjects import Create, RecordSubject, remarks

_QUESTIONS = {
    Kind.DECISION: ("What was decided?", "Why?"),
    Kind.KNOWLEDGE: ("What should the next person know?", "Any details?"),
    Kind.DEADEND: ("What was tried?", "Why did it fail?"),
}


@frozen
class QuickArguments:
    quick: bool = False  # ask for two lines, in a client that would open a draft


class Unwritten(NamedTuple):
    kind: Kind
    title: str | None
    body: str | None
    at: list[Place]
    create: Create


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
        created = await call.write(new.create, new.title or "", new.body or "")
    except WaypostError as error:
        if not (must_ask or (call.show and new.title)):
            raise
        message = f"Not recorded yet. {error.notice.without_flags} Your text is in a draft."
        client.tell(message, types.MessageType.Error)
        await call.server.drafts.show(_draft(call, new))
        return None
    call.say(f"Recorded {called(created.view.record)}.", remarks(created))
    return created


async def _asked(call: Call, new: Unwritten) -> Unwritten:
    """With no body if a question was dismissed. What was typed by then is kept as a draft."""
    what, why = _QUESTIONS.get(new.kind, ("What is it called?", "Any details?"))
    try:
        new = new._replace(title=new.title or await call.ask(f"{kind_label(new.kind)}: {what}"))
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
    text = new_draft(call.session.root.name, new.kind, new.at, new.title or "", new.body or "")
    subject = RecordSubject(create=new.create, at=new.at)
    is_blank = not (new.title or new.body)
    call.session.note_change()
    return call.server.drafts.start(call.session, new.kind, text, subject, is_blank=is_blank)
