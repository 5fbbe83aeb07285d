"""`waypost.add`, `abandon` and `propose`. An editor's dialogs verify; an agent only proposes."""

from attrs import frozen

from waypost.operations import add
from waypost.pins.pin import Place
from waypost.project import Project
from waypost.records.json import record_json
from waypost.records.record import Kind, kind_label
from waypost_server.arguments import Texts
from waypost_server.lsp import pages
from waypost_server.lsp.call import Call, Json, command
from waypost_server.lsp.client import CannotAsk
from waypost_server.lsp.drafts import Create

_QUESTIONS = {
    Kind.DECISION: ("What was decided?", "Why?"),
    Kind.KNOWLEDGE: ("What should the next person know?", "Any details?"),
    Kind.DEADEND: ("What was tried?", "Why did it fail?"),
}


@frozen
class AddArguments:
    kind: str
    title: str | None = None
    body: str | None = None
    at: Texts = ()
    private: bool = False


@frozen
class AbandonArguments:
    title: str | None = None
    reason: str | None = None


@frozen
class ProposeArguments:
    kind: str
    title: str
    body: str = ""
    at: Texts = ()
    code: str = ""


@command("add", AddArguments)
async def add_(call: Call, given: AddArguments) -> Json | None:
    kind = add.known_kind(given.kind)
    # Before any question, so that nobody types a reason for a place that takes no pin.
    pins = await call.run(add.capture, await call.places(given.at), call.selection, call.buffer)

    def create(project: Project, title: str, body: str) -> add.Created:
        new = add.NewRecord(kind, title, body, pins=pins)
        return add.add(project, new, verified=True, private=given.private)

    places = [pin.place for pin in pins]
    created = await _ask_and_create(call, kind, given.title, given.body, places, create)
    return _answer(created) if created else None


@command("abandon", AbandonArguments)
async def abandon(call: Call, given: AbandonArguments) -> Json | None:
    selection, buffer = call.selection, call.buffer

    def create(project: Project, title: str, reason: str) -> add.Created:
        attempt = add.Attempt(title, reason)
        if selection:
            return add.abandon_selection(project, attempt, selection, buffer)
        return add.abandon(project, attempt, verified=True)

    places = [selection] if selection else []
    created = await _ask_and_create(call, Kind.DEADEND, given.title, given.reason, places, create)
    return _answer(created) | {"note": created.note} if created else None


@command("propose", ProposeArguments)
async def propose(call: Call, given: ProposeArguments) -> Json:
    new = add.NewRecord(given.kind, given.title, given.body, await call.places(given.at))
    created = await call.write(add.propose, new, given.code)
    call.say(f"{'Proposed' if created.is_new else 'Already known'}: {created.view.record.title}")
    return _answer(created) | {"note": created.note}


async def _ask_and_create(
    call: Call, kind: Kind, title: str | None, body: str | None, places: list[Place], create: Create
) -> add.Created | None:
    """Ask for what is missing. None if the person declines, or was given a draft to fill in."""
    if title is None or (body is None and call.show and call.client.prompts):
        what, why = _QUESTIONS.get(kind, ("What is it called?", "Any details?"))
        try:
            title = title or await call.client.ask(f"{kind_label(kind)}: {what}")
            if title and body is None:
                body = await call.client.ask(why)
        except CannotAsk:
            await call.server.drafts.open(call.session, kind, places, create)
            return None
        if not title or body is None:
            return None
    created = await call.write(create, title, body or "")
    call.say(f"Recorded {pages.called(created.view.record)}.", pages.remarks(created))
    return created


def _answer(created: add.Created) -> Json:
    return record_json(created.view) | {"twin": created.duplicate and created.duplicate.id}
